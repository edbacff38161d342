package kernels_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/simd/simdtest"
	"github.com/tune/tune/internal/tile"
	k "github.com/tune/tune/kernels"
)

// atDistance returns k(0, r) and its derivative by r, for a kernel on one input whose values are all given.
func atDistance(kernel k.Kernel, r float64) (value, slope float64) {
	evaluator := kernel.(tile.Kernel).Evaluator(tile.Bind(1, k.Values(kernel.Hypers())))
	x, y := tile.Groups([][]float64{{0}})[0], tile.Groups([][]float64{{r}})[0]
	value = evaluator.Fill(x, y, simd.Strip)[0][0]
	weights := make([]simd.Row, simd.Strip)
	weights[0][0] = 1
	gradient := make(tile.Group, 1)
	evaluator.Backward(weights, gradient)
	return value, gradient[0][0]
}

func isClose(got, want, relative float64) bool {
	return math.Abs(got-want) <= relative*math.Abs(want)+1e-300
}

func logUniform(rng *rand.Rand, low, high float64) float64 {
	return math.Exp(math.Log(low) + rng.Float64()*(math.Log(high)-math.Log(low)))
}

func TestMaternMatchesScikitLearn(t *testing.T) {
	var cases []struct {
		Nu                float64
		Distances, Values []float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/matern.json")), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	simdtest.EachPath(t, func(t *testing.T) {
		for _, c := range cases {
			kernel := k.Matern(c.Nu, 1)
			for i, r := range c.Distances {
				if got, _ := atDistance(kernel, r); !isClose(got, c.Values[i], 1e-11) {
					t.Errorf("%v at %v is %v, want %v", kernel, r, got, c.Values[i])
				}
			}
		}
	})
}

func TestMaternMeetsItsClosedForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	neighbours := map[float64]float64{0.5: 0.5 + 1e-15, 1.5: 1.5 + 1e-15, 2.5: 2.5 + 1e-15, math.Inf(1): 9e15}
	for nu, beside := range neighbours {
		closed, general := k.Matern(nu, 1), k.Matern(beside, 1)
		for range 2000 {
			r := logUniform(rng, 1e-12, 30)
			value, slope := atDistance(general, r)
			wantValue, wantSlope := atDistance(closed, r)
			if !isClose(value, wantValue, 1e-10) || !isClose(slope, wantSlope, 1e-10) {
				t.Fatalf("%v at %v is %v with slope %v, want %v and %v", general, r, value, slope, wantValue, wantSlope)
			}
		}
	}
}

// The recurrences of the Bessel function tie the kernels of ν and ν + 1 together, also where scikit-learn overflows.
// As functions of t = √(2ν)·r, which a length of √(2ν) makes the distance, they are
//
//	k(ν+1) = k(ν) - t·k'(ν)/2ν   and   k'(ν+1) = -t·k(ν)/2ν.
func TestMaternKeepsTheRecurrences(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		nu := logUniform(rng, 1e-3, 1e7)
		lower, upper := k.Matern(nu, math.Sqrt(2*nu)), k.Matern(nu+1, math.Sqrt(2*nu+2))
		for range 10 {
			distance := logUniform(rng, 1e-8, 20) * math.Sqrt(2*nu+2)
			value, slope := atDistance(lower, distance)
			nextValue, nextSlope := atDistance(upper, distance)
			if !isClose(nextValue, value-distance*slope/(2*nu), 1e-10) ||
				!isClose(nextSlope, -distance*value/(2*nu), 1e-10) {
				t.Fatalf("ν=%v, t=%v: %v, %v and then %v, %v", nu, distance, value, slope, nextValue, nextSlope)
			}
		}
	}
}

func TestMaternFallsFromOneToZeroAtAnyNu(t *testing.T) {
	for _, nu := range []float64{5e-324, 1e-300, 1e-20, 0.01, 1, 170, 1e6, 9e15} {
		kernel := k.Matern(nu, 1)
		last, slope := atDistance(kernel, 0)
		if last != 1 || slope != 0 {
			t.Errorf("%v at 0 is %v with slope %v", kernel, last, slope)
		}
		for r := 1e-90; r < 1e200; r *= 1e7 {
			value, slope := atDistance(kernel, r)
			if !(0 <= value && value <= last+1e-13) || !(slope <= 0) || math.IsInf(slope, 0) {
				t.Errorf("%v at %v is %v with slope %v, after %v", kernel, r, value, slope, last)
			}
			last = value
		}
		if last != 0 {
			t.Errorf("%v ends at %v", kernel, last)
		}
	}
}

func TestMaternNeedsAPositiveNu(t *testing.T) {
	x := [][]float64{{0}}
	for _, nu := range []float64{0, -1, math.NaN(), math.Inf(-1)} {
		if _, err := k.Matrix(k.Matern(nu), x, x); err == nil {
			t.Errorf("ν=%v is taken", nu)
		}
	}
}

func BenchmarkMatrix(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, y := randomPoints(rng, 1000, 8), randomPoints(rng, 1000, 8)
	for _, nu := range []float64{2.5, 0.8, 3.7} {
		b.Run(fmt.Sprint("nu=", nu), func(b *testing.B) {
			for b.Loop() {
				must(k.Matrix(k.Matern(nu, 3), x, y)) // a new kernel, so that its table is paid for
			}
		})
	}
}
