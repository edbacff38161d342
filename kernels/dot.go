package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// DotProduct is σ₀² + x·y: Bayesian linear regression. Its [Power] is a polynomial.
// Its hyperparameter is named "sigma0".
func DotProduct(sigma0 float64) Kernel {
	return leaf(KindDotProduct, newHyper("sigma0", roleOffset, sigma0))
}

type dotProduct struct {
	tile.Binding
	x, y    tile.Group // the points of the last Fill
	value   tile.Tile
	bySigma simd.Row // dk/d(ln σ₀) = 2σ₀², for each row of a tile
}

func newDotProduct(b tile.Binding) tile.Evaluator { return &dotProduct{Binding: b} }

func (d *dotProduct) Fill(x, y tile.Group, rows int) []simd.Row {
	d.x, d.y = x, y
	offset := d.Values[0] * d.Values[0]
	value := d.value.Rows(rows)
	clear(value)
	if x == nil {
		simd.ColumnDots(&value[0], y, y)
		simd.Affine(value, value, 1, offset)
		return value
	}
	for top := 0; top < rows; top += simd.Strip {
		simd.SubMulT(value[top:], x, top, y)
	}
	simd.Affine(value, value, -1, offset) // the micro-kernel has left -x·y
	return value
}

func (d *dotProduct) Backward(w []simd.Row, byInput tile.Group) {
	if byInput == nil {
		for i := range d.bySigma {
			d.bySigma[i] = 2 * d.Values[0] * d.Values[0]
		}
		simd.Combine(&d.Gradient[0], d.bySigma[:], w)
		return
	}
	for k := range byInput { // dk/dyₖ = xₖ
		if d.x == nil {
			simd.ColumnDots(&byInput[k], w, d.y[k:])
		} else {
			simd.Combine(&byInput[k], d.x[k][:], w)
		}
	}
}
