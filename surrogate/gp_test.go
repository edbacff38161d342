package surrogate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func TestAddAndLeaveOneOutMatchAFreshModel(t *testing.T) {
	x, y := wave(60, 2)
	own := slices.Repeat([]float64{0.01, 0.03}, 30)
	model := func(n int) *surrogate.GP {
		noise := surrogate.FixedNoise(0.02).Plus(own[:n])
		return must(surrogate.New(x[:n], y[:n], surrogate.Options{Kernel: k.RBF(0.4), Noise: noise, Raw: true}))
	}
	whole := model(60)
	for _, n := range []int{1, 24, 31, 59} {
		part := model(n)
		grown := must(part.Add(x[n:], y[n:], own[n:]))
		near(t, "the likelihood after Add", grown.LogMarginalLikelihood(), whole.LogMarginalLikelihood(), 1e-10)
		if !mat.EqualApprox(grown.Covariance(x), whole.Covariance(x), 1e-12) {
			t.Errorf("adding to %d points gives another posterior", n)
		}
		if !mat.Equal(part.Covariance(x), model(n).Covariance(x)) {
			t.Errorf("adding to %d points changes the first model", n)
		}
	}
	means, stds := whole.LeaveOneOut()
	mean, std := model(59).Predict(x[59])
	near(t, "the left-out mean", means[59], mean, 1e-10)
	near(t, "the left-out deviation", stds[59], math.Sqrt(std*std+0.05), 1e-10)
}

func TestSamplesHaveTheModelsMoments(t *testing.T) {
	x, y := wave(12, 1)
	grid, _ := wave(30, 1)
	kernel := k.RBF(0.3)
	rng := rand.New(rand.NewPCG(1, 1))
	gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(0.3)}))
	check := func(samples [][]float64, want mat.Matrix, mean float64) {
		var got mat.SymDense
		table := mat.NewDense(len(samples), len(grid), slices.Concat(samples...))
		stat.CovarianceMatrix(&got, table, nil)
		if !mat.EqualApprox(&got, want, 0.05*mat.Max(want)) {
			t.Error("the samples have another covariance")
		}
		near(t, "the samples' mean", stat.Mean(mat.Col(nil, 0, table), nil), mean, 0.03)
	}
	mean, _ := gp.Predict(grid[0])
	check(must(gp.Sample(grid, 10_000, rng)), gp.Covariance(grid), mean)
	check(must(surrogate.SamplePrior(kernel, grid, 10_000, rng)), must(k.Matrix(kernel, grid, grid)), 0)
}

func TestDefaultsSuitAnyUnits(t *testing.T) {
	for _, units := range []struct{ xScale, xShift, yScale, yShift float64 }{
		{xScale: 1, yScale: 1},
		{xScale: 1e-9, yScale: 1e12},
		{xScale: 1e5, xShift: 1.7e9, yScale: 1e-3, yShift: 1e3},
		{xScale: 1, yScale: 1e300},
		{xScale: 1, yScale: 1e-300},
	} {
		convertX := func(p []float64) []float64 { return []float64{units.xShift + units.xScale*p[0], p[1]} }
		convertY := func(v float64) float64 { return units.yShift + units.yScale*v }
		x, y := wave(80, 2)
		for i := range x {
			x[i] = convertX(x[i])
			y[i] = convertY(y[i])
		}
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{}))

		const count = 300
		queries, observed := wave(count, 2)
		var squaredErrors, covered float64
		for i, q := range queries {
			mean, _ := gp.Predict(convertX(q))
			squaredErrors += math.Pow((mean-units.yShift)/units.yScale-trueWave(q), 2)
			low, high := gp.NoisyInterval(convertX(q), 0.95)
			if v := convertY(observed[i]); low < v && v < high {
				covered++
			}
		}
		near(t, fmt.Sprint("the error in units ", units), math.Sqrt(squaredErrors/count), 0, 0.05)
		near(t, "the coverage", covered/count, 0.95, 0.05)
	}
}

