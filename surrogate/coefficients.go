package surrogate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/linalg"
	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
	"github.com/tune/tune/internal/xmath"
)

// The coefficients of a mean function's terms H have a vague normal prior about their values by least squares, and are
// integrated out (GPML, section 2.7). Their posterior has the precision G = HᵀK⁻¹H + I/τ², for a prior deviation τ.

// coefficientDeviation is τ, in deviations of the targets.
const coefficientDeviation = 100

// A trendComponent is a principal component of the coefficients' posterior, at the length of its deviation. Its value
// at a point is how much the posterior mean would move with the coefficients: by the terms, less what the data then
// takes back. The squares of those values add to the variance of a prediction (GPML, equation 2.41).
type trendComponent struct {
	coefficients []float64
	alpha        []float64
	alphaRows    []simd.Row
}

// A trendCovariance is that of a mean function's coefficients. It has a component for each of them.
type trendCovariance struct {
	mean       meanFunction
	components []trendComponent
}

// inferCoefficients gives each output its coefficients, by generalized least squares, and finds their covariance.
// The solution's columns are the outputs' and then the terms'. It returns what each output's -2·ln p(y) changes by.
func (r *regression) inferCoefficients(solved solution) (changes []float64) {
	first := len(r.outputs) // the column of the first term
	tau := r.mean.priorDeviation
	product := func(a, b int) float64 { return solved.product(first+a, first+b) }
	directions, logDet := principalDeviations(r.mean.termCount(), product, 1/(tau*tau))

	r.trend = trendCovariance{mean: r.mean}
	for _, direction := range directions {
		alpha := withoutTerms(make([]float64, r.n), solved.alphas[first:], direction)
		c := trendComponent{coefficients: direction, alpha: alpha, alphaRows: linalg.RowsOf(alpha)}
		r.trend.components = append(r.trend.components, c)
	}
	for j := range r.outputs {
		o := &r.outputs[j]
		withResiduals := make([]float64, len(directions))
		for t := range withResiduals {
			withResiduals[t] = solved.product(first+t, j)
		}
		step := timesCovariance(directions, withResiduals)
		o.coefficients = floats.AddTo(make([]float64, len(step)), o.leastSquares, step)
		o.alpha = withoutTerms(o.alpha, solved.alphas[first:], step)
		changes = append(changes, logDet+2*float64(len(step))*math.Log(tau)-floats.Dot(step, withResiduals))
	}
	return changes
}

// fill leaves each component's value at the points in the worker, whose panel holds their k*.
func (c *trendCovariance) fill(w *worker, points tile.Group) {
	w.trend = slices.Grow(w.trend[:0], len(c.components))[:len(c.components)]
	for t, component := range c.components {
		for l := range lanes {
			w.trend[t][l] = c.mean.sum(component.coefficients, func(k int) float64 { return points[k][l] })
		}
		simd.Combine(&w.trend[t], component.alpha, w.panel[:len(component.alpha)])
	}
}

// addVariances follows fill, and adds what the trend adds to the variances.
func (c *trendCovariance) addVariances(w *worker, variances *simd.Row) {
	for t := range c.components {
		for l, v := range &w.trend[t] {
			variances[l] += v * v
		}
	}
}

// addGradients follows fill, and differentiates half that variance by the points. What comes through the terms is added
// to the gradient, and the weights of ∂k* to the worker's panel.
func (c *trendCovariance) addGradients(w *worker, gradient tile.Group) {
	for t, component := range c.components {
		values := w.trend[t][:]
		for i, alpha := range component.alpha {
			floats.AddScaled(w.panel[i][:], alpha, values)
		}
		for k, coefficient := range component.coefficients[1:] {
			floats.AddScaled(gradient[k][:], coefficient/c.mean.spreads[k], values)
		}
	}
}

// leastSquares returns the coefficients with which the columns come closest to y.
// Columns that are constant or copies of others do no harm.
func leastSquares(columns [][]float64, y []float64) []float64 {
	if len(columns) == 0 {
		return nil
	}
	withY := make([]float64, len(columns))
	for t, column := range columns {
		withY[t] = floats.Dot(column, y)
	}
	const ridgePerPoint = 1e-12 // above the rounding of the products of standardized columns
	product := func(a, b int) float64 { return floats.Dot(columns[a], columns[b]) }
	directions, _ := principalDeviations(len(columns), product, ridgePerPoint*float64(len(y)))
	return timesCovariance(directions, withY)
}

// principalDeviations takes a precision, as a positive semidefinite matrix plus a ridge. It returns the log determinant
// and vectors whose outer products add up to its inverse. They are NaN if the matrix is not finite.
func principalDeviations(size int, entry func(a, b int) float64, ridge float64) (vectors [][]float64, logDet float64) {
	matrix := mat.NewSymDense(size, nil)
	for a := range size {
		for b := a; b < size; b++ {
			matrix.SetSym(a, b, entry(a, b))
		}
	}
	var eigen mat.EigenSym
	if !xmath.IsFinite(mat.Sum(matrix)) || !eigen.Factorize(matrix, true) {
		return slices.Repeat([][]float64{slices.Repeat([]float64{math.NaN()}, size)}, size), math.NaN()
	}
	var columns mat.Dense
	eigen.VectorsTo(&columns)
	for t, value := range eigen.RawValues() {
		precision := max(value, 0) + ridge
		vector := mat.Col(nil, t, &columns)
		floats.Scale(1/math.Sqrt(precision), vector)
		vectors = append(vectors, vector)
		logDet += math.Log(precision)
	}
	return vectors, logDet
}

// timesCovariance multiplies v by the sum of the directions' outer products.
func timesCovariance(directions [][]float64, v []float64) []float64 {
	product := make([]float64, len(v))
	for _, direction := range directions {
		floats.AddScaled(product, floats.Dot(direction, v), direction)
	}
	return product
}

// withoutTerms returns y minus each column times its coefficient. Without coefficients, that is y itself.
func withoutTerms(y []float64, columns [][]float64, coefficients []float64) []float64 {
	if len(coefficients) == 0 {
		return y
	}
	rest := slices.Clone(y)
	for t, coefficient := range coefficients {
		floats.AddScaled(rest, -coefficient, columns[t])
	}
	return rest
}
