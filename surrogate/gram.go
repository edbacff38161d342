package surrogate

import (
	"errors"
	"fmt"
	"time"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

const lanes = simd.Lanes

// A gram is a kernel applied to training points. It computes K a tile at a time, and stores none of it.
type gram struct {
	kernel  kernels.Kernel
	values  []float64 // of the hyperparameters; a fit changes them in place
	n, dim  int
	groups  []tile.Group
	workers *parallel.Pool[*worker]
}

// A worker is one goroutine's evaluator and scratch space.
type worker struct {
	tile.Evaluator
	gradient []simd.Row
	weights  tile.Tile
	queries  tile.Group
	panel    []simd.Row
	sums     simd.Row
}

// newGram adapts k to the points, for targets of the given variance. A nil k is the default kernel.
func newGram(k kernels.Kernel, x [][]float64, variance float64) (gram, error) {
	if err := tile.Check(x); err != nil {
		return gram{}, err
	}
	if err := checkMemory(len(x)); err != nil {
		return gram{}, err
	}
	if k == nil {
		k = kernels.Product(kernels.Constant(variance), kernels.Matern52())
	}
	k, err := k.Adapt(kernels.ScaleOf(x, variance))
	if err != nil {
		return gram{}, fmt.Errorf("kernel %w", err)
	}
	values, dim := kernels.Values(k.Hypers()), len(x[0])
	workers := &parallel.Pool[*worker]{New: func() *worker {
		b := tile.Binding{Categorical: make([]bool, dim), Values: values, Gradient: make([]simd.Row, len(values))}
		return &worker{Evaluator: k.Evaluator(b), gradient: b.Gradient, queries: make(tile.Group, dim)}
	}}
	return gram{k, values, len(x), dim, tile.Groups(x), workers}, nil
}

// grown returns the gram of the old points and then the new ones.
func (g gram) grown(x [][]float64) (gram, error) {
	if err := tile.Check(x); err != nil {
		return gram{}, err
	}
	if len(x[0]) != g.dim {
		return gram{}, fmt.Errorf("the new points have %d coordinates, and the model has %d inputs", len(x[0]), g.dim)
	}
	full := g.n / lanes
	loose := make([][]float64, g.n%lanes)
	for l := range loose {
		for _, row := range g.groups[full] {
			loose[l] = append(loose[l], row[l])
		}
	}
	g.n += len(x)
	g.groups = append(g.groups[:full:full], tile.Groups(append(loose, x...))...)
	return g, checkMemory(g.n)
}

// current is the kernel with the values now in use.
func (g gram) current() kernels.Kernel {
	hypers, rest := g.kernel.Hypers(), g.values
	for _, h := range hypers {
		rest = rest[copy(h.Values, rest):]
	}
	return g.kernel.With(hypers)
}

// entryCost guesses the time for one covariance.
func (g gram) entryCost() time.Duration { return time.Duration(1 + (g.dim+len(g.values))/16) }

// cross writes the covariances of the first len(panel) training points with a group.
func (g gram) cross(w *worker, panel []simd.Row, group tile.Group) {
	for i := 0; len(panel) > 0; i++ {
		panel = panel[copy(panel, w.Fill(g.groups[i], group, min(lanes, len(panel)))):]
	}
}

// fill writes panel j of K, with jitter and without noise.
func (g gram) fill(j int, panel []simd.Row, jitter float64) {
	w := g.workers.Get()
	g.cross(w, panel, g.groups[j])
	g.workers.Put(w)
	for l := range linalg.Width(g.n, j) {
		panel[j*lanes+l][l] += jitter * (panel[j*lanes+l][l] + simd.Tiny)
	}
}

// height is the number of rows in the tiles of group i.
func (g gram) height(i int) int { return linalg.Padded(linalg.Width(g.n, i)) }

// gradient differentiates ½·Σ W∘K by the logarithm of each hyperparameter, for a symmetric W.
// weights adds to a zeroed tile the part of W in the rows of group i and the columns of group j ≤ i.
func (g gram) gradient(weights func(dst []simd.Row, i, j int)) []float64 {
	count := len(g.groups)
	parts := make([]float64, count*len(g.values))
	cost := linalg.Time(g.n*g.n*g.n/3) + g.entryCost()*time.Duration(g.n*g.n)
	parallel.For(count, cost, func(j int) {
		w := g.workers.Get()
		clear(w.gradient)
		for i := j; i < count; i++ { // below the diagonal, where a short last group makes short tiles
			weight := w.weights.Rows(g.height(i))
			clear(weight)
			weights(weight, i, j)
			if i == j { // the other tiles stand for their mirror images too
				simd.Affine(weight, weight, 0.5, 0)
			}
			w.Fill(g.groups[i], g.groups[j], len(weight))
			clear(weight[linalg.Width(g.n, i):])
			w.Backward(weight, nil)
		}
		for h := range g.values {
			for _, lane := range w.gradient[h][:linalg.Width(g.n, j)] {
				parts[j*len(g.values)+h] += lane
			}
		}
		g.workers.Put(w)
	})
	total := make([]float64, len(g.values))
	for i, part := range parts {
		total[i%len(total)] += part
	}
	return total
}

// rowsOf cuts a vector into a row for each group, padded with zeros.
func rowsOf(v []float64) []simd.Row {
	rows := make([]simd.Row, linalg.Panels(len(v)))
	for j := range rows {
		copy(rows[j][:], v[j*lanes:])
	}
	return rows
}

// addOuter adds the tile (i, j) of a·bᵀ to dst. The micro-kernel subtracts, so it takes -a.
func addOuter(dst, negatedA, b []simd.Row, i, j int) {
	for top := 0; top < len(dst); top += simd.Strip {
		simd.SubMulT(dst[top:], negatedA[i:], top, b[j:j+1])
	}
}

// negated changes the sign of rows, in place.
func negated(rows []simd.Row) []simd.Row {
	simd.Affine(rows, rows, -1, 0)
	return rows
}

// ErrNotPositiveDefinite reports a kernel that is no valid covariance on the given points.
var ErrNotPositiveDefinite = errors.New("the covariance matrix is not positive definite, even with jitter: " +
	"the kernel overflows, or is not valid on these inputs (as Periodic on more than one)")

// withJitter calls factor with ever more jitter until it succeeds, and returns the jitter that it
// needed. Jitter is a share of each diagonal entry.
func withJitter(factor func(jitter float64) bool) (float64, error) {
	for _, jitter := range []float64{0, 1e-10, 1e-8, 1e-6, 1e-4} {
		if factor(jitter) {
			return jitter, nil
		}
	}
	return 0, ErrNotPositiveDefinite
}
