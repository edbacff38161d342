package surrogate

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/kernels"
)

// Covariance returns the joint covariance of the function at the points x: K** - K*ᵀK⁻¹K*.
func (gp *GP) Covariance(x [][]float64) *mat.SymDense {
	if len(x) == 0 {
		return &mat.SymDense{}
	}
	covariance, fill := mat.NewSymDense(len(x), nil), gp.joint(x)
	parallel.For(linalg.Panels(len(x)), linalg.Time(gp.n*len(x)*len(x)), func(j int) {
		panel := make([]simd.Row, min((j+1)*lanes, linalg.Padded(len(x))))
		fill(j, panel, 0)
		for l := range linalg.Width(len(x), j) {
			for i := range j*lanes + l + 1 {
				covariance.SetSym(i, j*lanes+l, gp.scale*gp.scale*panel[i][l])
			}
		}
	})
	return covariance
}

// A filler writes panel j of a covariance matrix, with jitter.
type filler func(j int, panel []simd.Row, jitter float64)

// joint returns the standardized posterior covariance at x.
func (gp *GP) joint(x [][]float64) filler {
	whitened := make([][]simd.Row, linalg.Panels(len(x)))
	gp.eachGroup(x, 1, func(w *worker, first, _ int) {
		gp.means(w)
		gp.whiten(w)
		whitened[first/lanes] = slices.Clone(w.panel)
	})
	prior := gp.gram
	prior.n, prior.groups = len(x), tile.Groups(x)
	return func(j int, panel []simd.Row, jitter float64) {
		prior.fill(j, panel, jitter)
		for top := 0; top < len(panel); top += simd.Strip {
			simd.SubMulT(panel[top:], whitened[top/lanes], top%lanes, whitened[j])
		}
	}
}

// Sample draws count functions from the posterior, each as its values at the points x.
// A nil rng gives the same ones each time.
func (gp *GP) Sample(x [][]float64, count int, rng *rand.Rand) ([][]float64, error) {
	if err := tile.Check(x); err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	means := make([]float64, len(x))
	gp.PredictTo(means, nil, x)
	return sample(means, gp.scale, gp.joint(x), count, rng)
}

// SamplePrior draws count functions of mean zero and covariance k, each as its values at the points x.
func SamplePrior(k kernels.Kernel, x [][]float64, count int, rng *rand.Rand) ([][]float64, error) {
	prior, err := newGram(k, x, 1)
	if err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	return sample(make([]float64, len(x)), 1, prior.fill, count, rng)
}

func sample(means []float64, scale float64, covariance filler, count int, rng *rand.Rand) ([][]float64, error) {
	if err := checkMemory(len(means)); err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	if rng == nil {
		rng = rand.New(rand.NewPCG(0, 0))
	}
	factor := linalg.NewCholesky(len(means))
	if _, err := withJitter(func(jitter float64) bool {
		return factor.Factor(1, func(j int, panel []simd.Row) { covariance(j, panel, jitter) })
	}); err != nil {
		return nil, fmt.Errorf("surrogate: %w", err)
	}
	samples, white := make([][]float64, count), make([]float64, len(means))
	for s := range samples {
		for i := range white {
			white[i] = scale * rng.NormFloat64()
		}
		samples[s] = factor.Correlate(white)
		floats.Add(samples[s], means)
	}
	return samples, nil
}
