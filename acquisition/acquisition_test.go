package acquisition_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/surrogate"
)

// The oracle integrates φ(z-u)·uᵖ over u > 0 with φ(z) taken out, which nothing can underflow.
func TestLogarithmsAreRightFarIntoTheTail(t *testing.T) {
	const std, best = 2, 1
	for _, z := range []float64{3, 0, -1, -5, -7.99, -8.01, -12, -38, -40, -1e3, -1e6} {
		for power, f := range []acquisition.Function{acquisition.PI{}, acquisition.EI{}} {
			integrand := func(u float64) float64 { return math.Pow(u, float64(power)) * math.Exp(z*u-u*u/2) }
			end := min(15, 50/math.Abs(z)) // the integrand is negligible beyond
			integral := quad.Fixed(integrand, 0, end, 300, nil, 0)
			want := math.Log(integral/math.Sqrt(2*math.Pi)) - z*z/2 + float64(power)*math.Log(std)
			if got := f.Score(best-std*z, std, best); !scalar.EqualWithinAbsOrRel(got, want, 1e-11, 1e-13) {
				t.Errorf("%T at z=%v is %v, want %v", f, z, got, want)
			}
		}
	}
}

func TestSlopesMatchFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, f := range []acquisition.Function{acquisition.EI{}, acquisition.PI{Margin: 0.1}, acquisition.UCB{}} {
		for range 500 {
			mean := 5 * rng.NormFloat64()
			std := math.Exp(rng.NormFloat64())
			_, byMean, byStd := acquisition.Slopes(f, mean, std, 0)
			_, wantMean, wantStd := acquisition.Slopes(acquisition.Func(f.Score), mean, std, 0)
			if !floats.EqualApprox([]float64{byMean, byStd}, []float64{wantMean, wantStd}, 1e-5) {
				t.Fatalf("%T(%v, %v): slopes %v %v, want %v %v", f, mean, std, byMean, byStd, wantMean, wantStd)
			}
		}
		sure := f.Score(-1, 0, 0)
		hopeless := f.Score(1, 0, 0)
		if !(sure > hopeless) || math.IsInf(hopeless, 0) {
			t.Errorf("%T without uncertainty scores %v and %v", f, sure, hopeless)
		}
	}
}

func TestMaximizeBeatsAFineGridInAnyUnits(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	box := acquisition.Box{Lower: []float64{0, 5e-4}, Upper: []float64{1e3, 15e-4}}
	var x, grid [][]float64
	var y []float64
	for range 15 {
		a, b := rng.Float64(), rng.Float64()
		x = append(x, []float64{1e3 * a, 5e-4 + 1e-3*b})
		y = append(y, math.Sin(7*a)*math.Cos(4*b))
	}
	for i := range 200 * 200 {
		grid = append(grid, []float64{1e3 * float64(i/200) / 199, 5e-4 + 1e-3*float64(i%200)/199})
	}
	gp, err := surrogate.Fit(t.Context(), x, y, surrogate.Options{})
	if err != nil {
		t.Fatal(err)
	}
	own := acquisition.Func(func(mean, std, _ float64) float64 { return std*std - mean })
	all := []acquisition.Function{acquisition.EI{}, acquisition.PI{Margin: 0.05}, acquisition.UCB{Kappa: 3}, own}
	for _, f := range all {
		surface := acquisition.Over(gp, f, floats.Min(y))
		peak, err := acquisition.Maximize(t.Context(), surface, box, acquisition.Options{})
		best := acquisition.Rank(surface, grid)[0]
		if err != nil || peak.Score < best.Score-1e-7 {
			t.Errorf("%T: found %v (%v), and the grid has %v", f, peak, err, best)
		}

		score := []float64{0}
		gradient := [][]float64{{0, 0}}
		surface(score, gradient, [][]float64{{400, 1e-3}})
		want := fd.Derivative(func(a float64) float64 {
			surface(score, nil, [][]float64{{a, 1e-3}})
			return score[0]
		}, 400, &fd.Settings{Formula: fd.Central, Step: 1e-2})
		if !scalar.EqualWithinRel(gradient[0][0], want, 1e-4) {
			t.Errorf("%T: gradient %v, want %v", f, gradient[0][0], want)
		}
	}
	for _, bad := range []acquisition.Box{{}, {Lower: []float64{1, 1}, Upper: []float64{0, 2}}} {
		_, err := acquisition.Maximize(t.Context(), acquisition.Over(gp, own, 0), bad, acquisition.Options{})
		if err == nil {
			t.Errorf("accepted the box %v", bad)
		}
	}
}

func TestANegativeEffortIsAnError(t *testing.T) {
	flat := func([]float64, [][]float64, [][]float64) {}
	box := acquisition.Box{Lower: []float64{0}, Upper: []float64{1}}
	for _, options := range []acquisition.Options{{Samples: -1}, {Starts: -1}, {Steps: -1}} {
		if _, err := acquisition.Maximize(t.Context(), flat, box, options); err == nil {
			t.Errorf("accepted %+v", options)
		}
	}
}

func ExampleMaximize() {
	ctx := context.Background()
	x := [][]float64{{0}, {1}, {2}, {4}, {5}, {6}}
	y := []float64{9, 4, 1, 1, 4, 9}
	gp, err := surrogate.Fit(ctx, x, y, surrogate.Options{})
	if err != nil {
		panic(err)
	}
	surface := acquisition.Over(gp, acquisition.EI{}, 1)
	box := acquisition.Box{Lower: []float64{0}, Upper: []float64{6}}
	next, err := acquisition.Maximize(ctx, surface, box, acquisition.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("try %.2f\n", next.X)
	// Output: try [3.00]
}
