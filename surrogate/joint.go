package surrogate

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

// Covariance returns the joint covariance of the function at the points x: K** - K*ᵀK⁻¹K* (GPML, equation 2.24).
func (gp *GP) Covariance(x [][]float64) *mat.SymDense {
	if len(x) == 0 {
		return &mat.SymDense{}
	}
	covariance := mat.NewSymDense(len(x), nil)
	scale := gp.output().scale
	fill := gp.jointCovariance(x)
	cost := linalg.Time(gp.n * len(x) * len(x))
	parallel.For(linalg.Panels(len(x)), cost, func(j int) {
		panel := make([]simd.Row, linalg.Height(len(x), j))
		fill(j, panel, 0)
		for l := range linalg.Width(len(x), j) {
			column := j*lanes + l
			for row := range column + 1 {
				covariance.SetSym(row, column, scale*scale*panel[row][l])
			}
		}
	})
	return covariance
}

// A panelFunc writes panel j of a covariance matrix, with jitter.
type panelFunc func(j int, panel []simd.Row, jitter float64)

// jointCovariance returns the standardized posterior covariance at x, as K** - VᵀV + WᵀW with V = U⁻ᵀK*.
// W holds the components of a mean's coefficients, and a sparse model's L⁻ᵀV. One product takes both terms.
func (gp *GP) jointCovariance(x [][]float64) panelFunc {
	left := make([][]simd.Row, linalg.Panels(len(x))) // V over -W
	right := make([][]simd.Row, len(left))            // V over W
	gp.eachGroup(x, 1, func(w *worker, first, _ int) {
		j := first / lanes
		gp.crossCovariances(w, w.panel, w.queries)
		gp.trend.fill(w, w.queries)
		gp.whiten(w)
		right[j] = slices.Concat(w.panel, w.trend)
		if gp.inner != nil {
			gp.inducingVariances(w)
			right[j] = append(right[j], w.second...)
		}
		left[j] = right[j]
		if len(right[j]) > len(w.panel) {
			left[j] = slices.Clone(right[j])
			under := left[j][len(w.panel):]
			simd.Affine(under, under, -1, 0)
		}
	})

	prior := gp.on(x)
	return func(j int, panel []simd.Row, jitter float64) {
		prior.fillPanel(j, panel, jitter)
		for i := range j + 1 {
			subtractProduct(panel[i*lanes:][:prior.tileHeight(i)], left[i], right[j])
		}
	}
}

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
