// Package kernels provides covariance functions for Gaussian processes, and ways to compose them.
//
// A Kernel is immutable. Its formulas are scikit-learn's, and [Func] makes one from a function of
// your own. Values that are out of range are reported when a model is built from the kernel.
package kernels

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// A Kernel is a covariance function k(x, y).
type Kernel interface {
	// String gives the kernel as a formula.
	String() string
	// Hypers returns a copy of the hyperparameters, in the order of the formula.
	Hypers() []Hyper
	// With returns the kernel with other hyperparameters, given as Hypers lists them.
	With(hypers []Hyper) Kernel
	// Adapt checks the kernel against data of the given scale, and fills in the values and bounds
	// that it leaves open. Models do this themselves.
	Adapt(data Scale) (Kernel, error)
	// Evaluator is how this module's models compute an adapted kernel.
	Evaluator(b tile.Binding) tile.Evaluator
}

// A node is a term of a formula. Its hyperparameters come before those of its parts.
type node struct {
	name   string
	hypers []Hyper
	parts  []Kernel
	// format writes the term, given its parts. Nil writes name(hyper=value, ...).
	format func(parts []Kernel) string
	// view gives the scale of the data as the parts see it. Nil leaves it as it is.
	view func(Scale) (Scale, error)
	// build makes the evaluator. The binding covers the parts too.
	build func(n node, b tile.Binding) tile.Evaluator
}

func (n node) String() string {
	if n.format != nil {
		return n.format(n.parts)
	}
	var words []string
	for _, h := range n.hypers {
		if len(h.Values) > 0 {
			words = append(words, h.String())
		}
	}
	return n.name + "(" + strings.Join(words, ", ") + ")"
}

func (n node) Hypers() (all []Hyper) {
	for _, h := range n.hypers {
		all = append(all, h.clone())
	}
	for _, part := range n.parts {
		all = append(all, part.Hypers()...)
	}
	return all
}

func (n node) With(hypers []Hyper) Kernel {
	if want := len(n.Hypers()); len(hypers) != want {
		panic(fmt.Sprintf("kernels: %v has %d hyperparameters, not %d", n, want, len(hypers)))
	}
	n.hypers, n.parts = slices.Clone(n.hypers), slices.Clone(n.parts)
	for i := range n.hypers {
		hypers[0].role = n.hypers[i].role
		n.hypers[i], hypers = hypers[0].clone(), hypers[1:]
	}
	for i, part := range n.parts {
		count := len(part.Hypers())
		n.parts[i], hypers = part.With(hypers[:count]), hypers[count:]
	}
	return n
}

func (n node) Adapt(data Scale) (_ Kernel, err error) {
	n.hypers, n.parts = slices.Clone(n.hypers), slices.Clone(n.parts)
	for i, h := range n.hypers {
		if n.hypers[i], err = h.Adapt(data); err != nil {
			return nil, fmt.Errorf("%s: %w", n.name, err)
		}
	}
	if n.view != nil {
		if data, err = n.view(data); err != nil {
			return nil, fmt.Errorf("%s: %w", n.name, err)
		}
	}
	for i, part := range n.parts {
		if part == nil {
			return nil, fmt.Errorf("%s: part %d is nil", n.name, i)
		}
		if n.parts[i], err = part.Adapt(data); err != nil {
			return nil, err
		}
	}
	return n, nil
}

func (n node) Evaluator(b tile.Binding) tile.Evaluator { return n.build(n, b) }

// Matrix returns k(x[i], y[j]) for every i and j.
func Matrix(k Kernel, x, y [][]float64) (*mat.Dense, error) {
	if len(x) == 0 || len(y) == 0 {
		return nil, tile.Check(nil)
	}
	if err := tile.Check(slices.Concat(x, y)); err != nil {
		return nil, err
	}
	k, err := k.Adapt(ScaleOf(x, 1))
	if err != nil {
		return nil, err
	}
	values := Values(k.Hypers())
	e := k.Evaluator(tile.Binding{Categorical: make([]bool, len(x[0])), Values: values, Gradient: make([]simd.Row, len(values))})
	m, columns := mat.NewDense(len(x), len(y), nil), tile.Groups(y)
	for i, rows := range tile.Groups(x) {
		for j, group := range columns {
			for r, row := range e.Fill(rows, group, simd.Lanes)[:min(simd.Lanes, len(x)-i*simd.Lanes)] {
				copy(m.RawRowView(i*simd.Lanes + r)[j*simd.Lanes:], row[:])
			}
		}
	}
	return m, nil
}
