package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Fences lie so many interquartile ranges beyond the quartiles.
const (
	// outerFence is Tukey's. What lies beyond it does not set the targets' scale.
	outerFence = 3
	// wildestFence holds a stand-in such as 1e308 for a failed measurement. There it is an outlier all the same,
	// and leaves the others half their digits.
	wildestFence = 1e8
)

// winsorized returns the values, moved in to the fences of a population.
func winsorized(values, population []float64, fence float64) []float64 {
	quartiles := quantiles(population, 0.25, 0.75)
	reach := fence * (quartiles[1] - quartiles[0])
	if reach == 0 { // most are equal, which tells no scale
		return values
	}
	moved := make([]float64, len(values))
	for i, v := range values {
		moved[i] = clamp(v, quartiles[0]-reach, quartiles[1]+reach)
	}
	return moved
}

// quantiles estimates those of the values from a sample, which is all of them unless they are very many.
func quantiles(values []float64, shares ...float64) []float64 {
	sorted := slices.Clone(scaleSample(values))
	slices.Sort(sorted)
	if floats.HasNaN(sorted) {
		return slices.Repeat([]float64{math.NaN()}, len(shares))
	}
	result := make([]float64, len(shares))
	for i, share := range shares {
		result[i] = stat.Quantile(share, stat.Empirical, sorted, nil)
	}
	return result
}
