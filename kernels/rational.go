package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// RationalQuadratic is (1 + |x-y|²/2αℓ²)^-α: a mixture of RBF kernels of many lengths.
// Its hyperparameters are named "length" and "alpha".
func RationalQuadratic(scale, alpha float64) Kernel {
	return leaf(KindRationalQuadratic,
		newHyper("length", roleLength, scale),
		newHyper("alpha", roleUnitless, alpha))
}

// rational is the profile k = exp(e), with the exponent e = -α·ln b and the base b = 1 + s/2α (GPML, section 4.2.1).
type rational struct {
	alpha    tile.Binding
	base     tile.Tile // b
	exponent tile.Tile // e
}

func newRational(b tile.Binding) tile.Evaluator {
	lengths, alpha := b.Split(len(b.Values) - 1)
	return newStationary(lengths, 1, &rational{alpha: alpha})
}

func (r *rational) fill(value, squared []simd.Row) {
	alpha := r.alpha.Values[0]
	base := r.base.Rows(len(value))
	exponent := r.exponent.Rows(len(value))
	simd.Affine(base, squared, 1/(2*alpha), 1)
	simd.Log(exponent, base)
	simd.Affine(exponent, exponent, -alpha, 0)
	simd.Exp(value, exponent)
}

// backward uses dk/ds = -k/2b and dk/d(ln α) = k·e + s·k/2b.
func (r *rational) backward(dst, w, value, squared []simd.Row, byHyper bool) {
	simd.Mul(dst, w, value) // wk
	if byHyper {
		simd.ColumnDots(&r.alpha.Gradient[0], dst, r.exponent.All())
	}
	simd.Div(dst, dst, r.base.All())
	simd.Affine(dst, dst, 0.5, 0) // wk/2b
	if byHyper {
		simd.ColumnDots(&r.alpha.Gradient[0], dst, squared)
	}
	simd.Affine(dst, dst, -1, 0)
}
