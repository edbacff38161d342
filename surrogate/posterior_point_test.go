package surrogate_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// aloneAsAmongMany compares Predict with PredictTo.
func aloneAsAmongMany(t *testing.T, what string, gp *surrogate.GP, queries [][]float64) {
	t.Helper()
	means, stds := predictions(gp, queries)
	for i, query := range queries {
		mean, std := gp.Predict(query)
		allNear(t, what, []float64{mean, std * std}, []float64{means[i], stds[i] * stds[i]}, 1e-10)
	}
}

func TestALonePredictionAgreesForEveryKernelAndSize(t *testing.T) {
	queries, _ := wave(5, 3)
	all := append(threeInputKernels(), k.Matern(0.8), k.Categorical(), k.Unordered(k.Matern52(), 1))
	simdtest.EachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 8, 23, 24, 25, 41, 100} { // about the ends of strips and groups
			x, y := wave(n, 3)
			for _, kernel := range all {
				gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(0.01)}))
				aloneAsAmongMany(t, fmt.Sprint(kernel, ", n=", n), gp, append(queries, x[n-1]))
			}
		}
	})
}

func TestALonePredictionAgreesForEveryKindOfModel(t *testing.T) {
	x, y := wave(130, 3)
	y[7] += 10
	table := make([][]float64, len(y))
	for i := range table {
		table[i] = []float64{x[i][0], 100 * y[i]}
	}
	simdtest.EachPath(t, func(t *testing.T) {
		for name, options := range map[string]surrogate.Options{
			"raw":         {Raw: true},
			"sparse":      {Inducing: 29},
			"robust":      {Robust: true},
			"linear mean": {Mean: surrogate.LinearMean(), Inducing: 48},
			"own mean":    {Mean: surrogate.MeanFunc("wave", trueWave)},
		} {
			gp := must(surrogate.New(x[:100], y[:100], options))
			aloneAsAmongMany(t, name+", after Add", must(gp.Add(x[100:], y[100:], nil)), x[90:110])
			aloneAsAmongMany(t, name, gp, x[90:110])
			aloneAsAmongMany(t, name+", an output", must(surrogate.NewOutputs(x, table, options)).Output(1), x[:20])
		}
	})
}

func TestALonePredictionAtTheEdges(t *testing.T) {
	x, y := wave(30, 3)
	gp := must(surrogate.New(x, y, surrogate.Options{Noise: surrogate.FixedNoise(0)}))
	if mean, std := gp.Predict([]float64{0, math.NaN(), 0}); !math.IsNaN(mean) || !math.IsNaN(std) {
		t.Errorf("at a NaN, the prediction is %v ± %v", mean, std)
	}
	for i, point := range x { // where rounding leaves some variances negative
		mean, std := gp.Predict(point)
		near(t, "the mean at an exact observation", mean, y[i], 1e-9)
		near(t, "its deviation", std, 0, 1e-6)
	}
}

func TestALonePredictionAllocatesNothing(t *testing.T) {
	x, y := wave(100, 3)
	for _, inducing := range []int{0, 30} {
		gp := must(surrogate.New(x, y, surrogate.Options{Inducing: inducing, Mean: surrogate.LinearMean()}))
		if count := testing.AllocsPerRun(10, func() { gp.Predict(x[0]) }); count != 0 {
			t.Errorf("with %d inducing points, there are %v allocations", inducing, count)
		}
	}
}
