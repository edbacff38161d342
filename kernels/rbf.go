package kernels

import (
	"slices"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// RBF is exp(-r²/2), where r² = Σᵢ (xᵢ-yᵢ)²/ℓᵢ². Its samples are infinitely smooth.
//
// Give one length for all inputs, one for each, or none for one each that starts from the
// data's spread. The hyperparameter is named "length".
func RBF(lengths ...float64) Kernel {
	return leaf(KindRBF, newHyper("length", roleLength, lengths...))
}

// Categorical is exp(-Σᵢ [xᵢ≠yᵢ]/2ℓᵢ²), for inputs that are codes of categories. Lengths are as for [RBF].
// To mix categories and numbers, see [On] and [Unordered].
func Categorical(lengths ...float64) Kernel {
	return leaf(KindCategorical, newHyper("length", roleCategoryLength, lengths...))
}

func newCategorical(b tile.Binding) tile.Evaluator {
	b.Categorical = slices.Repeat([]bool{true}, b.Dim())
	return newGaussian(b)
}

// gaussian is the profile k = exp(-s/2), with dk/ds = -k/2.
type gaussian struct{}

func newGaussian(b tile.Binding) tile.Evaluator { return newStationary(b, 1, gaussian{}) }

func (gaussian) fill(value, squared []simd.Row) {
	simd.Affine(value, squared, -0.5, 0)
	simd.Exp(value, value)
}

func (gaussian) backward(dst, w, value, _ []simd.Row, _ bool) {
	simd.Mul(dst, w, value)
	simd.Affine(dst, dst, -0.5, 0)
}
