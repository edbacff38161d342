package surrogate

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A solution is what inference, exact or sparse, makes of some columns of values at the training points.
// Σ is the covariance that it gives the observations.
type solution struct {
	alphas  [][]float64            // for each column, the weights of the posterior mean
	product func(a, b int) float64 // cᵀΣ⁻¹d, for the columns c and d of these indexes
	penalty float64                // ln det Σ and, in a sparse model, what the inducing points leave unexplained
}

// condition factors the covariance, and solves for each output's α and likelihood.
func (r *regression) condition(ctx context.Context) error {
	solve := r.solveExactly
	if r.isSparse() {
		solve = r.solveSparsely
	}
	solved, err := solve(ctx, r.columns())
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	r.adopt(solved)
	return nil
}

// columns lists what is to be solved for: what least squares leaves of each output, and then the mean function's terms.
func (r *regression) columns() [][]float64 {
	terms := r.mean.terms(r.data.n, r.data.coordinate)
	columns := make([][]float64, len(r.outputs))
	for j, o := range r.outputs {
		columns[j] = withoutTerms(o.y, terms, o.leastSquares)
	}
	return append(columns, terms...)
}

// residualColumns has what the mean function leaves of each output.
func (r *regression) residualColumns() [][]float64 {
	terms := r.mean.terms(r.data.n, r.data.coordinate)
	columns := make([][]float64, len(r.outputs))
	for j, o := range r.outputs {
		columns[j] = withoutTerms(o.y, terms, o.coefficients)
	}
	return columns
}

// adopt takes the solution for the model's columns, and computes the log marginal likelihood (GPML, equation 2.30).
func (r *regression) adopt(solved solution) {
	dataFits := make([]float64, len(r.outputs))
	for j := range r.outputs {
		r.outputs[j].alpha = solved.alphas[j]
		dataFits[j] = solved.product(j, j)
	}
	if r.mean.termCount() > 0 {
		floats.Add(dataFits, r.inferCoefficients(solved))
	}

	normalization := float64(r.data.n) * math.Log(2*math.Pi)
	r.logLikelihood = 0
	for j, dataFit := range dataFits {
		r.outputs[j].logLikelihood = -(dataFit + solved.penalty + normalization) / 2
		r.logLikelihood += r.outputs[j].logLikelihood
	}
	r.setAlpha(r.outputs[0].alpha)
}

// alphas lists the α of each output.
func (r *regression) alphas() [][]float64 {
	alphas := make([][]float64, len(r.outputs))
	for j := range alphas {
		alphas[j] = r.outputs[j].alpha
	}
	return alphas
}

// In the likelihood's gradient, each trendComponent counts as a further column, once for every output.

// gradientAlphas lists the α of each output, and then of each trendComponent.
func (r *regression) gradientAlphas() [][]float64 {
	alphas := r.alphas()
	for _, c := range r.trend.components {
		alphas = append(alphas, floats.ScaleTo(make([]float64, r.n), math.Sqrt(float64(len(r.outputs))), c.alpha))
	}
	return alphas
}

// gradientColumns lists the columns that gradientAlphas are the solutions for.
func (r *regression) gradientColumns() [][]float64 {
	columns := r.residualColumns()
	terms := r.mean.terms(r.data.n, r.data.coordinate)
	for _, c := range r.trend.components {
		column := withoutTerms(make([]float64, r.data.n), terms, c.coefficients)
		floats.Scale(math.Sqrt(float64(len(r.outputs))), column)
		columns = append(columns, column)
	}
	return columns
}
