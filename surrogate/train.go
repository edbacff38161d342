package surrogate

import (
	"context"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A training makes a model that is ready to predict.
type training func(ctx context.Context, given observations, options Options) (*regression, error)

// keepHypers is the training of New.
func keepHypers(ctx context.Context, given observations, options Options) (*regression, error) {
	r, err := newRegression(ctx, given, options)
	if err != nil {
		return nil, err
	}
	return r, r.conditionAndScreen(ctx, 0)
}

// fitHypers is the training of Fit.
func fitHypers(ctx context.Context, given observations, options Options) (*regression, error) {
	r, err := newRegression(ctx, given, options)
	if err != nil {
		return nil, err
	}
	maximize := r.maximizeLikelihood
	if r.isRobust() {
		maximize = r.pursueOutliers
	}
	if err := r.fitVarying(ctx, func() error { return maximize(ctx, options) }); err != nil {
		return nil, err
	}
	if len(r.Outliers()) > 0 {
		return r.selectOutliers(ctx, given, options)
	}
	return r, nil
}

// fitVarying makes a fit without the flat outputs, which would shrink the variances to nothing.
// It leaves the model conditioned on all.
func (r *regression) fitVarying(ctx context.Context, fit func() error) error {
	all := r.outputs
	varying := xslices.Filter(all, func(o output) bool { return !o.flat })
	switch len(varying) {
	case len(all):
		return fit()
	case 0:
		return r.conditionAndScreen(ctx, 0)
	}
	r.outputs = varying
	if err := fit(); err != nil {
		return err
	}
	r.outputs = all
	return r.condition(ctx)
}

// maximizeLikelihood fits the hyperparameters, and leaves the model conditioned with them.
func (r *regression) maximizeLikelihood(ctx context.Context, options Options) (err error) {
	if r.isSparse() {
		return r.maximizeBound(ctx, options)
	}
	r.logPrior, err = fit(ctx, r, r.hypers(), options, new(linalg.Inverse))
	return err
}

// hypers lists the kernel's hyperparameters and then the noise, with the values now in use.
func (r *regression) hypers() []kernels.Hyper {
	noise := r.noise
	noise.Values = []float64{noise.Values[0]}
	return append(r.data.currentKernel().Hypers(), noise)
}

// conditionWith implements trainable. The noise variance is the last value.
func (r *regression) conditionWith(ctx context.Context, values []float64) (logLikelihood float64, err error) {
	copy(r.values, values)
	r.noise.Values[0] = values[len(r.values)]
	err = r.condition(ctx)
	return r.logLikelihood, err
}

// likelihoodGradient implements trainable.
func (r *regression) likelihoodGradient(ctx context.Context, inverse *linalg.Inverse) []float64 {
	if r.isSparse() {
		return r.boundGradient(ctx, false).byLogs
	}
	return r.exactGradient(ctx, inverse)
}
