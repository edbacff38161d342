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

// estimatesMean reports whether the mean function has coefficients that are still to be fitted.
func (r *regression) estimatesMean() bool { return len(r.outputs[0].leastSquares) > 0 }

// columns lists what is to be solved for: the residuals of each output, and then any terms to be fitted to them.
func (r *regression) columns() [][]float64 {
	if !r.estimatesMean() {
		return r.residualColumns()
	}
	// Least squares takes out the bulk first, so that the fit of the rest costs no digits.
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
	normalization := float64(r.data.n) * math.Log(2*math.Pi)
	r.logLikelihood = 0
	for j := range r.outputs {
		o := &r.outputs[j]
		o.alpha = solved.alphas[j]
		dataFit := solved.product(j, j)
		if r.estimatesMean() {
			dataFit -= r.fitTerms(j, solved)
		}
		o.logLikelihood = -(dataFit + solved.penalty + normalization) / 2
		r.logLikelihood += o.logLikelihood
	}
	r.setAlpha(r.outputs[0].alpha)
}

// fitTerms gives output j the coefficients of greatest likelihood, by generalized least squares (GPML, section 2.7).
// It returns how much of the data fit they explain. Being a maximum, they drop out of the likelihood's gradient.
func (r *regression) fitTerms(j int, solved solution) (explained float64) {
	o := &r.outputs[j]
	first := len(r.outputs) // the column of the first term
	withResiduals := make([]float64, len(o.leastSquares))
	for k := range withResiduals {
		withResiduals[k] = solved.product(first+k, j)
	}
	change := solveNormalEquations(func(a, b int) float64 { return solved.product(first+a, first+b) }, withResiduals)

	o.coefficients = floats.AddTo(make([]float64, len(change)), o.leastSquares, change)
	o.alpha = withoutTerms(o.alpha, solved.alphas[first:], change)
	return floats.Dot(change, withResiduals)
}
