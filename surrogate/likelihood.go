package surrogate

import (
	"context"
	"math"
	"sync"

	"github.com/tune/tune/internal/linalg"
)

// LogMarginalLikelihood is the log density of the targets under the prior: of the standardized
// targets, unless the model is Raw. A sparse model gives its lower bound on that.
func (r *regression) LogMarginalLikelihood() float64 { return r.logLikelihood }

// LogPosterior is what a fit maximized: the log marginal likelihood plus the log densities of the
// fitted hyperparameters' priors.
func (r *regression) LogPosterior() float64 { return r.logLikelihood + r.logPrior }

// LikelihoodGradient differentiates LogMarginalLikelihood by the logarithm of each of the kernel's
// values, in the order of its Hypers, and last by that of the noise variance.
func (r *regression) LikelihoodGradient() []float64 {
	inverse := spareInverses.Get().(*linalg.Inverse)
	defer spareInverses.Put(inverse)
	return r.likelihoodGradient(context.Background(), inverse)
}

// spareInverses keeps a caller's own loop of gradients from allocating a matrix each time.
var spareInverses = sync.Pool{New: func() any { return new(linalg.Inverse) }}

// LeaveOneOut predicts each observation from all the others. The deviations include that observation's noise,
// but not what an outlier was given beyond that.
func (gp *GP) LeaveOneOut() (means, stds []float64) {
	held := gp.leaveOneOut(context.Background())
	o := gp.output()
	means = make([]float64, gp.data.n)
	stds = make([]float64, gp.data.n)
	for i, variance := range held.variances {
		means[i] = o.shift + o.scale*(o.y[i]-held.errors[0][i])
		if gp.mean.kind == ownMean {
			means[i] += gp.mean.own(gp.data.point(i))
		}
		stds[i] = o.scale * math.Sqrt(variance)
	}
	return means, stds
}

// heldOut tells how each observation is predicted from the others, in standardized units.
type heldOut struct {
	errors    [][]float64 // for each output, the targets minus their predictions
	variances []float64   // of those errors
}

func (r *regression) newHeldOut() heldOut {
	held := heldOut{variances: make([]float64, r.data.n)}
	for range r.outputs {
		held.errors = append(held.errors, make([]float64, r.data.n))
	}
	return held
}

// leaveOneOut gives the variances that the errors would have if no sample were an outlier.
func (r *regression) leaveOneOut(ctx context.Context) heldOut {
	leave := r.leaveOneOutExactly
	if r.isSparse() {
		leave = r.leaveOneOutSparsely
	}
	held := leave(ctx)
	for i, excess := range r.excessNoise {
		const roundingShare = 1e-15 // of a huge excess, below which the difference means nothing
		least := max(r.noise.Values[0]+r.sampleNoise[i], roundingShare*excess)
		held.variances[i] = max(held.variances[i]-excess, least)
	}
	return held
}
