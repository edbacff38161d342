package surrogate_test

import (
	"fmt"
	"math"
	"testing"

	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func TestALinearMeanFindsATrendInAnyUnits(t *testing.T) {
	const start = 1.7e9 // a timestamp
	var x [][]float64
	var y []float64
	for i := range 120 {
		elapsed := 60 * float64(i)
		x = append(x, []float64{start + elapsed, 4, 2 * elapsed}) // with a constant input, and a copy
		y = append(y, 5e6+0.5*elapsed+20*math.Sin(float64(i)))
	}
	for _, raw := range []bool{false, true} {
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Mean: surrogate.LinearMean(), Raw: raw}))
		far := []float64{start + 1e5, 4, 2e5}
		mean, _ := gp.Predict(far)
		near(t, "the far prediction", mean, 5e6+0.5e5, 500)
		intercept, slopes := gp.Trend()
		near(t, "the trend there", intercept+slopes[0]*far[0]+slopes[1]*far[1]+slopes[2]*far[2], mean, 1e-3)
		near(t, "the slope of the constant input", slopes[1], 0, 1e-7) // 5e6 is itself rounded to 1e-9
	}
}

func TestAConstantMeanCountsAClusterOnce(t *testing.T) {
	x := [][]float64{{0}, {0}, {0}, {0}, {0}, {0}, {100}}
	y := []float64{10, 10, 10, 10, 10, 10, 20}
	options := surrogate.Options{Kernel: k.RBF(1), Noise: surrogate.FixedNoise(1e-6), Mean: surrogate.ConstantMean()}
	mean, _ := must(surrogate.New(x, y, options)).Predict([]float64{50})
	near(t, "the prediction between them", mean, 15, 1e-3)
}

func TestAnOwnMeanIsWhatIsPredictedFarFromTheData(t *testing.T) {
	law := func(x []float64) float64 { return 1000 * math.Exp(x[0]) }
	x, y := wave(40, 1)
	for i := range y {
		y[i] += 3 + law(x[i])
	}
	kernel := k.Product(k.Constant(1), k.Fixed(k.RBF(0.3), "length"))
	options := surrogate.Options{Mean: surrogate.MeanFunc("law", law), Kernel: kernel}
	gp := must(surrogate.Fit(t.Context(), x, y, options))
	truth := func(x []float64) float64 { return 3 + law(x) + trueWave(x) }
	near(t, "the error near the data", errorOn(gp, 1, truth), 0, 0.05)
	mean, _ := gp.Predict([]float64{-9})
	near(t, "the far prediction", mean, law([]float64{-9}), 1e-9)
	leftOut, _ := gp.LeaveOneOut()
	allNear(t, "the left-out predictions", leftOut, y, 1e-3)
}

func TestAMeanThatFitsExactlyLeavesTheModelUncertain(t *testing.T) {
	x := [][]float64{{1, 5}, {2, 3}}
	gp := must(surrogate.Fit(t.Context(), x, []float64{3, 7}, surrogate.Options{Mean: surrogate.LinearMean()}))
	if _, std := gp.Predict([]float64{2, 5}); !(std > 10) {
		t.Errorf("two points have made it sure of a plane, to %v", std)
	}
}

func TestALinearMeanIsLeftOutAndAddedToLikeTheRest(t *testing.T) {
	x, y := wave(30, 2)
	options := surrogate.Options{Kernel: k.RBF(0.3), Noise: surrogate.FixedNoise(0.02), Mean: surrogate.LinearMean()}
	gp := must(surrogate.New(x[:29], y[:29], options))
	means, stds := must(gp.Add(x[29:], y[29:], nil)).LeaveOneOut()
	mean, std := gp.Predict(x[29])
	near(t, "the left-out mean", means[29], mean, 1e-9)
	near(t, "the left-out deviation", stds[29], math.Sqrt(std*std+0.02), 1e-9)
}

// What rounding leaves of targets that the trend explains must not be taken for the size of the signal.
func TestARawModelWhoseTrendFitsExactlyIsLikeAStandardizedOne(t *testing.T) {
	queries := [][]float64{{0.4, 0.1}, {3, -2}}
	for _, n := range []int{1, 3, 60} {
		x, _ := wave(n, 2)
		var y []float64
		for _, point := range x {
			y = append(y, 500+30*point[0])
		}
		for _, inducing := range []int{0, 10} {
			what := fmt.Sprintf("%d points, %d inducing", n, inducing)
			options := surrogate.Options{Mean: surrogate.LinearMean(), Inducing: inducing}
			standardized := must(surrogate.Fit(t.Context(), x, y, options))
			options.Raw = true
			raw := must(surrogate.Fit(t.Context(), x, y, options))
			samePredictions(t, what, raw, standardized, queries, 1e-6)

			_, stds := raw.LeaveOneOut()
			_, want := standardized.LeaveOneOut()
			allNear(t, what+": the left-out deviations", stds, want, 1e-6)
		}
	}
}
