package surrogate

import (
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
)

// laplace approximates the posterior of one class's log odds f by a Gaussian at its mode.
// With π = logistic(f) and S² = diag(π(1-π)), its factor is that of B = I + SKS.
type laplace struct {
	posterior
	targets []float64 // 1 in the class, and 0 outside it
	k       linalg.Upper
	mode    []float64
}

func logistic(f float64) float64 { return 1 / (1 + math.Exp(-f)) }

// condition finds the mode by Newton's method (GPML, algorithm 3.1), from the last α if that helps.
func (m *laplace) condition() error {
	parallel.For(len(m.groups), m.entryCost()*time.Duration(m.n*m.n/2), func(j int) { m.fill(j, m.k.Panel(j), 0) })
	alpha, mode := make([]float64, m.n), make([]float64, m.n)
	height := m.logJoint(alpha, mode)
	if m.alpha != nil {
		warm := m.k.MulVec(m.alpha)
		if h := m.logJoint(m.alpha, warm); h > height {
			alpha, mode, height = m.alpha, warm, h
		}
	}
	for moved, round := math.Inf(1), 0; ; round++ {
		if !m.factorAt(mode) {
			return ErrNotPositiveDefinite
		}
		if moved < 1e-5 || round == 100 { // Newton's error is about the square of its last move
			break
		}
		next := m.newtonStep(mode)
		nextMode := m.k.MulVec(next)
		for halvings := 0; m.logJoint(next, nextMode) < height-1e-9 && halvings < 30; halvings++ {
			for i := range next {
				next[i], nextMode[i] = (next[i]+alpha[i])/2, (nextMode[i]+mode[i])/2
			}
		}
		moved = floats.Distance(mode, nextMode, math.Inf(1))
		alpha, mode, height = next, nextMode, m.logJoint(next, nextMode)
	}
	m.setAlpha(alpha)
	m.mode, m.logLikelihood = mode, height-m.factor.LogDet()/2
	return nil
}

// logJoint is ln p(y|f) - ½fᵀK⁻¹f, where f = Kα.
func (m *laplace) logJoint(alpha, f []float64) float64 {
	sum := -floats.Dot(alpha, f) / 2
	for i, target := range m.targets {
		margin := (2*target - 1) * f[i]
		sum += min(margin, 0) - math.Log1p(math.Exp(-math.Abs(margin)))
	}
	return sum
}

func (m *laplace) factorAt(f []float64) bool {
	for i, v := range f {
		m.rowScales[i] = 0.5 / math.Cosh(v/2)
	}
	scales := rowsOf(m.rowScales)
	return m.factor.Factor(0, func(j int, panel []simd.Row) {
		copy(panel, m.k.Panel(j))
		for i := range j + 1 {
			scaleTile(panel[i*lanes:][:m.height(i)], scales, i, j)
		}
		for l := range linalg.Width(m.n, j) {
			panel[j*lanes+l][l]++
		}
	})
}

// scaleTile turns the tile (i, j) of a matrix A into that of SAS.
func scaleTile(dst, scales []simd.Row, i, j int) {
	simd.ScaleRows(dst, dst, scales[i][:])
	for r := range dst {
		simd.Mul(dst[r:r+1], dst[r:], scales[j:])
	}
}

func (m *laplace) newtonStep(f []float64) []float64 {
	b := make([]float64, m.n)
	for i, s := range m.rowScales {
		b[i] = s*s*f[i] + m.targets[i] - logistic(f[i])
	}
	return m.damp(b)
}

// damp returns (I + S²K)⁻¹b = b - SB⁻¹SKb.
func (m *laplace) damp(b []float64) []float64 {
	v := m.k.MulVec(b)
	floats.Mul(v, m.rowScales)
	v = m.factor.Solve(v)
	floats.Mul(v, m.rowScales)
	return floats.SubTo(v, b, v)
}

// likelihoodGradient follows GPML's algorithm 5.1, with its terms gathered into one matrix of
// weights, ααᵀ - SB⁻¹S + uαᵀ + αuᵀ, in which u accounts for the mode's own movement.
func (m *laplace) likelihoodGradient(inverse *linalg.Inverse) []float64 {
	inverse.Invert(m.factor)
	byMode := inverse.Diagonal()
	for i, f := range m.mode {
		byMode[i] = (1 - byMode[i]) * (logistic(f) - 0.5)
	}
	u := m.damp(byMode)
	floats.AddScaled(u, 0.5, m.alpha)
	v, minusV, alpha := rowsOf(u), negated(rowsOf(u)), rowsOf(m.alpha)
	scales := rowsOf(m.rowScales)
	return m.gradient(func(dst []simd.Row, i, j int) {
		inverse.SubtractTile(dst, i, j)
		scaleTile(dst, scales, i, j)
		addOuter(dst, m.minusAlpha, v, i, j)
		addOuter(dst, minusV, alpha, i, j)
	})
}
