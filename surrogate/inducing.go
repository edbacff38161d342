package surrogate

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/internal/xslices"
)

// Inducing points are chosen among so many training points. The choice holds a number for each pair of an inducing
// point and a candidate, and more candidates hardly improve it.
const (
	candidatesPerPoint = 4
	extraCandidates    = 2000
	// One remote point joins them for so many inducing points.
	pointsPerRemote = 4
)

// chooseInducing sets the model on inducing points that suit the kernel as it is now.
func (r *regression) chooseInducing(ctx context.Context, seed uint64) error {
	rng := rand.New(rand.NewPCG(seed, 1))
	candidates := drawIndexes(rng, r.data.n, candidatesPerPoint*r.inducing+extraCandidates)
	if err := r.drawInducing(ctx, rng, candidates); err != nil || len(candidates) == r.data.n {
		return err
	}

	// A sample can miss a small cluster far from the rest.
	if err := r.factorInducing(ctx); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	remote := r.leastExplained(ctx, 1+r.inducing/pointsPerRemote)
	return r.drawInducing(ctx, rng, union(candidates, remote))
}

// leastExplained follows factorInducing, and lists training points where the inducing points leave the most variance.
// It takes at most one from a group.
func (r *regression) leastExplained(ctx context.Context, count int) []int {
	indexes := make([]int, len(r.data.groups))
	variances := make([]float64, len(indexes))
	r.eachPart(func(w *worker, _, firstGroup, endGroup int) {
		for g := firstGroup; g < endGroup && ctx.Err() == nil; g++ {
			r.crossCovariances(w, w.panel, r.data.groups[g])
			r.whiten(w)
			unexplained := r.unexplainedVariances(w, r.data.groups[g])
			l := floats.MaxIdx(unexplained[:linalg.Width(r.data.n, g)])
			indexes[g], variances[g] = g*lanes+l, unexplained[l]
		}
	})
	slices.SortFunc(indexes, func(a, b int) int { return cmp.Compare(variances[b/lanes], variances[a/lanes]) })
	return indexes[:min(count, len(indexes))]
}

// drawInducing sets the model on inducing points from among some training points.
func (r *regression) drawInducing(ctx context.Context, rng *rand.Rand, candidates []int) error {
	pivots, err := drawPivots(ctx, rng, r.data.on(r.data.pointsAt(candidates)), r.inducing)
	if err != nil {
		return err
	}
	r.origins = xslices.Pick(candidates, pivots)
	r.setBasis(r.data.on(r.data.pointsAt(r.origins)))
	return nil
}

// drawPivots draws m of the candidates, each with a probability in proportion to the variance that the earlier
// ones leave there. So they follow the data's density, and keep apart as the kernel sees it. This is the randomly
// pivoted Cholesky factorization of Chen, Epperly, Tropp and Webber (2022).
func drawPivots(ctx context.Context, rng *rand.Rand, candidates gram, m int) ([]int, error) {
	w := candidates.workers.Get()
	defer candidates.workers.Put(w)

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
	pivotGroup := make(tile.Group, candidates.dim)
	var chosen []int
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
		chosen = append(chosen, pivot)
		pivotGroup.Set([][]float64{candidates.point(pivot)})
		for above := range row {
			pivotColumn[above] = -factor[pivot/lanes][above][pivot%lanes]
		}
		scale := 1 / math.Sqrt(variances[pivot])

		cost := linalg.Time(memoryBoundFlops * candidates.n * (row + simd.Strip*candidates.dim))
		parallel.For(len(factor), cost, func(g int) {
			w := candidates.workers.Get()
			entries := factor[g][row : row+1]
			copy(entries, w.Fill(pivotGroup, candidates.groups[g], simd.Strip))
			candidates.workers.Put(w)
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
