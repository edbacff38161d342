package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// DotProduct is σ₀² + x·y: Bayesian linear regression. Its [Power] is a polynomial.
// Its hyperparameter is named "sigma0".
func DotProduct(sigma0 float64) Kernel {
	return node{name: "DotProduct", hypers: []Hyper{hyper("sigma0", offset, sigma0)}, build: func(_ node, b tile.Binding) tile.Evaluator {
		return &dot{Binding: b}
	}}
}

type dot struct {
	tile.Binding
	x, y   tile.Group
	value  tile.Tile
	slopes simd.Row
}

func (d *dot) Fill(x, y tile.Group, rows int) []simd.Row {
	d.x, d.y = x, y
	value, sign := d.value.Rows(rows), 1.0
	clear(value)
	if x == nil {
		simd.ColumnDots(&value[0], y, y)
	} else {
		sign = -1
		for top := 0; top < rows; top += simd.Strip {
			simd.SubMulT(value[top:], x, top, y)
		}
	}
	simd.Affine(value, value, sign, d.Values[0]*d.Values[0])
	return value
}

func (d *dot) Backward(w []simd.Row, byInput tile.Group) {
	for k := range byInput {
		if d.x == nil {
			simd.ColumnDots(&byInput[k], w, d.y[k:])
		} else {
			simd.Combine(&byInput[k], d.x[k][:], w)
		}
	}
	if byInput == nil {
		for i := range d.slopes {
			d.slopes[i] = 2 * d.Values[0] * d.Values[0]
		}
		simd.Combine(&d.Gradient[0], d.slopes[:], w)
	}
}
