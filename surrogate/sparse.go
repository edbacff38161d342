package surrogate

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

// A sparse model is that of Titsias, Variational Learning of Inducing Variables in Sparse Gaussian Processes (2009).
// With m inducing points and the diagonal matrix D of the noise variances, let
//
//	Kmm = UᵀU        A = U⁻ᵀ·Kmn·D^-½        B = I + AAᵀ        Q = Knm·Kmm⁻¹·Kmn
//
// The log marginal likelihood is then at least ln N(y | 0, Q + D) - ½·tr(D⁻¹(Knn - Q)).
// The posterior has α = U⁻¹B⁻¹AD^-½y, and with v = U⁻ᵀk* the variance k** - vᵀv + vᵀB⁻¹v.

// inducingJitter is always added to Kmm, which has no noise to keep it well conditioned.
// Jitter that came and went would make the bound jump.
const inducingJitter = 1e-8

var errSparseWithoutNoise = errors.New("a sparse model cannot pass through every observation, " +
	"so its noise must not be zero: let it be learned, or give every sample a variance")

// solveSparsely factors Kmm, projects the columns onto the inducing points, and solves for them.
func (r *regression) solveSparsely(ctx context.Context, columns [][]float64) (solution, error) {
	if err := r.checkNoiseIsPositive(); err != nil {
		return solution{}, err
	}
	err := r.factorInducing(ctx)
	if err != nil {
		return solution{}, err
	}
	r.projection, err = r.project(ctx, columns)
	if err != nil {
		return solution{}, err
	}
	return r.solveProjected(ctx)
}

// factorInducing factors Kmm.
func (r *regression) factorInducing(ctx context.Context) (err error) {
	r.jitter, err = withJitter(max(r.leastJitter, inducingJitter), func(jitter float64) bool {
		return r.factor.Factor(ctx, r.entryCost(), func(j int, panel []simd.Row) { r.fillPanel(j, panel, jitter) })
	})
	return err
}

func (r *regression) checkNoiseIsPositive() error {
	if r.noise.Values[0] == 0 && slices.Contains(r.sampleNoise, 0) {
		return errSparseWithoutNoise
	}
	return nil
}

// solveProjected factors B, and solves for the columns of the model's projection.
func (r *regression) solveProjected(ctx context.Context) (solution, error) {
	p := r.projection
	r.inner = linalg.NewCholesky(r.n)
	factored := r.inner.Factor(ctx, 0, func(j int, panel []simd.Row) {
		copy(panel, p.outer[j])
		for l := range linalg.Width(r.n, j) {
			panel[j*lanes+l][l]++
		}
	})
	if !factored {
		return solution{}, ErrNotPositiveDefinite
	}

	whitened := r.inner.SolveAll(ctx, p.columns)
	if err := ctx.Err(); err != nil {
		return solution{}, err
	}
	alphas := make([][]float64, len(whitened))
	for c, column := range whitened {
		alphas[c] = r.factor.SolveUpper(ctx, column)
	}
	return solution{
		alphas: alphas,
		// By the matrix inversion lemma, (Q + D)⁻¹ = D⁻¹ - D^-½·AᵀB⁻¹A·D^-½.
		product: func(a, b int) float64 { return p.products[a][b] - floats.Dot(p.columns[a], whitened[b]) },
		penalty: p.logDet + p.trace + r.inner.LogDet(),
	}, nil
}

// InducingPoints returns the points in which a sparse model sums up its data. It is nil for an exact one.
func (r *regression) InducingPoints() [][]float64 {
	if !r.isSparse() {
		return nil
	}
	return r.points()
}
