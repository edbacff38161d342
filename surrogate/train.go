package surrogate

import (
	"context"

	"github.com/tune/tune/internal/linalg"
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
	if err := r.conditionAndScreen(ctx, 0); err != nil {
		return nil, err
	}
	return r, r.settleMean(ctx)
}

// fitHypers is the training of Fit.
func fitHypers(ctx context.Context, given observations, options Options) (*regression, error) {
	r, err := newRegression(ctx, given, options)
	if err != nil {
		return nil, err
	}
	switch {
	case r.flat: // a fit would shrink the variances to nothing
		err = r.conditionAndScreen(ctx, 0)
	case r.isRobust():
		err = r.pursueOutliers(ctx, options)
	default:
		err = r.maximizeLikelihood(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	if err := r.settleMean(ctx); err != nil {
		return nil, err
	}
	if len(r.Outliers()) > 0 {
		return r.unlessPlainIsBetter(ctx, given, options)
	}
	return r, nil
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

// settleMean makes the mean function's coefficients final. It conditions the model on what they leave,
// just as Add and loading do, so that those give the very same numbers.
func (r *regression) settleMean(ctx context.Context) error {
	if !r.estimatesMean() {
		return nil
	}
	for j := range r.outputs {
		r.outputs[j].leastSquares = nil
	}
	return r.condition(ctx)
}
