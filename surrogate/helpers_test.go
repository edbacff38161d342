package surrogate_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/surrogate"
)

// wave samples a smooth function on the unit cube, with noise of deviation 0.05.
func wave(n, dim int) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(uint64(n), uint64(dim)))
	for range n {
		point := make([]float64, dim)
		for i := range point {
			point[i] = rng.Float64()
		}
		x = append(x, point)
		y = append(y, trueWave(point)+0.05*rng.NormFloat64())
	}
	return x, y
}

func trueWave(x []float64) float64 {
	sum := 0.0
	for i, v := range x {
		sum += math.Sin(5*v) / float64(1+i)
	}
	return sum
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// allNear compares by the absolute or the relative difference, whichever is less.
func allNear(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: %v, want %v", what, got, want)
	}
}

func column(rows [][]float64, j int) (values []float64) {
	for _, row := range rows {
		values = append(values, row[j])
	}
	return values
}

func predictions(gp *surrogate.GP, x [][]float64) (means, stds []float64) {
	means = make([]float64, len(x))
	stds = make([]float64, len(x))
	gp.PredictTo(means, stds, x)
	return means, stds
}

func samePredictions(t *testing.T, what string, got, want *surrogate.GP, x [][]float64, tolerance float64) {
	t.Helper()
	means, stds := predictions(got, x)
	wantMeans, wantStds := predictions(want, x)
	allNear(t, what+": the means", means, wantMeans, tolerance)
	allNear(t, what+": the deviations", stds, wantStds, tolerance)
}

// errorOn is the root mean square of a model's error on the unit cube.
func errorOn(gp *surrogate.GP, dim int, truth func([]float64) float64) float64 {
	x, _ := wave(500, dim)
	means, _ := predictions(gp, x)
	squares := 0.0
	for i, point := range x {
		squares += math.Pow(means[i]-truth(point), 2)
	}
	return math.Sqrt(squares / float64(len(x)))
}
