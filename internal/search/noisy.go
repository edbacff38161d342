package search

import (
	"context"
	"math"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// Noisy reports whether the same setting gives other values each time. A fitted noise is no proof, as it also
// soaks up a function's roughness. The two differ only between trials that lie close together, so unless
// repeats tell, this asks whether there are such trials and noise explains them ten times better than a rough function.
func (b *Belief) Noisy(ctx context.Context) bool {
	neighbours := 0
	for k, i := range b.trials {
		own := b.problem.History[i]
		if own.Partial {
			continue
		}
		if b.stdErrs[k] > 0 {
			return true
		}
		for l, j := range b.trials[:k] {
			if other := b.problem.History[j]; !other.Partial && b.problem.Space.within(own.X, other.X, 0.12) {
				if neighbours++; b.y[k] != b.y[l] && b.problem.Space.within(own.X, other.X, 0) {
					return true
				}
			}
		}
	}
	return neighbours > 0 && b.small.NoiseVariance() > 1e-5 && b.small.oddsOfNoise(ctx) > math.Ln10
}

// oddsOfNoise is the log Bayes factor of the model with noise and a rough term against it with the rough term alone.
func (m *model) oddsOfNoise(ctx context.Context) float64 {
	hypers := m.Kernel().Hypers()
	for i := range hypers {
		hypers[i].Fixed = hypers[i].Name != "variance" || hypers[i].Fixed
	}
	rough := kernels.Product(kernels.Constant(m.NoiseVariance()), kernels.Bounded(kernels.Matern12(0.1), "length", 0.05, 1))
	evidence := func(noise surrogate.Noise) float64 {
		gp, err := surrogate.Fit(ctx, m.x, m.warp.all(m.y), surrogate.Options{
			Kernel: kernels.Sum(m.Kernel().With(hypers), rough), Noise: noise.Plus(m.warp.variances(m.sample)), Raw: true,
			Optimizer: surrogate.LBFGS{Evaluations: 15, Tolerance: 0.05},
		})
		if err != nil {
			return math.Inf(-1)
		}
		return gp.LogPosterior()
	}
	return evidence(surrogate.LearnedNoise(m.NoiseVariance())) - evidence(surrogate.FixedNoise(1e-9))
}
