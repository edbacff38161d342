package model

// This file keeps the trials of other contexts from being taken for outliers.

import (
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

func (p Problem) hasContext() bool {
	return slices.ContainsFunc(p.Region.Dims, func(d space.Dim) bool { return d.Context })
}

// usualLead is half of how far the best trial is ahead of one that was not aimed, or 0 without context parameters.
// The search may have converged in one context, and that does not make outliers of the rest.
func (p Problem) usualLead(trials []int, objective int) float64 {
	if !p.hasContext() || len(trials) < fewestInliers {
		return 0
	}
	halved := func(i int) float64 { return p.Observations[i].Outcomes[objective] / 2 }
	return halved(goodUnaimed(trials, halved)) - halved(Least(trials, 1, halved)[0])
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
