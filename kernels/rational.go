package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// RationalQuadratic is (1 + |x-y|²/2αℓ²)^-α: a mixture of RBF kernels of many lengths.
// Its hyperparameters are named "length" and "alpha".
func RationalQuadratic(scale, alpha float64) Kernel {
	return node{
		name:   "RationalQuadratic",
		hypers: []Hyper{hyper("length", length, scale), hyper("alpha", pure, alpha)},
		build: func(_ node, b tile.Binding) tile.Evaluator {
			lengths, alpha := b.Split(len(b.Values) - 1)
			return newStationary(lengths, 1, &rational{alpha: alpha})
		},
	}
}

// rational is exp(e), with the exponent e = -α·ln b and the base b = 1 + s/2α.
type rational struct {
	alpha          tile.Binding
	base, exponent tile.Tile
}

func (r *rational) fill(value, squared []simd.Row) {
	alpha, base, exponent := r.alpha.Values[0], r.base.Rows(len(value)), r.exponent.Rows(len(value))
	simd.Affine(base, squared, 1/(2*alpha), 1)
	simd.Log(exponent, base)
	simd.Affine(exponent, exponent, -alpha, 0)
	simd.Exp(value, exponent)
}

// weigh uses dk/ds = -k/2b and dk/d(ln α) = k·e + s·k/2b.
func (r *rational) weigh(dst, w, value, squared []simd.Row, byHyper bool) {
	simd.Mul(dst, w, value)
	if byHyper {
		simd.ColumnDots(&r.alpha.Gradient[0], dst, r.exponent.All())
	}
	simd.Div(dst, dst, r.base.All())
	simd.Affine(dst, dst, 0.5, 0)
	if byHyper {
		simd.ColumnDots(&r.alpha.Gradient[0], dst, squared)
	}
	simd.Affine(dst, dst, -1, 0)
}
