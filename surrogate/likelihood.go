package surrogate

import (
	"context"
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
	r.mustHaveData()
	inverse := spareInverses.Get().(*linalg.Inverse)
	defer spareInverses.Put(inverse)
	return r.likelihoodGradient(context.Background(), inverse)
}

// spareInverses keeps a caller's own loop of gradients from allocating a matrix each time.
var spareInverses = sync.Pool{New: func() any { return new(linalg.Inverse) }}
