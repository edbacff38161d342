// Package kernels provides covariance functions for Gaussian processes, and ways to compose them.
//
// A [Kernel] is an immutable tree of values. Its [Term] shows that tree, encoding/json saves it, and [Parse] reads it
// back. The formulas are scikit-learn's; [Custom] and [Func] make a kernel from one of your own.
// Values that are out of range are reported when a model is built from the kernel.
//
// GPML stands for Rasmussen and Williams, Gaussian Processes for Machine Learning.
package kernels

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// A Kernel is a covariance function k(x, y). To write one, implement [Covariance] and call [Custom].
type Kernel interface {
	// String gives the kernel as a formula.
	String() string
	// Hypers returns a copy of the hyperparameters, in the order of the formula.
	Hypers() []Hyper
	// With returns the kernel with other hyperparameters, given as Hypers lists them.
	With(hypers []Hyper) Kernel
	// Term returns the outermost term of the formula, which holds the others.
	Term() Term
	// MarshalJSON writes the form that [Parse] reads.
	MarshalJSON() ([]byte, error)
	// Adapt checks the kernel against data of the given scale, and fills in the values and bounds
	// that it leaves open. Models do this themselves.
	Adapt(data Scale) (Kernel, error)

	root() *node
}

// Matrix returns k(x[i], y[j]) for every i and j.
func Matrix(k Kernel, x, y [][]float64) (*mat.Dense, error) {
	if k == nil {
		return nil, errors.New("the kernel is nil")
	}
	if len(x) == 0 || len(y) == 0 {
		return nil, tile.ErrEmpty
	}
	if err := tile.Check(slices.Concat(x, y)); err != nil {
		return nil, err
	}
	k, err := k.Adapt(ScaleOf(x, 1))
	if err != nil {
		return nil, err
	}

	evaluator := k.root().Evaluator(tile.Bind(len(x[0]), Values(k.Hypers())))
	matrix := mat.NewDense(len(x), len(y), nil)
	yGroups := tile.Groups(y)
	for i, xGroup := range tile.Groups(x) {
		top := i * simd.Lanes
		height := min(simd.Lanes, len(x)-top)
		for j, yGroup := range yGroups {
			left := j * simd.Lanes
			covariances := evaluator.Fill(xGroup, yGroup, simd.Lanes)
			for r := range height {
				copy(matrix.RawRowView(top + r)[left:], covariances[r][:])
			}
		}
	}
	return matrix, nil
}
