package surrogate

import (
	"math"
	"slices"
	"time"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// A posterior is a Gaussian belief about a latent function. Its mean is k*ᵀα, and its variance
// k** - |U⁻ᵀSk*|², where the diagonal matrix S is the identity in regression.
type posterior struct {
	gram
	factor        *linalg.Cholesky
	alpha         []float64
	minusAlpha    []simd.Row
	rowScales     []float64 // S, or nil
	logLikelihood float64
}

var ones = rowsOf(slices.Repeat([]float64{1}, lanes))

func (p *posterior) setAlpha(alpha []float64) { p.alpha, p.minusAlpha = alpha, negated(rowsOf(alpha)) }

// eachGroup calls visit with a worker that holds, as its queries, the points from first to end-1.
// solves is the number of triangular solves that visit makes.
func (p *posterior) eachGroup(x [][]float64, solves int, visit func(w *worker, first, end int)) {
	cost := time.Duration(len(x)) * (linalg.Time(solves*p.n*p.n) + p.entryCost()*time.Duration(p.n+lanes))
	groups := linalg.Panels(len(x))
	batch := 1 + groups/128 // few enough tasks that the cores do not queue for them
	parallel.For((groups+batch-1)/batch, cost, func(task int) {
		w := p.workers.Get()
		if rows := linalg.Padded(p.n); len(w.panel) != rows {
			w.panel = make([]simd.Row, rows)
		}
		for j := task * batch; j < min((task+1)*batch, groups); j++ {
			w.queries.Set(x[j*lanes:])
			visit(w, j*lanes, j*lanes+linalg.Width(len(x), j))
		}
		p.workers.Put(w)
	})
}

// means gives the mean at the worker's queries, and leaves k* in its panel.
func (p *posterior) means(w *worker) simd.Row {
	p.cross(w, w.panel, w.queries)
	w.sums = simd.Row{}
	simd.Combine(&w.sums, p.alpha, w.panel[:p.n])
	return w.sums
}

// whiten turns the k* in the worker's panel into U⁻ᵀSk*.
func (p *posterior) whiten(w *worker) {
	simd.ScaleRows(w.panel[:len(p.rowScales)], w.panel, p.rowScales)
	clear(w.panel[p.n:])
	p.factor.Forward(w.panel)
}

// deviations follows means, and gives the standard deviation at the queries.
func (p *posterior) deviations(w *worker) (stds simd.Row) {
	p.whiten(w)
	w.sums = simd.Row{}
	simd.ColumnDots(&w.sums, w.panel, w.panel)
	prior := &w.Fill(nil, w.queries, 1)[0]
	for l, explained := range &w.sums {
		if stds[l] = 0; !(prior[l] <= explained) { // a NaN stays one
			stds[l] = math.Sqrt(prior[l] - explained)
		}
	}
	return stds
}

// slopes follows deviations, and gives the gradients of the mean and of half the variance.
func (p *posterior) slopes(w *worker) (mean, halfVariance tile.Group) {
	both := make(tile.Group, 2*p.dim)
	mean, halfVariance = both[:p.dim], both[p.dim:]
	// By symmetry, half the gradient of k(x, x) is the gradient by its second argument.
	w.Backward(ones, halfVariance)

	p.factor.Backward(w.panel)
	simd.Affine(w.panel, w.panel, -1, 0)
	for i, group := range p.groups {
		rows := len(w.Fill(group, w.queries, p.height(i)))
		alphas := w.weights.Rows(rows) // the same in every lane
		clear(alphas)
		addOuter(alphas, p.minusAlpha, ones, i, 0)
		w.Backward(alphas, mean)
		w.Backward(w.panel[i*lanes:][:rows], halfVariance)
	}
	return mean, halfVariance
}
