package learners

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// trainingRandom gives each training the same random numbers.
func trainingRandom() *rand.Rand {
	return rand.New(rand.NewPCG(1, 1))
}

func shuffle(indices []int, rng *rand.Rand) {
	rng.Shuffle(len(indices), func(i, j int) { indices[i], indices[j] = indices[j], indices[i] })
}

// share counts a fraction of some things, and at least one.
func share(fraction float64, total int) int {
	return max(1, int(math.Round(fraction*float64(total))))
}

func vector(length int, draw func() float64) []float64 {
	v := make([]float64, length)
	for i := range v {
		v[i] = draw()
	}
	return v
}

// solveRidge solves (gram + penalty I) w = b by Cholesky's method, in place in the lower triangle of gram.
// The solution is NaN unless the matrix is positive definite. At these sizes, LAPACK's blocking only costs time.
func solveRidge(gram [][]float64, penalty float64, b []float64) []float64 {
	w := make([]float64, len(b))
	for i, row := range gram {
		for j := range i {
			row[j] = (row[j] - floats.Dot(row[:j], gram[j][:j])) / gram[j][j]
		}
		row[i] = math.Sqrt(row[i] + penalty - floats.Dot(row[:i], row[:i]))
		w[i] = (b[i] - floats.Dot(row[:i], w[:i])) / row[i]
	}
	for i := len(w) - 1; i >= 0; i-- {
		w[i] /= gram[i][i]
		floats.AddScaled(w[:i], -w[i], gram[i][:i])
	}
	return w
}

func squaredDistance(a, b []float64) float64 {
	sum := 0.0
	for k := range a {
		sum += square(a[k] - b[k])
	}
	return sum
}

func manhattanDistance(a, b []float64) float64 {
	sum := 0.0
	for k := range a {
		sum += math.Abs(a[k] - b[k])
	}
	return sum
}

func square(x float64) float64 {
	return x * x
}

func sign(x float64) float64 {
	return math.Copysign(1, x)
}
