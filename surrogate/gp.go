// Package surrogate provides Gaussian-process regression, exact or sparse, and classification by the Laplace
// approximation. Models are immutable and safe for concurrent use, and encoding/json saves and loads them.
//
// Equations and algorithms are cited from Rasmussen and Williams, Gaussian Processes for
// Machine Learning (GPML). K is the covariance of the training points, noise included; K = UᵀU;
// α = K⁻¹y; and k* holds the covariances of a new point with the training points.
package surrogate

import (
	"context"
	"fmt"
)

// A GP is a Gaussian process conditioned on observations.
type GP struct{ regression }

// New conditions a GP on observations y at the points x, with the hyperparameters as given.
func New(x [][]float64, y []float64, options Options) (*GP, error) {
	return newGP(context.Background(), x, y, options, keepHypers)
}

// Fit is like New, with the hyperparameters and the noise that maximize the marginal likelihood
// times their priors.
func Fit(ctx context.Context, x [][]float64, y []float64, options Options) (*GP, error) {
	return newGP(ctx, x, y, options, fitHypers)
}

func newGP(ctx context.Context, x [][]float64, y []float64, options Options, train training) (*GP, error) {
	if err := checkTargets(y, len(x)); err != nil {
		return nil, packageError(err)
	}
	r, err := train(ctx, observations{x: x, columns: [][]float64{y}, noiseInUnits: true}, options)
	if err != nil {
		return nil, packageError(err)
	}
	return &GP{*r}, nil
}

// packageError names this package in an error that leaves it.
func packageError(err error) error { return fmt.Errorf("surrogate: %w", err) }

// output is the GP's only one.
func (gp *GP) output() *output {
	gp.mustHaveData()
	return &gp.outputs[0]
}

// Add returns the GP conditioned on further observations, in O(n²) for each. The hyperparameters and the
// standardization stay. variances is nil, or each new sample's own noise as in [Noise.Plus]. An exact robust GP takes
// O(n³) to judge the new observations. A sparse GP chooses new inducing points if they lie outside the old ones' reach.
func (gp *GP) Add(x [][]float64, y, variances []float64) (*GP, error) {
	if err := checkTargets(y, len(x)); err != nil {
		return nil, packageError(err)
	}
	sampleNoise, err := sampleVariances(variances, len(y), gp.output().scale)
	if err != nil {
		return nil, packageError(err)
	}
	grown, err := gp.add(x, [][]float64{y}, sampleNoise)
	if err != nil {
		return nil, packageError(err)
	}
	return &GP{*grown}, nil
}

// NoiseVariance is the variance of the noise that all samples share, in y's units squared.
func (gp *GP) NoiseVariance() float64 {
	scale := gp.output().scale
	return gp.noise.Values[0] * scale * scale
}
