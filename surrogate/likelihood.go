package surrogate

import (
	"context"
	"math"
	"sync"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

// LogMarginalLikelihood is the log density of the targets under the prior: of the standardized
// targets, unless the GP is Raw.
func (gp *GP) LogMarginalLikelihood() float64 { return gp.logLikelihood }

// LogPosterior is what Fit maximized: the log marginal likelihood plus the log densities of the
// fitted hyperparameters' priors.
func (gp *GP) LogPosterior() float64 { return gp.logLikelihood + gp.logPrior }

// LikelihoodGradient differentiates LogMarginalLikelihood by the logarithm of each of the kernel's
// values, in the order of its Hypers, and last by that of the noise variance.
func (gp *GP) LikelihoodGradient() []float64 {
	inverse := spareInverses.Get().(*linalg.Inverse)
	defer spareInverses.Put(inverse)
	return gp.likelihoodGradient(context.Background(), inverse)
}

// spareInverses keeps a caller's own loop of gradients from allocating a matrix each time.
var spareInverses = sync.Pool{New: func() any { return new(linalg.Inverse) }}

// likelihoodGradient is ½·tr((ααᵀ - K⁻¹)·∂K) (GPML, equation 5.9).
func (gp *GP) likelihoodGradient(ctx context.Context, inverse *linalg.Inverse) []float64 {
	inverse.Invert(ctx, gp.factor)
	alpha := rowsOf(gp.alpha)
	gradient := gp.gradient(ctx, func(dst []simd.Row, i, j int) {
		addOuter(dst, gp.minusAlpha, alpha, i, j)
		inverse.SubtractTile(dst, i, j)
	})

	if ctx.Err() != nil {
		return nil
	}

	// By the logarithm of the noise variance, ∂K is that variance times the identity.
	trace := 0.0
	for i, precision := range inverse.Diagonal() {
		trace += gp.alpha[i]*gp.alpha[i] - precision
	}
	byNoise := trace * gp.noise.Values[0] / 2
	return append(gradient, byNoise)
}

// LeaveOneOut predicts each observation from all the others (GPML, equation 5.12).
// The deviations include that observation's noise.
func (gp *GP) LeaveOneOut() (means, stds []float64) {
	var inverse linalg.Inverse
	inverse.Invert(context.Background(), gp.factor)
	means = make([]float64, gp.n)
	stds = make([]float64, gp.n)
	for i, precision := range inverse.Diagonal() {
		means[i] = gp.shift + gp.scale*(gp.y[i]-gp.alpha[i]/precision)
		stds[i] = gp.scale / math.Sqrt(precision)
	}
	return means, stds
}
