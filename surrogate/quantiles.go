package surrogate

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xmath"
)

// winsorized returns y with its wild values moved in to Tukey's outer fences, so that they do not set its scale.
func winsorized(y []float64) []float64 {
	const fence = 3 // interquartile ranges beyond the quartiles
	quartiles := quantiles(y, 0.25, 0.75)
	// Where most are equal, their size is the only scale there is.
	reach := fence * cmp.Or(quartiles[1]-quartiles[0], math.Abs(quartiles[0]), 1)
	return clamped(y, quartiles[0]-reach, quartiles[1]+reach)
}

// withMediansAt returns y with its median in place of the values at some indexes.
func withMediansAt(y []float64, indexes []int) []float64 {
	median := quantiles(y, 0.5)[0]
	replaced := slices.Clone(y)
	for _, i := range indexes {
		replaced[i] = median
	}
	return replaced
}

// clippingLimit is the size to which a robust model clips a stand-in such as 1e308 for a failed measurement, given
// the targets that are not outliers. There it is an outlier all the same, and leaves the others half their digits.
func clippingLimit(y []float64, outliers []int) float64 {
	const factor = 1e8
	largest := 0.0
	for i, v := range y {
		if !contains(outliers, i) {
			largest = max(largest, math.Abs(v))
		}
	}
	return factor * cmp.Or(largest, 1)
}

func clamped(values []float64, lower, upper float64) []float64 {
	moved := make([]float64, len(values))
	for i, v := range values {
		moved[i] = xmath.Clamp(v, lower, upper)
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
