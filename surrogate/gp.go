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
	"gonum.org/v1/gonum/stat"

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
	y            []float64 // standardized
	shift, scale float64   // turn standardized values into y's units
	noise        kernels.Hyper
	sampleNoise  []float64
	jitter       float64
	logPrior     float64
}

// New conditions a GP on observations y at the points x, with the hyperparameters as given.
func New(x [][]float64, y []float64, options Options) (*GP, error) {
	gp, err := newGP(x, y, options)
	if err == nil {
		err = gp.condition()
	}
	if err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	return gp, nil
}

// Fit is like New, with the hyperparameters and the noise that maximize the marginal likelihood
// times their priors.
func Fit(ctx context.Context, x [][]float64, y []float64, options Options) (*GP, error) {
	gp, err := newGP(x, y, options)
	if err == nil {
		var inverse linalg.Inverse
		hypers := append(gp.kernel.Hypers(), gp.noise)
		if !options.Raw && floats.Norm(gp.y, 1) == 0 { // constant targets would shrink the variances to nothing
			for i := range hypers {
				hypers[i].Fixed = true
			}
		}
		gp.logPrior, err = fit(ctx, hypers, options, likelihood{
			condition: func(values []float64) (float64, error) {
				gp.noise.Values[0] = values[copy(gp.values, values)]
				err := gp.condition()
				return gp.logLikelihood, err
			},
			gradient: func() []float64 { return gp.likelihoodGradient(&inverse) },
		})
	}
	if err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	return gp, nil
}

func newGP(x [][]float64, y []float64, options Options) (_ *GP, err error) {
	if err := checkTargets(y, len(x)); err != nil {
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
	if gp.gram, err = newGram(options.Kernel, x, variance); err != nil {
		return nil, err
	}
	if gp.noise, err = options.Noise.adapt(variance, gp.scale); err != nil {
		return nil, err
	}
	if gp.sampleNoise, err = sampleVariances(options.Noise.each, len(y), gp.scale); err != nil {
		return nil, err
	}
	gp.factor = linalg.NewCholesky(len(y))
	return gp, nil
}

func checkTargets(y []float64, n int) error {
	if len(y) != n {
		return fmt.Errorf("x has %d points and y has %d values", n, len(y))
	}
	if i := slices.IndexFunc(y, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); i >= 0 {
		return fmt.Errorf("y[%d] is %v: targets must be finite", i, y[i])
	}
	return nil
}

// standardization returns y's mean and deviation, without overflow. Constant targets get a scale of their own size.
func standardization(y []float64) (shift, scale float64) {
	size := floats.Norm(y, math.Inf(1))
	if size == 0 {
		return 0, 1
	}
	_, exponent := math.Frexp(size)
	shrunk := make([]float64, len(y))
	for i, v := range y {
		shrunk[i] = math.Ldexp(v, -exponent)
	}
	mean, deviation := stat.PopMeanStdDev(shrunk, nil)
	if !(deviation > 1e-15) {
		return y[0], size
	}
	return math.Ldexp(mean, exponent), math.Ldexp(deviation, exponent)
}

func (gp *GP) standardized(y []float64) []float64 {
	z := make([]float64, len(y))
	for i, v := range y {
		z[i] = (v/2 - gp.shift/2) / gp.scale * 2
	}
	return z
}

// condition factors K, and solves for α and the likelihood (GPML, algorithm 2.1).
func (gp *GP) condition() (err error) {
	if gp.jitter, err = withJitter(gp.factorWith); err == nil {
		gp.solve()
	}
	return err
}

func (gp *GP) factorWith(jitter float64) bool {
	return gp.factor.Factor(gp.entryCost(), func(j int, panel []simd.Row) {
		gp.fill(j, panel, jitter)
		for l := range linalg.Width(gp.n, j) {
			i := j*lanes + l
			panel[i][l] += gp.noise.Values[0] + gp.sampleNoise[i]
		}
	})
}

func (gp *GP) solve() {
	gp.setAlpha(gp.factor.Solve(gp.y))
	gp.logLikelihood = -(floats.Dot(gp.y, gp.alpha) + gp.factor.LogDet() + float64(gp.n)*math.Log(2*math.Pi)) / 2
}

// Add returns the GP conditioned on further observations, in O(n²) for each. The hyperparameters
// and the standardization stay. variances is nil, or each new sample's own noise as in [Noise.Plus].
func (gp *GP) Add(x [][]float64, y, variances []float64) (*GP, error) {
	grown, err := gp.add(x, y, variances)
	if err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	return grown, nil
}

func (gp *GP) add(x [][]float64, y, variances []float64) (_ *GP, err error) {
	if err := checkTargets(y, len(x)); err != nil {
		return nil, err
	}
	if variances, err = sampleVariances(variances, len(y), gp.scale); err != nil {
		return nil, err
	}
	grown := *gp
	if grown.gram, err = gp.grown(x); err != nil {
		return nil, err
	}
	grown.y, grown.sampleNoise = slices.Concat(gp.y, gp.standardized(y)), slices.Concat(gp.sampleNoise, variances)
	if grown.factor = gp.factor.Grown(grown.n); grown.factorWith(gp.jitter) {
		grown.solve()
		return &grown, nil
	}
	grown.factor = linalg.NewCholesky(grown.n)
	return &grown, grown.condition()
}

// Kernel returns the kernel, with its fitted hyperparameters.
func (gp *GP) Kernel() kernels.Kernel { return gp.current() }

// NoiseVariance is the variance of the noise that all samples share, in y's units squared.
func (gp *GP) NoiseVariance() float64 { return gp.noise.Values[0] * gp.scale * gp.scale }

// Jitter is the share by which K's diagonal was raised to make it positive definite. It is usually zero.
func (gp *GP) Jitter() float64 { return gp.jitter }
