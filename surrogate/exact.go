package surrogate

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
)

// solveExactly factors K, and solves for the columns (GPML, algorithm 2.1).
func (r *regression) solveExactly(ctx context.Context, columns [][]float64) (solution, error) {
	jitter, err := withJitter(r.leastJitter, func(jitter float64) bool { return r.factorWith(ctx, jitter) })
	if err != nil {
		return solution{}, err
	}
	r.jitter = jitter
	return r.solveFactored(ctx, columns), nil
}

// factorWith factors K with the given jitter, and reports whether it was positive definite.
func (r *regression) factorWith(ctx context.Context, jitter float64) bool {
	return r.factor.Factor(ctx, r.entryCost(), func(j int, panel []simd.Row) {
		r.fillPanel(j, panel, jitter)
		for l := range linalg.Width(r.n, j) {
			i := j*lanes + l
			panel[i][l] += r.noiseAt(i)
		}
	})
}

// solveFactored follows factorWith.
func (r *regression) solveFactored(ctx context.Context, columns [][]float64) solution {
	alphas := r.factor.SolveAll(ctx, columns)
	return solution{
		alphas:  alphas,
		product: func(a, b int) float64 { return floats.Dot(columns[a], alphas[b]) },
		penalty: r.factor.LogDet(),
	}
}

// exactGradient is ½·tr((ααᵀ - K⁻¹)·∂K), summed over the outputs (GPML, equation 5.9).
func (r *regression) exactGradient(ctx context.Context, inverse *linalg.Inverse) []float64 {
	inverse.Invert(ctx, r.factor)

	// The weights are those of the average output, so that K⁻¹ is taken once.
	count := float64(len(r.outputs))
	alphas := r.gradientAlphas()
	panels := panelsOf(alphas, 1)
	minusShares := panelsOf(alphas, -1/count)
	gradient := r.gradient(ctx, func(dst []simd.Row, i, j int) {
		subtractProduct(dst, minusShares[i], panels[j])
		inverse.SubtractTile(dst, i, j)
	})
	if ctx.Err() != nil {
		return nil
	}

	// By the logarithm of the noise variance, ∂K is that variance times the identity.
	trace := 0.0
	for i, precision := range inverse.Diagonal() {
		squares := 0.0
		for _, alpha := range alphas {
			squares += alpha[i] * alpha[i]
		}
		trace += squares/count - precision
	}
	gradient = append(gradient, trace*r.noise.Values[0]/2)
	floats.Scale(count, gradient)
	return gradient
}
