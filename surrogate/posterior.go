package surrogate

import (
	"math"
	"time"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// A posterior is the Gaussian distribution of a latent function, given the data. Its mean is k*ᵀα, and its variance
// k** - |U⁻ᵀSk*|² (GPML, algorithms 2.1 and 3.2). The diagonal matrix S is the identity in regression.
// A sparse model stands on its inducing points, and adds |L⁻ᵀU⁻ᵀk*|² for the variance of the values there.
//
// A prediction takes up to three steps on one worker, each using what the last has left in its panel:
// means, deviations and gradients.
type posterior struct {
	gram
	factor        *linalg.Cholesky // U
	inner         *linalg.Cholesky // L, the factor of a sparse model's B; or nil
	alpha         []float64
	minusAlpha    []simd.Row // as addOuter takes it
	trend         trendCovariance
	rowScales     []float64 // S, or nil
	logLikelihood float64
}

func (p *posterior) setAlpha(alpha []float64) {
	p.alpha = alpha
	p.minusAlpha = negatedRowsOf(alpha)
}

// worker borrows one whose panel suits the model, which shares its workers with those that Add makes.
func (p *posterior) worker() *worker {
	w := p.workers.Get()
	if rows := linalg.Padded(p.n); len(w.panel) != rows {
		w.panel = make([]simd.Row, rows)
	}
	return w
}

// maxTasks limits the tasks of a prediction, so that the cores do not queue for them.
const maxTasks = 128

// eachGroup calls visit, concurrently, with a worker whose queries are the points x[first:end].
// solves is the number of triangular solves that visit makes, which tells its cost.
func (p *posterior) eachGroup(x [][]float64, solves int, visit func(w *worker, first, end int)) {
	pointCost := linalg.Time(solves*p.n*p.n) + p.entryCost()*time.Duration(p.n+lanes)
	groups := linalg.Panels(len(x))
	groupsPerTask := 1 + groups/maxTasks
	tasks := (groups + groupsPerTask - 1) / groupsPerTask

	parallel.For(tasks, time.Duration(len(x))*pointCost, func(task int) {
		w := p.worker()
		endGroup := min((task+1)*groupsPerTask, groups)
		for j := task * groupsPerTask; j < endGroup; j++ {
			first := j * lanes
			w.queries.Set(x[first:])
			visit(w, first, first+linalg.Width(len(x), j))
		}
		p.workers.Put(w)
	})
}

// means gives the mean at the worker's queries, and leaves k* in its panel.
func (p *posterior) means(w *worker) simd.Row {
	p.crossCovariances(w, w.panel, w.queries)
	w.sums = simd.Row{}
	simd.Combine(&w.sums, p.alpha, w.panel[:p.n])
	return w.sums
}

// severalMeans writes the mean at the points for each of several α, and leaves k* in the worker's panel.
func (p *posterior) severalMeans(w *worker, means []simd.Row, alphas [][]float64, points tile.Group) {
	p.crossCovariances(w, w.panel, points)
	clear(means)
	for j, alpha := range alphas {
		simd.Combine(&means[j], alpha, w.panel[:p.n])
	}
}

// whiten turns the k* in the worker's panel into U⁻ᵀSk*.
func (p *posterior) whiten(w *worker) {
	simd.ScaleRows(w.panel[:len(p.rowScales)], w.panel, p.rowScales)
	clear(w.panel[p.n:]) // the padding
	p.factor.Forward(w.panel)
}

// unexplainedVariances follows whiten, and gives what would be left of the prior variance at the points
// if the function were known where the posterior stands.
func (p *posterior) unexplainedVariances(w *worker, points tile.Group) simd.Row {
	w.sums = simd.Row{}
	simd.ColumnDots(&w.sums, w.panel, w.panel)
	variances := w.Fill(nil, points, 1)[0]
	for l, explained := range &w.sums {
		variances[l] -= explained
	}
	return variances
}

// inducingVariances follows whiten in a sparse model, and gives what the posterior covariance of the inducing
// points' values adds. It leaves L⁻ᵀU⁻ᵀk* in the worker's second panel.
func (p *posterior) inducingVariances(w *worker) simd.Row {
	w.second = append(w.second[:0], w.panel...)
	p.inner.Forward(w.second)
	w.sums = simd.Row{}
	simd.ColumnDots(&w.sums, w.second, w.second)
	return w.sums
}

// subtractInnerSolve follows inducingVariances, and turns the v in the worker's panel into v - B⁻¹v.
func (p *posterior) subtractInnerSolve(w *worker) {
	p.inner.Backward(w.second)
	simd.Affine(w.second, w.second, -1, 0)
	simd.Add(w.panel, w.panel, w.second)
}

// deviations follows means, and gives the standard deviation at the queries.
func (p *posterior) deviations(w *worker) (stds simd.Row) {
	p.trend.fill(w, w.queries)
	p.whiten(w)
	var added simd.Row
	if p.inner != nil {
		added = p.inducingVariances(w)
	}
	p.trend.addVariances(w, &added)
	for l, unexplained := range p.unexplainedVariances(w, w.queries) {
		variance := unexplained + added[l]
		if variance <= 0 { // rounding can do that; a NaN goes on, and stays one
			continue
		}
		stds[l] = math.Sqrt(variance)
	}
	return stds
}

// gradients follows deviations, and differentiates the mean and half the variance by the queries:
//
//	∂mean       = αᵀ∂k*
//	∂variance/2 = ∂k**/2 - (K⁻¹k*)ᵀ∂k*
func (p *posterior) gradients(w *worker) (ofMean, ofHalfVariance tile.Group) {
	both := make(tile.Group, 2*p.dim)
	ofMean, ofHalfVariance = both[:p.dim], both[p.dim:]

	// The last Fill was that of k**. By symmetry, half its gradient is the gradient by k's second argument.
	w.Backward(ones, ofHalfVariance)

	if p.inner != nil {
		p.subtractInnerSolve(w)
	}
	p.factor.Backward(w.panel)
	simd.Affine(w.panel, w.panel, -1, 0) // -K⁻¹k*
	p.trend.addGradients(w, ofHalfVariance)
	for i := range p.groups {
		p.addMeanGradient(w, i, ofMean)
		w.Backward(w.panel[i*lanes:][:p.tileHeight(i)], ofHalfVariance)
	}
	return ofMean, ofHalfVariance
}

// addMeanGradient adds the part of αᵀ∂k* that comes from one group of the training points, whose tile it leaves filled.
func (p *posterior) addMeanGradient(w *worker, group int, gradient tile.Group) {
	rows := p.tileHeight(group)
	w.Fill(p.groups[group], w.queries, rows)
	alphas := w.weights.Rows(rows) // the same in every lane
	clear(alphas)
	addOuter(alphas, p.minusAlpha, ones, group, 0)
	w.Backward(alphas, gradient)
}
