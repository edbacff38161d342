package problems

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// The data of the regression: few rows, as the search for its optimum fits 90,000 models.
const (
	regressionInputs = 4
	trainingRows     = 20
	validationRows   = 20
	allRows          = trainingRows + validationRows
)

// A regression is a data set on which a model is really trained. The training rows come first.
type regression struct {
	x [allRows][regressionInputs]float64
	y [allRows]float64
}

func drawRegression() *regression {
	rng := rand.New(rand.NewPCG(5, 5))
	var r regression
	for i := range allRows {
		x := &r.x[i]
		for k := range x {
			x[k] = rng.Float64()
		}
		r.y[i] = math.Sin(5*x[0]) + 2*x[1]*x[2] + 0.1*rng.NormFloat64()
	}
	return &r
}

// validationError is the mean squared error of kernel ridge regression, by the weights of its inputs and its penalty.
func (r *regression) validationError(u []float64) float64 {
	gram := r.gram(u)
	training := gram.Slice(0, trainingRows, 0, trainingRows)
	validation := gram.Slice(trainingRows, allRows, 0, trainingRows)

	var coefficients, residuals mat.VecDense
	if err := coefficients.SolveVec(training, mat.NewVecDense(trainingRows, r.y[:trainingRows])); err != nil {
		return math.NaN()
	}
	residuals.MulVec(validation, &coefficients)
	residuals.SubVec(&residuals, mat.NewVecDense(validationRows, r.y[trainingRows:]))
	return mat.Dot(&residuals, &residuals) / validationRows
}

// gram is the RBF kernel between all rows and the training rows, with the penalty on its diagonal.
func (r *regression) gram(u []float64) *mat.Dense {
	var weights [regressionInputs]float64
	for k := range weights {
		weights[k] = math.Pow(10, 5*u[k]-3)
	}
	penalty := math.Pow(10, 7*u[regressionInputs]-6)

	gram := mat.NewDense(allRows, trainingRows, nil)
	gram.Apply(func(i, j int, _ float64) float64 {
		if i == j {
			return 1 + penalty
		}
		distance := 0.0
		for k, weight := range weights {
			distance += weight * square(r.x[i][k]-r.x[j][k])
		}
		return math.Exp(-distance)
	}, gram)
	return gram
}