func TestAwkwardDataWorks(t *testing.T) {
	for name, c := range map[string]struct {
		x     [][]float64
		y     []float64
		noise surrogate.Noise
		want  float64
	}{
		"one sample": {x: [][]float64{{1}}, y: []float64{7}, want: 7},
		"constant":   {x: [][]float64{{1}, {2}, {3}}, y: []float64{0.1, 0.1, 0.1}, want: 0.1},
		"zeros":      {x: [][]float64{{1}, {2}}, y: []float64{0, 0}},
		"duplicates": {x: [][]float64{{1}, {1}, {1}}, y: []float64{1, 2, 3}, want: 2},
		"exact duplicates": {
			x:     [][]float64{{1}, {1}, {2}},
			y:     []float64{5, 5, 3},
			noise: surrogate.FixedNoise(0),
			want:  5,
		},
	} {
		gp := must(surrogate.Fit(t.Context(), c.x, c.y, surrogate.Options{Noise: c.noise}))
		mean, std := gp.Predict([]float64{1})
		near(t, name+": the mean", mean, c.want, 1e-5)
		near(t, name+": the deviation", std, 0.5, 0.5)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	two := [][]float64{{1}, {2}}
	y := []float64{1, 2}
	undefined := k.Func("bad", func(_, _, _ []float64) float64 { return math.NaN() })
	for want, c := range map[string]struct {
		x      [][]float64
		y      []float64
		kernel k.Kernel
		noise  surrogate.Noise
		raw    bool
	}{
		"empty":                    {},
		"ragged: x[1]":             {x: [][]float64{{1}, {1, 2}}, y: y},
		"x[1][0] is NaN":           {x: [][]float64{{1}, {math.NaN()}}, y: y},
		"y[0] is +Inf":             {x: two, y: []float64{math.Inf(1), 0}},
		"2 points and y has 1":     {x: two, y: y[:1]},
		"set Options.Inducing":     {x: slices.Repeat(two, 500_000), y: slices.Repeat(y, 500_000)},
		"2 values for 1 inputs":    {x: two, y: y, kernel: k.RBF(1, 2)},
		"length is -1":             {x: two, y: y, kernel: k.Matern32(-1)},
		"no input 3":               {x: two, y: y, kernel: k.On(k.RBF(), 3)},
		"at least one kernel":      {x: two, y: y, kernel: k.Sum()},
		"bounds [2, 1]":            {x: two, y: y, kernel: k.Bounded(k.RBF(1), "length", 2, 1)},
		"noise is -1":              {x: two, y: y, noise: surrogate.FixedNoise(-1), raw: true},
		"1 noise variances for 2":  {x: two, y: y, noise: surrogate.SampleNoise(y[:1])},
		"is not positive definite": {x: two, y: y, kernel: undefined},
	} {
		_, err := surrogate.Fit(t.Context(), c.x, c.y, surrogate.Options{Kernel: c.kernel, Noise: c.noise, Raw: c.raw})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := surrogate.Fit(ctx, two, y, surrogate.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit returns %v", err)
	}
}

func TestFitRespectsBoundsAndFixedValues(t *testing.T) {
	x, y := wave(40, 1)
	kernel := k.Product(k.Fixed(k.Constant(0.3), "variance"), k.Bounded(k.RBF(5), "length", 2, 9))
	options := surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(0.01), Restarts: 2}
	gp := must(surrogate.Fit(t.Context(), x, y, options))
	got := append(k.Values(gp.Kernel().Hypers()), gp.NoiseVariance())
	if !floats.EqualApprox(got, []float64{0.3, 2, 0.01}, 1e-14) {
		t.Errorf("fitted %v", got)
	}
}

func TestSameOnAnyNumberOfThreads(t *testing.T) {
	x, y := wave(260, 4)
	outcome := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Optimizer: surrogate.LBFGS{Evaluations: 5}}))
		means := make([]float64, len(x))
		stds := make([]float64, len(x))
		gp.PredictTo(means, stds, x)
		return append(means, stds...)
	}
	if !reflect.DeepEqual(outcome(1), outcome(5)) {
		t.Error("the predictions differ")
	}
}

func TestAnOffsetSuchAsATimestampChangesNothing(t *testing.T) {
	likelihood := func(offset float64) float64 {
		x := make([][]float64, 60)
		y := make([]float64, 60)
		for i := range x {
			x[i] = []float64{offset + float64(i)}
			y[i] = math.Sin(float64(i) / 7)
		}
		options := surrogate.Options{Kernel: k.RBF(7), Noise: surrogate.FixedNoise(1e-6)}
		return must(surrogate.New(x, y, options)).LogMarginalLikelihood()
	}
	simdtest.EachPath(t, func(t *testing.T) { near(t, "the likelihood", likelihood(1.7e15), likelihood(0), 1e-12) })
}

func TestAFitBringsBackAnInputThatWasSwitchedOff(t *testing.T) {
	x, y := wave(300, 2)
	for i := range x { // a weak input, so that the fit without it is still far better than any other start
		x[i] = append(x[i], float64(i%7)/7)
		y[i] += 0.1 * x[i][2]
	}
	likelihood := func(last float64) float64 {
		kernel := k.Product(k.Constant(1), k.Matern52(1, 1, last))
		return must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Kernel: kernel})).LogMarginalLikelihood()
	}
	near(t, "the likelihood from a flat start", likelihood(1e6), likelihood(1), 1e-5)
}

func TestFitAllocatesUnderThreeMatrices(t *testing.T) {
	const n = 600
	x, y := wave(n, 40)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Optimizer: surrogate.LBFGS{Evaluations: 4}}))
	runtime.ReadMemStats(&after)
	if matrices := float64(after.TotalAlloc-before.TotalAlloc) / (8 * n * n); matrices > 3 {
		t.Errorf("a fit of 42 hyperparameters allocated %.1f matrices", matrices)
	}
}
