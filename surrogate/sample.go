package surrogate

import (
	"context"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

// Sample draws count functions from the posterior, each as its values at the points x.
// A nil rng gives the same ones each time.
func (gp *GP) Sample(x [][]float64, count int, rng *rand.Rand) ([][]float64, error) {
	if err := tile.Check(x); err != nil {
		return nil, packageError(err)
	}
	means := make([]float64, len(x))
	gp.PredictTo(means, nil, x)
	return sample(means, gp.output().scale, gp.jointCovariance(x), count, rng)
}

// SamplePrior draws count functions of mean zero and covariance k, each as its values at the points x.
func SamplePrior(k kernels.Kernel, x [][]float64, count int, rng *rand.Rand) ([][]float64, error) {
	if err := tile.Check(x); err != nil {
		return nil, packageError(err)
	}
	prior, err := newGram(context.Background(), k, x, 1)
	if err != nil {
		return nil, packageError(err)
	}
	return sample(make([]float64, len(x)), 1, prior.fillPanel, count, rng)
}

// sample draws from a multivariate normal distribution, as means + scale·Uᵀz for white noise z (GPML, section A.2).
func sample(means []float64, scale float64, covariance panelFunc, count int, rng *rand.Rand) ([][]float64, error) {
	if err := checkCount("samples", count); err != nil {
		return nil, packageError(err)
	}
	if err := checkMemory(len(means), exactMatrices, useFewerPoints); err != nil {
		return nil, packageError(err)
	}
	if rng == nil {
		rng = rand.New(rand.NewPCG(0, 0))
	}
	factor := linalg.NewCholesky(len(means))
	_, err := withJitter(0, func(jitter float64) bool {
		const entryCost = time.Nanosecond // the least that gram.entryCost guesses
		fill := func(j int, panel []simd.Row) { covariance(j, panel, jitter) }
		return factor.Factor(context.Background(), entryCost, fill)
	})
	if err != nil {
		return nil, packageError(err)
	}

	samples := make([][]float64, count)
	white := make([]float64, len(means))
	for s := range samples {
		for i := range white {
			white[i] = scale * rng.NormFloat64()
		}
		samples[s] = factor.Correlate(white)
		floats.Add(samples[s], means)
	}
	return samples, nil
}
