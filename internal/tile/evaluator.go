package tile

import (
	"github.com/tune/tune/internal/simd"
)

// A Kernel can be computed. What kernels.Kernel.Adapt returns is one, though that public interface does not say so.
type Kernel interface {
	Evaluator(b Binding) Evaluator
}

// An Evaluator computes one kernel for one goroutine.
type Evaluator interface {
	// Fill returns the tile whose row i and lane l hold k(xᵢ, yₗ), for the first rows points of x.
	// rows is a multiple of simd.Strip. The result belongs to the evaluator, and holds until the next Fill.
	//
	// With a nil x and one row, it returns the variances k(yₗ, yₗ).
	Fill(x, y Group, rows int) []simd.Row

	// Backward differentiates Σᵢ w[i][l]·k(xᵢ, yₗ), for the points of the last Fill.
	// It adds the gradient by each yₗ to byInput.
	// If byInput is nil, it adds the gradient by the hyperparameters to Binding.Gradient instead.
	//
	// After a Fill with a nil x, byInput is not nil, and the gradient is by k's second argument alone.
	Backward(w []simd.Row, byInput Group)
}

// A Binding ties an Evaluator to its inputs and hyperparameters.
type Binding struct {
	// Categorical tells, for each input, whether its values are only equal or unequal.
	Categorical []bool
	// Values are the hyperparameters. They may change between calls of Fill.
	Values []float64
	// Gradient has a row for each value, whose lanes add up to the derivative by its logarithm.
	Gradient []simd.Row
}

// Bind returns a binding to dim numerical inputs, which shares the values and has a gradient of its own.
func Bind(dim int, values []float64) Binding {
	return Binding{
		Categorical: make([]bool, dim),
		Values:      values,
		Gradient:    make([]simd.Row, len(values)),
	}
}

// Dim is the number of inputs.
func (b Binding) Dim() int { return len(b.Categorical) }

// Split returns the binding of the first n values, and that of the rest.
func (b Binding) Split(n int) (first, rest Binding) {
	first = Binding{Categorical: b.Categorical, Values: b.Values[:n], Gradient: b.Gradient[:n]}
	rest = Binding{Categorical: b.Categorical, Values: b.Values[n:], Gradient: b.Gradient[n:]}
	return first, rest
}
