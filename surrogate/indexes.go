package surrogate

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
)

// drawIndexes draws up to count of the indexes below n, one from each of as many equal stretches.
// So the draw is even over data that is sorted, and does not fall in step with data that repeats.
func drawIndexes(rng *rand.Rand, n, count int) []int {
	indexes := make([]int, min(n, count))
	for i := range indexes {
		first := i * n / len(indexes)
		end := (i + 1) * n / len(indexes)
		indexes[i] = first + rng.IntN(end-first)
	}
	return indexes
}

// drawWeighted draws an index with a probability in proportion to its weight, unless their sum is not finite.
func drawWeighted(rng *rand.Rand, weights []float64) (index int, ok bool) {
	total := floats.Sum(weights)
	if !xmath.IsFinite(total) {
		return 0, false
	}
	rest := rng.Float64() * total
	for i, weight := range weights {
		if weight > 0 {
			index = i // the last that has weight, should rounding leave some of the rest
		}
		rest -= weight
		if rest < 0 {
			break
		}
	}
	return index, true
}

// union returns the indexes of both lists, each once and in ascending order.
func union(a, b []int) []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func contains(ascending []int, i int) bool {
	_, found := slices.BinarySearch(ascending, i)
	return found
}

// scaleSample returns as many of the items as it takes to measure their scale, which is all of them in an exact model.
func scaleSample[T any](items []T) []T {
	const enough = 1 << 16
	if len(items) <= enough {
		return items
	}
	return xslices.Pick(items, drawIndexes(rand.New(rand.NewPCG(0, 0)), len(items), enough))
}
