package kernels

import (
	"fmt"
	"math"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Power is k raised to a fixed, positive exponent. A whole exponent always gives a valid covariance.
func Power(k Kernel, exponent float64) Kernel {
	return node{
		name: "Power", parts: []Kernel{k},
		format: func(parts []Kernel) string {
			return fmt.Sprintf("%s^%g", bracketed(parts[0], "Sum", "Product", "Power"), exponent)
		},
		view: func(data Scale) (Scale, error) {
			if !(exponent > 0) || math.IsInf(exponent, 0) {
				return data, fmt.Errorf("the exponent is %v: it must be positive and finite", exponent)
			}
			data.Variance = math.Pow(data.Variance, 1/exponent)
			return data, nil
		},
		build: func(n node, b tile.Binding) tile.Evaluator {
			return &power{base: n.parts[0].Evaluator(b), exponent: exponent}
		},
	}
}

type power struct {
	base                tile.Evaluator
	exponent            float64
	lower, value, chain tile.Tile // lower is the base to the exponent less one
}

func (p *power) Fill(x, y tile.Group, rows int) []simd.Row {
	base, lower := p.base.Fill(x, y, rows), p.lower.Rows(rows)
	if p.exponent == math.Trunc(p.exponent) { // by squaring, as the base may be negative
		square := p.value.Rows(rows)
		copy(square, base)
		simd.Affine(lower, base, 0, 1)
		for n := uint64(p.exponent) - 1; n > 0; n /= 2 {
			if n%2 == 1 {
				simd.Mul(lower, lower, square)
			}
			simd.Mul(square, square, square)
		}
	} else {
		simd.Log(lower, base)
		simd.Affine(lower, lower, p.exponent-1, 0)
		simd.Exp(lower, lower)
	}
	simd.Mul(p.value.Rows(rows), lower, base)
	return p.value.Rows(rows)
}

func (p *power) Backward(w []simd.Row, byInput tile.Group) {
	chain := p.chain.Rows(len(w))
	simd.Mul(chain, w, p.lower.All())
	simd.Affine(chain, chain, p.exponent, 0)
	p.base.Backward(chain, byInput)
}
