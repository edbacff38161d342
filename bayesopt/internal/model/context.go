package model

// This file keeps the trials of other contexts from being taken for outliers.

import (
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

func (p Problem) hasContext() bool {
	return slices.ContainsFunc(p.Region.Dims, func(d space.Dim) bool { return d.Context })
}

// contextSeparates reports whether some context parameter tells two groups of trials apart. That may then be why
// their results differ so much.
func (p Problem) contextSeparates(some, others []int) bool {
	for k, dim := range p.Region.Dims {
		if dim.Context && areApart(dim, p.coordinates(some, k), p.coordinates(others, k)) {
			return true
		}
	}
	return false
}

func (p Problem) coordinates(trials []int, k int) []float64 {
	values := make([]float64, len(trials))
	for j, i := range trials {
		values[j] = p.Observations[i].X[k]
	}
	return values
}

func areApart(dim space.Dim, a, b []float64) bool {
	if dim.Unordered {
		return !slices.ContainsFunc(a, func(v float64) bool { return slices.Contains(b, v) })
	}
	return slices.Max(a) < slices.Min(b) || slices.Max(b) < slices.Min(a)
}
