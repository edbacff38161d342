package kernels

import (
	"math"
	"sync/atomic"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// An integral for each covariance would be slow. So ln k and ln(-dk/ds) are interpolated in s = r², by polynomials on
// pieces of each octave of s. The bits of a float64 then tell the piece, and logarithms keep the tails accurate.

const (
	fractionBits = 52   // of a float64
	exponentBias = 1023 // of a float64

	// With 8 pieces an octave and 8 coefficients a piece, the logarithms are right to about 1e-13 of their size.
	pieceBits    = 3
	pieceCount   = 1 << pieceBits
	coefficients = 8
	offsetBits   = fractionBits - pieceBits // tell where in its piece s lies

	// The table runs from s = 2^-widestOctave to 2^widestOctave. Below it points count as equal, and above it k is 0.
	widestOctave = 500
	firstOctave  = exponentBias - widestOctave
	octaveCount  = 2 * widestOctave
)

// A maternTable holds the Matérn kernel of one ν. An octave is computed when it is first needed, and then
// serves all copies of the kernel. It is safe for concurrent use.
type maternTable struct {
	nu      float64
	octaves [octaveCount]atomic.Pointer[octave]
}

type octave [pieceCount]piece

type piece struct{ logValue, logSlope polynomial }

// A polynomial has the coefficients of 1, u, u² and so on, where u runs from -1 to 1 across a piece.
type polynomial [coefficients]float64

// at uses Estrin's scheme, whose terms do not wait for each other.
func (p *polynomial) at(u float64) float64 {
	u2 := u * u
	return p[0] + p[1]*u + u2*(p[2]+p[3]*u) + u2*u2*(p[4]+p[5]*u+u2*(p[6]+p[7]*u))
}

// computeOctave fills in octave i. Goroutines that do so at once get the same result.
func (t *maternTable) computeOctave(i uint64) *octave {
	start := math.Ldexp(1, int(i)-widestOctave)
	halfWidth := start / (2 * pieceCount)
	logTotal := maternIntegral{nu: t.nu}.log()
	o := new(octave)
	for j := range o {
		centre := start + float64(2*j+1)*halfWidth
		o[j].logValue = interpolate(func(u float64) float64 {
			return maternIntegral{nu: t.nu, s: centre + u*halfWidth}.log() - logTotal
		})
		o[j].logSlope = interpolate(func(u float64) float64 {
			return maternIntegral{nu: t.nu, m: 1, s: centre + u*halfWidth}.log() - logTotal - math.Ln2
		})
	}
	t.octaves[i].Store(o)
	return o
}

// interpolate returns the polynomial that agrees with f at the Chebyshev points.
func interpolate(f func(u float64) float64) polynomial {
	var nodes, differences [coefficients]float64
	for i := range nodes {
		nodes[i] = math.Cos(math.Pi * (float64(i) + 0.5) / coefficients)
		differences[i] = f(nodes[i])
	}
	for order := 1; order < coefficients; order++ { // Newton's divided differences
		for i := coefficients - 1; i >= order; i-- {
			differences[i] = (differences[i] - differences[i-1]) / (nodes[i] - nodes[i-order])
		}
	}
	var p polynomial
	for i := coefficients - 1; i >= 0; i-- { // p = p·(u - nodes[i]) + differences[i]
		for power := coefficients - 1; power > 0; power-- {
			p[power] = p[power-1] - nodes[i]*p[power]
		}
		p[0] = differences[i] - nodes[i]*p[0]
	}
	return p
}

// lookUp sets logValues = ln k(s) and logSlopes = ln(-dk/ds).
func (t *maternTable) lookUp(logValues, logSlopes, squared *simd.Row) {
	for l, s := range squared {
		bits := math.Float64bits(s)
		i := bits>>fractionBits - firstOctave
		if i >= octaveCount {
			logValues[l], logSlopes[l] = beyondTable(s)
			continue
		}
		o := t.octaves[i].Load()
		if o == nil {
			o = t.computeOctave(i)
		}
		p := &o[bits>>offsetBits%pieceCount]
		u := float64(int64(bits%(1<<offsetBits)))*(2.0/(1<<offsetBits)) - 1
		logValues[l] = p.logValue.at(u)
		logSlopes[l] = p.logSlope.at(u)
	}
}

// beyondTable gives equal points a slope of zero. The true one may be infinite, but only multiplies their distance.
func beyondTable(s float64) (logValue, logSlope float64) {
	switch {
	case s < 1:
		return 0, underflowLog
	case s > 1:
		return underflowLog, underflowLog
	default:
		return math.NaN(), math.NaN()
	}
}

// tabulatedMatern is the profile of a maternTable.
type tabulatedMatern struct {
	table     *maternTable
	logSlopes tile.Tile
}

func (m *tabulatedMatern) fill(value, squared []simd.Row) {
	logSlopes := m.logSlopes.All()
	for i := range value {
		m.table.lookUp(&value[i], &logSlopes[i], &squared[i])
	}
	simd.Exp(value, value)
}

func (m *tabulatedMatern) backward(dst, w, _, _ []simd.Row, _ bool) {
	simd.Exp(dst, m.logSlopes.All())
	simd.Mul(dst, dst, w)
	simd.Affine(dst, dst, -1, 0)
}
