package kernels

import (
	"math"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Power is k raised to a fixed, positive exponent. A whole exponent always gives a valid covariance.
func Power(k Kernel, exponent float64) Kernel {
	return &node{kind: KindPower, parts: roots(k), exponent: exponent}
}

// power evaluates bᵖ as bᵖ⁻¹·b, since the derivative needs bᵖ⁻¹ too.
type power struct {
	base       tile.Evaluator
	exponent   float64
	lowerPower tile.Tile // bᵖ⁻¹
	value      tile.Tile
	byBase     tile.Tile // w∘p·bᵖ⁻¹
}

func (p *power) Fill(x, y tile.Group, rows int) []simd.Row {
	base := p.base.Fill(x, y, rows)
	lowerPower := p.lowerPower.Rows(rows)
	value := p.value.Rows(rows)
	if p.exponent == math.Trunc(p.exponent) {
		wholePower(lowerPower, base, uint64(p.exponent)-1, value)
	} else {
		simd.Log(lowerPower, base)
		simd.Affine(lowerPower, lowerPower, p.exponent-1, 0)
		simd.Exp(lowerPower, lowerPower)
	}
	simd.Mul(value, lowerPower, base)
	return value
}

// wholePower sets dst = baseⁿ by repeated squaring, which unlike a logarithm allows a negative base.
func wholePower(dst, base []simd.Row, n uint64, scratch []simd.Row) {
	square := scratch
	copy(square, base)
	simd.Affine(dst, base, 0, 1)
	for ; n > 0; n /= 2 {
		if n%2 == 1 {
			simd.Mul(dst, dst, square)
		}
		simd.Mul(square, square, square)
	}
}

func (p *power) Backward(w []simd.Row, byInput tile.Group) {
	byBase := p.byBase.Rows(len(w))
	simd.Mul(byBase, w, p.lowerPower.All())
	simd.Affine(byBase, byBase, p.exponent, 0)
	p.base.Backward(byBase, byInput)
}
