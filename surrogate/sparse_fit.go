package surrogate

import (
	"context"
	"math/rand/v2"

	"github.com/tune/tune/internal/xmath"
)

// A sparse fit spends most of its evaluations on samples of the data, which show nearly all that the hyperparameters
// and the inducing points can learn. Pilot fits give it a start (sparse_pilot.go), stages move the inducing points
// (sparse_move.go), and a last few steps see all the data.

const (
	// On all the data the hyperparameters start near their best values.
	finalEvaluations = 12
	// tolerancePerTarget is a gain in the bound that no prediction shows.
	tolerancePerTarget = 1e-6
)

// A stage moves the inducing points on a sample.
type stage struct {
	samplePerPoint int // observations for each inducing point
	evaluations    int // gains fall off slowly and never end, so it is mostly this limit that ends a stage
	holdsLengths   bool
}

var stages = []stage{
	// Points that are not yet in place cannot follow a weak input. With its length free the bound would give that input
	// up, and they would never learn to.
	{samplePerPoint: 64, evaluations: 30, holdsLengths: true},
	{samplePerPoint: 64, evaluations: 40},
	// By now the points have begun to fit the noise of so small a sample.
	{samplePerPoint: 256, evaluations: 20},
}

// maximizeBound fits a sparse model, and leaves it conditioned.
func (r *regression) maximizeBound(ctx context.Context, options Options) (err error) {
	if err := r.checkNoiseIsPositive(); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(options.Seed, 2))
	enough, err := r.fitPilots(ctx, rng, options)
	if err != nil {
		return err
	}
	if err := r.chooseBasis(ctx, options.Seed); err != nil {
		return err
	}

	for _, s := range stages {
		size := min(s.samplePerPoint*r.inducing, r.data.n)
		if size < enough { // where the sample cannot show the signal, the points' places hardly matter either
			continue
		}
		sample := r.subset(union(drawIndexes(rng, r.data.n, size), r.origins)) // a remote point keeps its data
		sample.setBasis(r.gram)
		if err := sample.rescaleNoise(ctx); err != nil {
			return err
		}
		if err := sample.moveInducingPoints(ctx, s); err != nil {
			return err
		}
		r.setBasis(sample.gram)
	}

	if err := r.rescaleNoise(ctx); err != nil {
		return err
	}
	final := Options{Optimizer: options.Optimizer}
	if final.Optimizer == nil {
		final.Optimizer = LBFGS{Evaluations: finalEvaluations, Tolerance: r.boundTolerance()}
	}
	r.logPrior, err = fit(ctx, r, r.hypers(), final, nil)
	return err
}

func (r *regression) boundTolerance() float64 {
	return tolerancePerTarget * float64(r.data.n*len(r.outputs))
}

// rescaleNoise sets a learned noise to the mean square of what the model leaves unexplained. An exact fit of smooth
// data can leave it so much too small that a descent, whose loss then goes as its inverse, would take long to raise it.
func (r *regression) rescaleNoise(ctx context.Context) error {
	if r.noise.Fixed {
		return nil
	}
	if err := r.condition(ctx); err != nil {
		return err
	}
	// For n targets the bound's slope by the noise's logarithm is ½·n·(mean square/noise - 1).
	slope := r.boundGradient(ctx, false).byLogs[len(r.values)]
	factor := 1 + 2*slope/float64(r.data.n*len(r.outputs))
	if factor > 0 {
		r.noise.Values[0] = xmath.Clamp(factor*r.noise.Values[0], r.noise.Min, r.noise.Max)
	}
	return ctx.Err()
}
