package metric

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Take tells which of a metric's values is the result.
type Take string

// The ways to take a result.
const (
	Last  Take = "last"
	First Take = "first"
	Min   Take = "min"
	Max   Take = "max"
	Mean  Take = "mean"
)

// Of takes the result from some values, of which there is at least one.
func (t Take) Of(values []float64) float64 {
	switch t {
	case First:
		return values[0]
	case Min:
		return slices.Min(values)
	case Max:
		return slices.Max(values)
	case Mean:
		return stat.Mean(values, nil)
	default:
		return values[len(values)-1]
	}
}
