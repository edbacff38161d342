package surrogate

import (
	"context"
	"fmt"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

const lanes = simd.Lanes

// A gram is the Gram matrix of a kernel on the training points. It is computed a tile at a time, and never stored.
// Tile (i, j) has the rows of group i and the columns of group j, and panel j is the tiles of those columns.
type gram struct {
	kernel  kernels.Kernel
	values  []float64 // of the hyperparameters; a fit changes them in place
	n       int       // points
	dim     int       // inputs
	groups  []tile.Group
	workers *parallel.Pool[*worker]
}

// A worker is one goroutine's evaluator and scratch space.
type worker struct {
	tile.Evaluator
	gradient []simd.Row // the evaluator's Binding.Gradient
	weights  tile.Tile  // for Backward
	queries  tile.Group // the points to predict at
	panel    []simd.Row // k* for each query, and what the solves make of it
	second   []simd.Row // what a sparse model's second factor makes of that
	trend    []simd.Row // the value of each trendComponent at the queries
	sums     simd.Row
}

// newGram adapts k to points that have been checked, for targets of the given variance. A nil k is the default kernel.
func newGram(ctx context.Context, k kernels.Kernel, x [][]float64, variance float64) (gram, error) {
	if k == nil {
		k = kernels.Product(kernels.Constant(variance), kernels.Matern52())
	}
	k, err := k.Adapt(kernels.ScaleOf(scaleSample(x), variance))
	if err != nil {
		return gram{}, fmt.Errorf("kernel %w", err)
	}

	groups, err := pack(ctx, x)
	if err != nil {
		return gram{}, err
	}

	dim := len(x[0])
	values := kernels.Values(k.Hypers())
	newWorker := func() *worker {
		binding := tile.Bind(dim, values)
		return &worker{
			Evaluator: k.(tile.Kernel).Evaluator(binding),
			gradient:  binding.Gradient,
			queries:   make(tile.Group, dim),
		}
	}
	return gram{
		kernel:  k,
		values:  values,
		n:       len(x),
		dim:     dim,
		groups:  groups,
		workers: &parallel.Pool[*worker]{New: newWorker},
	}, nil
}

// currentKernel is the kernel with the values now in use.
func (g gram) currentKernel() kernels.Kernel {
	hypers := g.kernel.Hypers()
	rest := g.values
	for _, h := range hypers {
		copy(h.Values, rest)
		rest = rest[len(h.Values):]
	}
	return g.kernel.With(hypers)
}

// entryCost guesses the time for one covariance, to decide on using more cores.
func (g gram) entryCost() time.Duration {
	const termsPerNanosecond = 16 // a term is an input or a hyperparameter
	return time.Duration(1 + (g.dim+len(g.values))/termsPerNanosecond)
}

// tileHeight is the number of rows in the tiles of group i.
func (g gram) tileHeight(i int) int { return linalg.Padded(linalg.Width(g.n, i)) }

// crossCovariances writes the covariances of the first len(panel) training points with a group.
func (g gram) crossCovariances(w *worker, panel []simd.Row, group tile.Group) {
	for top := 0; top < len(panel); top += lanes {
		rows := min(lanes, len(panel)-top)
		copy(panel[top:], w.Fill(g.groups[top/lanes], group, rows))
	}
}

// fillPanel writes panel j of K, with jitter and without noise.
func (g gram) fillPanel(j int, panel []simd.Row, jitter float64) {
	w := g.workers.Get()
	g.crossCovariances(w, panel, g.groups[j])
	g.workers.Put(w)
	for l := range linalg.Width(g.n, j) {
		diagonal := &panel[j*lanes+l][l]
		*diagonal += jitter * (*diagonal + simd.Tiny) // Tiny lets jitter raise a zero too
	}
}

// A weightFunc adds tile (i, j) of a symmetric matrix W to dst, which is zero. It is asked only for j ≤ i.
type weightFunc func(dst []simd.Row, i, j int)

// gradient differentiates ½·Σ W∘K by the logarithm of each hyperparameter.
func (g gram) gradient(ctx context.Context, weights weightFunc) []float64 {
	size := len(g.values)
	parts := make([]float64, len(g.groups)*size)
	partOf := func(j int) []float64 { return parts[j*size : (j+1)*size] }

	cost := linalg.Time(g.n*g.n*g.n/3) + g.entryCost()*time.Duration(g.n*g.n)
	parallel.For(len(g.groups), cost, func(j int) { g.addPanelGradient(ctx, partOf(j), j, weights) })

	// The parts are added in a fixed order, so that the sum does not depend on the threads.
	total := make([]float64, size)
	for j := range g.groups {
		floats.Add(total, partOf(j))
	}
	return total
}

// addPanelGradient adds panel j's part of the gradient to dst. It takes the tiles from the diagonal down,
// since there a short last group makes short tiles, which are cheaper.
func (g gram) addPanelGradient(ctx context.Context, dst []float64, j int, weights weightFunc) {
	w := g.workers.Get()
	clear(w.gradient)
	for i := j; i < len(g.groups) && ctx.Err() == nil; i++ {
		weight := w.weights.Rows(g.tileHeight(i))
		clear(weight)
		weights(weight, i, j)
		if i == j { // the other tiles stand for their mirror images too, which cancels the ½
			simd.Affine(weight, weight, 0.5, 0)
		}
		w.Fill(g.groups[i], g.groups[j], len(weight))
		clear(weight[linalg.Width(g.n, i):]) // the padding
		w.Backward(weight, nil)
	}
	for h := range dst {
		for _, lane := range w.gradient[h][:linalg.Width(g.n, j)] {
			dst[h] += lane
		}
	}
	g.workers.Put(w)
}
