package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Matern is 2^(1-ν)/Γ(ν)·t^ν·K_ν(t) with t = √(2ν)·r, where K is the modified Bessel function of the second kind,
// and r and the lengths are as for [RBF]. Its samples have the derivatives of every order below ν.
//
// ν may be any positive number, and is not fitted. The fastest are 0.5, 1.5 and 2.5, and +Inf, which is the RBF.
func Matern(nu float64, lengths ...float64) Kernel {
	n := leaf(KindMatern, newHyper("length", roleLength, lengths...))
	n.nu = nu
	if _, closed := closedMaterns[nu]; !closed && nu < gaussianNu {
		n.table = &maternTable{nu: nu}
	}
	return n
}

// From gaussianNu on, a Matérn kernel differs from the RBF by less than rounding does: by at most 0.23/ν.
const gaussianNu = 1e16

// Matern12 is exp(-r), with r and the lengths as for [RBF]. Its samples are continuous but rough.
func Matern12(lengths ...float64) Kernel { return Matern(0.5, lengths...) }

// Matern32 is (1 + √3r)·exp(-√3r), with r and the lengths as for [RBF]. Its samples have one derivative.
func Matern32(lengths ...float64) Kernel { return Matern(1.5, lengths...) }

// Matern52 is (1 + √5r + 5r²/3)·exp(-√5r), with r and the lengths as for [RBF]. Its samples have two derivatives.
func Matern52(lengths ...float64) Kernel { return Matern(2.5, lengths...) }

// closedMaterns has the values of ν whose kernels have names of their own.
var closedMaterns = map[float64]struct {
	name  string
	terms maternTerms
}{
	0.5: {name: "Matern12", terms: maternTerms{slope0: -0.5}},
	1.5: {name: "Matern32", terms: maternTerms{value1: 1, slope0: -0.5}},
	2.5: {name: "Matern52", terms: maternTerms{value1: 1, value2: 1.0 / 3, slope0: -1.0 / 6, slope1: -1.0 / 6}},
}

// maternTerms are the coefficients of a Matérn kernel with a half-integer ν (GPML, section 4.2.1).
// With t = √(2ν)·r and s = t²,
//
//	k     = (1 + value1·t + value2·t²)·exp(-t)
//	dk/ds = (slope0 + slope1·t)·exp(-t)
//
// except that for ν = 1/2 the slope has a further factor of 1/t.
type maternTerms struct{ value1, value2, slope0, slope1 float64 }

func newMatern(n *node, b tile.Binding) tile.Evaluator {
	if n.nu >= gaussianNu {
		return newGaussian(b)
	}
	if n.table != nil {
		return newStationary(b, 1, &tabulatedMatern{table: n.table})
	}
	terms := closedMaterns[n.nu].terms
	coefficients := [4]float64{terms.value1, terms.value2, terms.slope0, terms.slope1}
	return newStationary(b, 2*n.nu, &matern{twiceNu: 2 * n.nu, coefficients: coefficients})
}

// matern is the profile that maternTerms describes.
type matern struct {
	twiceNu      float64
	coefficients [4]float64 // as simd.Matern takes them
	slope        tile.Tile  // computed with the value, as they share the exponential
}

func (m *matern) fill(value, squared []simd.Row) {
	simd.Matern(value, m.slope.All(), squared, &m.coefficients)
}

func (m *matern) backward(dst, w, _, squared []simd.Row, _ bool) {
	if m.twiceNu == 1 { // the further factor of 1/t
		simd.Sqrt(dst, squared)
		simd.Div(dst, w, dst)
		w = dst
	}
	simd.Mul(dst, w, m.slope.All())
}
