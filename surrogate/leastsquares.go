package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// leastSquares returns the coefficients with which the columns come closest to y. It is nil if there are none.
func leastSquares(columns [][]float64, y []float64) []float64 {
	if len(columns) == 0 {
		return nil
	}
	withY := make([]float64, len(columns))
	for k, column := range columns {
		withY[k] = floats.Dot(column, y)
	}
	return solveNormalEquations(func(a, b int) float64 { return floats.Dot(columns[a], columns[b]) }, withY)
}

// solveNormalEquations returns the shortest c with G·c = rhs, for a symmetric G. So columns that are
// constant or copies of others do no harm.
func solveNormalEquations(entry func(a, b int) float64, rhs []float64) []float64 {
	const leastSingularShare = 1e-12 // of the largest singular value; the smaller ones are rounding

	size := len(rhs)
	g := mat.NewSymDense(size, nil)
	for a := range size {
		for b := a; b < size; b++ {
			g.SetSym(a, b, entry(a, b))
		}
	}
	var svd mat.SVD
	if !isFinite(mat.Sum(g)) || !svd.Factorize(g, mat.SVDThin) {
		return slices.Repeat([]float64{math.NaN()}, size) // which a fit takes for a failure
	}
	coefficients := mat.NewVecDense(size, nil)
	if rank := svd.Rank(leastSingularShare); rank > 0 {
		svd.SolveVecTo(coefficients, mat.NewVecDense(size, rhs), rank)
	}
	return coefficients.RawVector().Data
}

// withoutTerms returns y minus each column times its coefficient. Without coefficients, that is y itself.
func withoutTerms(y []float64, columns [][]float64, coefficients []float64) []float64 {
	if len(coefficients) == 0 {
		return y
	}
	rest := slices.Clone(y)
	for k, coefficient := range coefficients {
		floats.AddScaled(rest, -coefficient, columns[k])
	}
	return rest
}
