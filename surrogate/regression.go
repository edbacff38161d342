package surrogate

import (
	"cmp"
	"context"
	"slices"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A regression models outputs that share their points, kernel and noise, and so one factorization.
// It is what a GP and Outputs both are. All its variances are standardized.
type regression struct {
	// The posterior stands on the training points or, in a sparse model, on the inducing points.
	// Its α is the first output's, and its likelihood that of them all.
	posterior
	data    gram // the training points
	outputs []output
	mean    meanFunction

	noise       kernels.Hyper // the variance that all samples share
	sampleNoise []float64     // each sample's own, as it was given
	excessNoise []float64     // what makes a sample an outlier; nil unless the model is robust

	inducing   int        // Options.Inducing
	origins    []int      // the training points that a fit's inducing points started as
	projection projection // of a sparse model's data

	jitter, leastJitter float64
	logPrior            float64 // of the fitted hyperparameters
}

// An output is one column of targets, and what the model has made of it.
type output struct {
	shift, scale float64   // a standardized value z is shift + scale·z in y's units
	y            []float64 // standardized, and without a mean function of the user's
	flat         bool      // the mean function leaves nothing of y

	leastSquares []float64 // the coefficients of the mean function's terms, where the kernel is ignored
	coefficients []float64 // and where it is not

	alpha         []float64
	logLikelihood float64
}

// observations are the data as it was given. The targets have been checked.
type observations struct {
	x            [][]float64
	columns      [][]float64 // the targets of each output
	noiseInUnits bool        // Options.Noise is in the only output's units, and not standardized
	outliers     []int       // samples that are known not to show the targets' scale
}

// newRegression checks and standardizes the data. The model is not yet conditioned on it.
func newRegression(ctx context.Context, given observations, options Options) (*regression, error) {
	x := given.x
	if err := cmp.Or(options.check(), tile.Check(x)); err != nil {
		return nil, err
	}
	r := &regression{inducing: options.Inducing, mean: options.Mean.adapt(x)}
	if err := r.checkMemory(len(x)); err != nil {
		return nil, err
	}
	if options.Robust {
		r.excessNoise = make([]float64, len(x))
	}
	variance, err := r.setOutputs(ctx, given, options)
	if err != nil {
		return nil, err
	}

	r.data, err = newGram(ctx, options.Kernel, x, variance)
	if err != nil {
		return nil, err
	}
	noiseScale := 1.0
	if given.noiseInUnits {
		noiseScale = r.outputs[0].scale
	}
	r.noise, err = options.Noise.adapt(variance, noiseScale)
	if err != nil {
		return nil, err
	}
	r.sampleNoise, err = sampleVariances(options.Noise.perSample, len(x), noiseScale)
	if err != nil {
		return nil, err
	}
	return r, r.chooseBasis(ctx, options.Seed)
}

func (r *regression) isRobust() bool { return r.excessNoise != nil }

func (r *regression) isSparse() bool { return r.isSparseWith(r.data.n) }

func (r *regression) isSparseWith(n int) bool { return 0 < r.inducing && r.inducing < n }

// checkMemory refuses a number of observations that the model could not hold.
func (r *regression) checkMemory(n int) error {
	if r.isSparseWith(n) {
		return checkMemory(r.inducing, sparseMatrices, "use fewer inducing points")
	}
	return checkMemory(n, exactMatrices, "set Options.Inducing, to a few hundred for example, for a sparse model")
}

// chooseBasis sets the points that the posterior stands on, under the kernel as it is now.
func (r *regression) chooseBasis(ctx context.Context, seed uint64) error {
	if !r.isSparse() {
		r.setBasis(r.data)
		return ctx.Err()
	}
	return r.chooseInducing(ctx, seed)
}

// setBasis gives the model a posterior of its own, which is not yet conditioned.
func (r *regression) setBasis(basis gram) {
	r.posterior = posterior{gram: basis, factor: linalg.NewCholesky(basis.n)}
}

// noiseAt is the whole variance of sample i's noise.
func (r *regression) noiseAt(i int) float64 {
	variance := r.noise.Values[0] + r.sampleNoise[i]
	if r.isRobust() {
		variance += r.excessNoise[i]
	}
	return variance
}

// subset returns a model of some of the observations, without a posterior. It shares the hyperparameters' values,
// so that a fit of it changes those of r.
func (r *regression) subset(indexes []int) *regression {
	part := *r
	part.posterior = posterior{}
	part.data = r.data.on(r.data.pointsAt(indexes))
	part.sampleNoise = xslices.Pick(r.sampleNoise, indexes)
	if r.isRobust() {
		part.excessNoise = xslices.Pick(r.excessNoise, indexes)
	}
	part.outputs = slices.Clone(r.outputs)
	for j, o := range r.outputs {
		part.outputs[j].y = xslices.Pick(o.y, indexes)
	}
	return &part
}

// Kernel returns the kernel, with its fitted hyperparameters.
func (r *regression) Kernel() kernels.Kernel {
	r.mustHaveData()
	return r.currentKernel()
}

// Jitter is the share by which the diagonal of K was raised to make it positive definite. It is usually zero.
// In a sparse model it is that of the inducing points' covariance, and at least 1e-8.
func (r *regression) Jitter() float64 { return r.jitter }
