package kernels_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	k "github.com/tune/tune/kernels"
)

func column(n int, draw func(i int) float64) (x [][]float64, values []float64) {
	for i := range n {
		values = append(values, draw(i))
		x = append(x, []float64{values[i]})
	}
	return x, values
}

func TestOrdinaryInputsHaveTheirDeviationAlone(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func(i int) float64{
		"uniform":     func(int) float64 { return rng.Float64() },
		"normal":      func(int) float64 { return 1e6 + rng.NormFloat64() },
		"exponential": func(int) float64 { return 1e-9 * rng.ExpFloat64() },
		"levels":      func(i int) float64 { return float64(i % 3) },
		"rare flag":   func(i int) float64 { return float64(1 - min(i%25, 1)) },
		"grid":        func(i int) float64 { return float64(i) },
	} {
		for _, n := range []int{50, 300, 5000} {
			x, values := column(n, draw)
			scale := k.ScaleOf(x, 1)
			if want := stat.PopStdDev(values, nil); !isClose(scale.Spreads[0], want, 1e-9) || scale.Others != nil {
				t.Errorf("%s, n=%d: the scale is %v, and the deviation %v", name, n, scale, want)
			}
		}
	}
}

func TestFarPointsDoNotSetTheSpread(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{8, 50, 100_000} {
		for _, far := range []float64{1e6, -1e30, math.MaxFloat64} {
			x, values := column(n, func(int) float64 { return 12 * rng.Float64() })
			x[0][0] = far
			if got, want := k.ScaleOf(x, 1).Spreads[0], stat.PopStdDev(values[1:], nil); !isClose(got, want, 0.1) {
				t.Errorf("n=%d, with a point at %v: the spread is %v, want %v", n, far, got, want)
			}
		}
	}
}

func BenchmarkScaleOf(b *testing.B) {
	x := randomPoints(rand.New(rand.NewPCG(1, 2)), 1_000_000, 8)
	x[5][3] = 1e9
	b.ReportAllocs()
	for b.Loop() {
		k.ScaleOf(x, 1)
	}
}
