package surrogate

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// Inducing points are chosen among so many training points. The choice holds a number for each pair of an inducing
// point and a candidate, and more candidates hardly improve it.
const (
	candidatesPerPoint = 4
	extraCandidates    = 2000
)

// chooseInducing draws m of the data's points, each with a probability in proportion to the variance that the earlier
// ones leave there. So they follow the data's density, and keep apart as the kernel sees it. This is the randomly
// pivoted Cholesky factorization of Chen, Epperly, Tropp and Webber (2022).
func chooseInducing(ctx context.Context, data gram, m int, seed uint64) ([][]float64, error) {
	rng := rand.New(rand.NewPCG(seed, 1))
	candidates := data.on(data.pointsAt(drawIndexes(rng, data.n, candidatesPerPoint*m+extraCandidates)))
	w := data.workers.Get()
	defer data.workers.Put(w)

	// With jitter a candidate keeps some variance until it is chosen, even as a copy of one that was.
	variances := make([]float64, len(candidates.groups)*lanes)
	for g, group := range candidates.groups {
		copy(variances[g*lanes:], w.Fill(nil, group, 1)[0][:linalg.Width(candidates.n, g)])
	}
	least := make([]float64, len(variances))
	for i := range candidates.n {
		least[i] = inducingJitter * (math.Abs(variances[i]) + simd.Tiny)
	}
	floats.Add(variances, least)

	factor := newPanels(candidates.n, m) // a row for each chosen point
	pivotColumn := make([]float64, m)
	pivotGroup := make(tile.Group, data.dim)
	var chosen [][]float64
	for row := range m {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, v := range variances {
			variances[i] = max(v, least[i])
		}
		pivot, ok := drawWeighted(rng, variances)
		if !ok {
			return nil, ErrNotPositiveDefinite
		}
		chosen = append(chosen, candidates.point(pivot))
		pivotGroup.Set(chosen[row:])
		for above := range row {
			pivotColumn[above] = -factor[pivot/lanes][above][pivot%lanes]
		}
		scale := 1 / math.Sqrt(variances[pivot])

		cost := linalg.Time(memoryBoundFlops * candidates.n * (row + simd.Strip*data.dim))
		parallel.For(len(factor), cost, func(g int) {
			w := data.workers.Get()
			entries := factor[g][row : row+1]
			copy(entries, w.Fill(pivotGroup, candidates.groups[g], simd.Strip))
			data.workers.Put(w)
			simd.Combine(&entries[0], pivotColumn, factor[g][:row])
			simd.Affine(entries, entries, scale, 0)
			for l, entry := range entries[0][:linalg.Width(candidates.n, g)] {
				variances[g*lanes+l] -= entry * entry
			}
		})
		variances[pivot], least[pivot] = 0, 0
	}
	return chosen, nil
}

// memoryBoundFlops take about as long as reading a number that is not in the cache.
const memoryBoundFlops = 16

// drawWeighted draws an index with a probability in proportion to its weight, unless their sum is not finite.
func drawWeighted(rng *rand.Rand, weights []float64) (index int, ok bool) {
	total := floats.Sum(weights)
	if !isFinite(total) {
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
