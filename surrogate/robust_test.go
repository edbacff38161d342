package surrogate_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tune/tune/internal/testenv/slow"
	"github.com/tune/tune/surrogate"
)

func TestWildValuesDoNotBendARobustFit(t *testing.T) {
	slow.SkipIfShort(t)
	const n, wild = 150, 15
	for _, size := range []float64{1, 30, 1e9, 1e300} {
		for name, options := range map[string]surrogate.Options{
			"exact":  {},
			"linear": {Mean: surrogate.LinearMean()},
			"raw":    {Raw: true},
			"sparse": {Inducing: 30},
		} {
			x, y := wave(n, 2)
			clean := must(surrogate.Fit(t.Context(), x[wild:], y[wild:], options))
			var want []int
			for i := range wild {
				y[i] += size * (1 + float64(i)/wild) * float64(1-i%3/2*2)
				want = append(want, i)
			}
			options.Robust = true
			gp := must(surrogate.Fit(t.Context(), x, y, options))
			what := fmt.Sprint(name, ", wild by ", size)
			if !slices.Equal(gp.Outliers(), want) {
				t.Errorf("%s: the outliers are %v", what, gp.Outliers())
			}
			near(t, what+": the error", errorOn(gp, 2, trueWave), 0, 1.2*errorOn(clean, 2, trueWave))
			near(t, what+": the noise", math.Sqrt(gp.NoiseVariance()), 0.05, 0.015)
			means, stds := gp.LeaveOneOut()
			near(t, what+": an outlier's left-out prediction", means[0], trueWave(x[0]), 0.1)
			near(t, what+": its deviation", stds[0], 0.06, 0.03)
		}
	}
}

func TestARobustFitKeepsCleanDataAndItsPeaks(t *testing.T) {
	peak := func(x []float64) float64 { return math.Exp(-200 * math.Pow(x[0]-0.4, 2)) }
	x, noisy := wave(120, 1)
	var peaked []float64
	for _, point := range x {
		peaked = append(peaked, peak(point))
	}
	for _, y := range [][]float64{noisy, peaked} {
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Robust: true}))
		if gp.Outliers() != nil {
			t.Errorf("the outliers are %v", gp.Outliers())
		}
		plain := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{}))
		samePredictions(t, "beside a plain fit", gp, plain, x, 1e-3)
	}
}

func TestAWildValueDoesNotTakeAFeatureWithIt(t *testing.T) {
	slow.SkipIfShort(t)
	for name, f := range map[string]func(x []float64) float64{
		"peak":   func(x []float64) float64 { return 100 * math.Exp(-800*math.Pow(x[0]-0.5, 2)) },
		"growth": func(x []float64) float64 { return math.Exp(12*x[0]) / 1000 },
		"hinge":  func(x []float64) float64 { return 600 * max(0, x[0]-0.85) },
	} {
		for _, wild := range []float64{500, 1e4, 1e308} {
			x, y := wave(200, 1)
			for i := range y {
				y[i] = f(x[i])
			}
			y[0] = wild
			gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Robust: true}))
			if !slices.Equal(gp.Outliers(), []int{0}) {
				t.Errorf("%s with %v: the outliers are %v", name, wild, gp.Outliers())
			}
			near(t, fmt.Sprint(name, " with ", wild, ": the error"), errorOn(gp, 1, f), 0, 0.5)
		}
	}
}

func TestARobustModelJudgesWhatIsAdded(t *testing.T) {
	x, y := wave(100, 1)
	y[90] = -9999
	for _, inducing := range []int{0, 15} {
		gp := must(surrogate.Fit(t.Context(), x[:80], y[:80], surrogate.Options{Robust: true, Inducing: inducing}))
		grown := must(gp.Add(x[80:], y[80:], nil))
		if !slices.Equal(grown.Outliers(), []int{90}) || gp.Outliers() != nil {
			t.Errorf("the outliers were %v, and are %v", gp.Outliers(), grown.Outliers())
		}
		near(t, "the error", errorOn(grown, 1, trueWave), 0, 0.03)
	}
}

func TestAWildValueInOneOutputSetsItsRowAside(t *testing.T) {
	x, y := wave(80, 2)
	rows := threeOutputs(x, y)
	rows[7][1] = 0
	got := must(surrogate.FitOutputs(t.Context(), x, rows, surrogate.Options{Robust: true})).Outliers()
	if !slices.Contains(got, 7) || len(got) > 3 {
		t.Errorf("the outliers are %v", got)
	}
}
