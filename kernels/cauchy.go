package kernels

import (
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Cauchy is 1/(1 + r²), with r and the lengths as for [RBF]. Like [RationalQuadratic], of which it is a case,
// it is smooth and has detail at many scales; and it is the cheapest kernel to compute.
func Cauchy(lengths ...float64) Kernel {
	return leaf(KindCauchy, newHyper("length", roleLength, lengths...))
}

// cauchy is the profile k = 1/(1 + s), with dk/ds = -k².
type cauchy struct{}

func newCauchy(b tile.Binding) tile.Evaluator { return newStationary(b, 1, cauchy{}) }

func (cauchy) fill(value, squared []simd.Row) { simd.Cauchy(value, squared) }

func (cauchy) backward(dst, w, value, _ []simd.Row, _ bool) {
	simd.Affine(dst, w, -1, 0)
	simd.Mul(dst, dst, value)
	simd.Mul(dst, dst, value)
}
