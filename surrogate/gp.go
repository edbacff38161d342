// Package surrogate provides exact Gaussian-process regression, and classification by the Laplace
// approximation. Models are immutable and safe for concurrent use.
//
// Equations and algorithms are cited from Rasmussen and Williams, Gaussian Processes for
// Machine Learning (GPML). K is the covariance of the training points, noise included; K = UᵀU;
// α = K⁻¹y; and k* holds the covariances of a new point with the training points.
package surrogate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/kernels"
)

// Options describe a model and its fit. The zero value suits data in any units.
type Options struct {
	// Kernel defaults to a Constant times a Matern52 with a length for each input.
	// Unless Raw is set, it describes the standardized targets.
	Kernel kernels.Kernel
	// Noise defaults to one learned variance. Classifiers have none.
	Noise Noise
	// Raw takes y as it is, with a prior mean of zero. Otherwise y is standardized.
	Raw bool
	// Restarts is the number of further fits, from random starts. The best is kept.
	Restarts int
	// Seed determines those starts.
	Seed uint64
	// Optimizer replaces the default search, which is LBFGS from the given hyperparameters and, where the
	// data suggests a start that promises more, from there too.
	Optimizer Optimizer
}

// A GP is a Gaussian process conditioned on observations.
type GP struct {
	posterior
	shift, scale float64 // a standardized value z is shift + scale·z in y's units

	// These are standardized.
	y           []float64
	noise       kernels.Hyper // the variance that all samples share
	sampleNoise []float64     // each sample's own

	jitter   float64
	logPrior float64 // of the fitted hyperparameters
}

// New conditions a GP on observations y at the points x, with the hyperparameters as given.
func New(x [][]float64, y []float64, options Options) (*GP, error) {
	gp, err := newGP(x, y, options)
	if err != nil {
		return nil, packageError(err)
	}
	if err := gp.condition(context.Background()); err != nil {
		return nil, packageError(err)
	}
	return gp, nil
}

// Fit is like New, with the hyperparameters and the noise that maximize the marginal likelihood
// times their priors.
func Fit(ctx context.Context, x [][]float64, y []float64, options Options) (*GP, error) {
	gp, err := newGP(x, y, options)
	if err != nil {
		return nil, packageError(err)
	}
	hypers := append(gp.kernel.Hypers(), gp.noise)
	constantTargets := !options.Raw && floats.Norm(gp.y, 1) == 0
	if constantTargets { // a fit would shrink the variances to nothing
		for i := range hypers {
			hypers[i].Fixed = true
		}
	}
	gp.logPrior, err = fit(ctx, gp, hypers, options, new(linalg.Inverse))
	if err != nil {
		return nil, packageError(err)
	}
	return gp, nil
}

// packageError names this package in an error that leaves it.
func packageError(err error) error { return fmt.Errorf("surrogate: %w", err) }

// newGP checks and standardizes the data. The GP is not yet conditioned on it.
func newGP(x [][]float64, y []float64, options Options) (*GP, error) {
	err := checkTargets(y, len(x))
	if err != nil {
		return nil, err
	}
	gp := &GP{scale: 1}
	if !options.Raw {
		gp.shift, gp.scale = standardization(y)
	}
	gp.y = gp.standardized(y)
	variance := floats.Dot(gp.y, gp.y) / float64(len(y))
	if !(variance > 0) {
		variance = 1
	}

	gp.gram, err = newGram(options.Kernel, x, variance)
	if err != nil {
		return nil, err
	}
	gp.noise, err = options.Noise.adapt(variance, gp.scale)
	if err != nil {
		return nil, err
	}
	gp.sampleNoise, err = sampleVariances(options.Noise.perSample, len(y), gp.scale)
	if err != nil {
		return nil, err
	}
	gp.factor = linalg.NewCholesky(len(y))
	return gp, nil
}

// conditionWith implements trainable. The noise variance is the last value.
func (gp *GP) conditionWith(ctx context.Context, values []float64) (logLikelihood float64, err error) {
	copy(gp.values, values)
	gp.noise.Values[0] = values[len(gp.values)]
	err = gp.condition(ctx)
	return gp.logLikelihood, err
}

// condition factors K, and solves for α and the likelihood (GPML, algorithm 2.1).
func (gp *GP) condition(ctx context.Context) error {
	jitter, err := withJitter(func(jitter float64) bool { return gp.factorWith(ctx, jitter) })
	if err != nil {
		return err
	}
	gp.jitter = jitter
	gp.solve(ctx)
	return nil
}

// factorWith factors K with the given jitter, and reports whether it was positive definite.
func (gp *GP) factorWith(ctx context.Context, jitter float64) bool {
	return gp.factor.Factor(ctx, gp.entryCost(), func(j int, panel []simd.Row) {
		gp.fillPanel(j, panel, jitter)
		for l := range linalg.Width(gp.n, j) {
			i := j*lanes + l
			panel[i][l] += gp.noise.Values[0] + gp.sampleNoise[i]
		}
	})
}

// solve follows factorWith, and computes α and the log marginal likelihood (GPML, equation 2.30).
func (gp *GP) solve(ctx context.Context) {
	gp.setAlpha(gp.factor.Solve(ctx, gp.y))
	dataFit := floats.Dot(gp.y, gp.alpha)
	complexity := gp.factor.LogDet()
	normalization := float64(gp.n) * math.Log(2*math.Pi)
	gp.logLikelihood = -(dataFit + complexity + normalization) / 2
}

// Add returns the GP conditioned on further observations, in O(n²) for each. The hyperparameters
// and the standardization stay. variances is nil, or each new sample's own noise as in [Noise.Plus].
func (gp *GP) Add(x [][]float64, y, variances []float64) (*GP, error) {
	grown, err := gp.withData(x, y, variances)
	if err != nil {
		return nil, packageError(err)
	}
	grown.factor = gp.factor.Grown(grown.n)
	ctx := context.Background()
	if grown.factorWith(ctx, gp.jitter) {
		grown.solve(ctx)
		return grown, nil
	}

	// The new points need more jitter, which changes the old part of the factor too.
	grown.factor = linalg.NewCholesky(grown.n)
	if err := grown.condition(ctx); err != nil {
		return nil, packageError(err)
	}
	return grown, nil
}

// withData returns a copy of the GP that holds further observations, and is not yet conditioned on them.
func (gp *GP) withData(x [][]float64, y, variances []float64) (*GP, error) {
	if err := checkTargets(y, len(x)); err != nil {
		return nil, err
	}
	sampleNoise, err := sampleVariances(variances, len(y), gp.scale)
	if err != nil {
		return nil, err
	}
	grown := *gp
	grown.gram, err = gp.withPoints(x)
	if err != nil {
		return nil, err
	}
	grown.y = slices.Concat(gp.y, gp.standardized(y))
	grown.sampleNoise = slices.Concat(gp.sampleNoise, sampleNoise)
	return &grown, nil
}

// Kernel returns the kernel, with its fitted hyperparameters.
func (gp *GP) Kernel() kernels.Kernel { return gp.currentKernel() }

// NoiseVariance is the variance of the noise that all samples share, in y's units squared.
func (gp *GP) NoiseVariance() float64 { return gp.noise.Values[0] * gp.scale * gp.scale }

// Jitter is the share by which K's diagonal was raised to make it positive definite. It is usually zero.
func (gp *GP) Jitter() float64 { return gp.jitter }
