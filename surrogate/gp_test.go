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

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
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
		x, y = append(x, point), append(y, trueWave(point)+0.05*rng.NormFloat64())
	}
	return x, y
}

func trueWave(x []float64) (sum float64) {
	for i, v := range x {
		sum += math.Sin(5*v) / float64(1+i)
	}
	return sum
}

// threeInputKernels have every kind of term.
func threeInputKernels() []k.Kernel {
	cauchy := k.Func("Cauchy", func(x, y, values []float64) float64 {
		return values[0] / (1 + math.Pow(floats.Distance(x, y, 2)/values[1], 2))
	}, k.Hyper{Name: "height", Values: []float64{2}}, k.Hyper{Name: "width", Values: []float64{0.7}})
	all := []k.Kernel{cauchy, k.Cauchy(), k.Additive(), k.Additive(0.7), k.Product(k.On(k.Periodic(1, 0.7), 1), k.On(k.Sum(cauchy, k.RBF()), 2, 0))}
	for name, kernel := range referenceKernels {
		if name != "periodic" && name != "seasonal" {
			all = append(all, kernel)
		}
	}
	return all
}

var central = &fd.Settings{Formula: fd.Central, Step: 1e-5}

func withLogs(kernel k.Kernel, logs []float64) k.Kernel {
	hypers := kernel.Hypers()
	for _, h := range hypers {
		for i := range h.Values {
			h.Values[i], logs = math.Exp(logs[0]), logs[1:]
		}
	}
	return kernel.With(hypers)
}

func TestLikelihoodGradientMatchesFiniteDifferences(t *testing.T) {
	simdtest.EachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 9, 24, 53} {
			x, y := wave(n, 3)
			for i := range x {
				x[i][2] = float64(i % 3)
			}
			for _, kernel := range append(threeInputKernels(), k.Categorical(), k.Unordered(k.Sum(k.Matern52(), k.Additive()), 2)) {
				gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel, Noise: surrogate.LearnedNoise(0.2), Raw: true}))
				logs := append(k.Values(gp.Kernel().Hypers()), 0.2)
				for i := range logs {
					logs[i] = math.Log(logs[i])
				}
				want := fd.Gradient(nil, func(logs []float64) float64 {
					noise := surrogate.FixedNoise(math.Exp(logs[len(logs)-1]))
					return must(surrogate.New(x, y, surrogate.Options{Kernel: withLogs(gp.Kernel(), logs), Noise: noise, Raw: true})).LogMarginalLikelihood()
				}, logs, central)
				if got := gp.LikelihoodGradient(); !floats.EqualApprox(got, want, 1e-5) {
					t.Errorf("%v, n=%d: %v, want %v", kernel, n, got, want)
				}
			}
		}
	})
}

// probe checks a fit's gradient, priors included, from inside the optimizer.
type probe struct{ *testing.T }

func (t probe) Minimize(_ context.Context, p surrogate.Problem) ([]float64, error) {
	got := make([]float64, len(p.Start))
	p.Loss(got, p.Start)
	want := fd.Gradient(nil, func(x []float64) float64 { return p.Loss(nil, x) }, p.Start, &fd.Settings{Formula: fd.Central, Step: 1e-3})
	if !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("gradient %v, want %v", got, want)
	}
	return p.Start, nil
}

func TestFitGradientsMatchFiniteDifferences(t *testing.T) {
	x, y := wave(37, 3)
	labels := make([]int, len(y))
	for i := range y {
		labels[i] = int(y[i] + 1)
	}
	withPriors := k.Product(
		k.WithPrior(k.Constant(2), "variance", k.Gamma{Shape: 2, Rate: 3}),
		k.Fixed(k.RationalQuadratic(1, 2), "length"),
		k.WithPrior(k.RBF(), "length", k.LogNormal{Median: 2, Sigma: 0.5, Shared: 1}))
	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range append(threeInputKernels(), withPriors) {
			options := surrogate.Options{Kernel: kernel, Optimizer: probe{t}, Noise: surrogate.LearnedNoise(0.1).WithPrior(k.LogNormal{Median: 1, Sigma: 1})}
			must(surrogate.Fit(t.Context(), x, y, options))
			must(surrogate.FitClassifier(t.Context(), x, labels, options))
		}
	})
}

func TestInputGradientsMatchFiniteDifferences(t *testing.T) {
	x, y := wave(35, 3)
	queries, _ := wave(27, 3)
	means, stds := make([]float64, 27), make([]float64, 27)
	meanSlopes, _ := wave(27, 3)
	stdSlopes, _ := wave(27, 3)
	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range threeInputKernels() {
			gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel}))
			gp.GradientsTo(means, stds, meanSlopes, stdSlopes, queries)
			for _, i := range []int{0, 23, 26} {
				wantMean := fd.Gradient(nil, func(x []float64) float64 { mean, _ := gp.Predict(x); return mean }, queries[i], central)
				wantStd := fd.Gradient(nil, func(x []float64) float64 { _, std := gp.Predict(x); return std }, queries[i], central)
				if !floats.EqualApprox(meanSlopes[i], wantMean, 1e-5) || !floats.EqualApprox(stdSlopes[i], wantStd, 1e-5) {
					t.Errorf("%v: %v and %v, want %v and %v", kernel, meanSlopes[i], stdSlopes[i], wantMean, wantStd)
				}
			}
		}
	})
}

func TestAddAndLeaveOneOutMatchAFreshModel(t *testing.T) {
	x, y := wave(60, 2)
	own := slices.Repeat([]float64{0.01, 0.03}, 30)
	model := func(n int) *surrogate.GP {
		return must(surrogate.New(x[:n], y[:n], surrogate.Options{Kernel: k.RBF(0.4), Noise: surrogate.FixedNoise(0.02).Plus(own[:n]), Raw: true}))
	}
	whole := model(60)
	for _, n := range []int{1, 24, 31, 59} {
		part := model(n)
		grown := must(part.Add(x[n:], y[n:], own[n:]))
		near(t, "the likelihood after Add", grown.LogMarginalLikelihood(), whole.LogMarginalLikelihood(), 1e-10)
		if !mat.EqualApprox(grown.Covariance(x), whole.Covariance(x), 1e-12) || !mat.Equal(part.Covariance(x), model(n).Covariance(x)) {
			t.Errorf("adding to %d points gives another posterior, or changes the first", n)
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
	kernel, rng := k.RBF(0.3), rand.New(rand.NewPCG(1, 1))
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
	for _, unit := range []struct{ x, origin, y, shift float64 }{{1, 0, 1, 0}, {1e-9, 0, 1e12, 0}, {1e5, 1.7e9, 1e-3, 1e3}, {1, 0, 1e300, 0}, {1, 0, 1e-300, 0}} {
		x, y := wave(80, 2)
		convert := func(p []float64) []float64 { return []float64{unit.origin + unit.x*p[0], p[1]} }
		for i := range x {
			x[i], y[i] = convert(x[i]), unit.shift+unit.y*y[i]
		}
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{}))
		queries, observed := wave(300, 2)
		squares, covered := 0.0, 0.0
		for i, q := range queries {
			mean, _ := gp.Predict(convert(q))
			squares += math.Pow((mean-unit.shift)/unit.y-trueWave(q), 2) / 300
			low, high := gp.NoisyInterval(convert(q), 0.95)
			if v := unit.shift + unit.y*observed[i]; low < v && v < high {
				covered += 1.0 / 300
			}
		}
		near(t, fmt.Sprint("the error in units ", unit), math.Sqrt(squares), 0, 0.05)
		near(t, "the coverage", covered, 0.95, 0.05)
	}
}

func TestAwkwardDataWorks(t *testing.T) {
	for name, c := range map[string]struct {
		x     [][]float64
		y     []float64
		noise surrogate.Noise
		want  float64
	}{
		"one sample":       {x: [][]float64{{1}}, y: []float64{7}, want: 7},
		"constant":         {x: [][]float64{{1}, {2}, {3}}, y: []float64{0.1, 0.1, 0.1}, want: 0.1},
		"zeros":            {x: [][]float64{{1}, {2}}, y: []float64{0, 0}},
		"duplicates":       {x: [][]float64{{1}, {1}, {1}}, y: []float64{1, 2, 3}, want: 2},
		"exact duplicates": {x: [][]float64{{1}, {1}, {2}}, y: []float64{5, 5, 3}, noise: surrogate.FixedNoise(0), want: 5},
	} {
		mean, std := must(surrogate.Fit(t.Context(), c.x, c.y, surrogate.Options{Noise: c.noise})).Predict([]float64{1})
		near(t, name+": the mean", mean, c.want, 1e-5)
		near(t, name+": the deviation", std, 0.5, 0.5)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	two, y := [][]float64{{1}, {2}}, []float64{1, 2}
	for want, c := range map[string]struct {
		x       [][]float64
		y       []float64
		options surrogate.Options
	}{
		"empty":                    {},
		"ragged: x[1]":             {x: [][]float64{{1}, {1, 2}}, y: y},
		"x[1][0] is NaN":           {x: [][]float64{{1}, {math.NaN()}}, y: y},
		"y[0] is +Inf":             {x: two, y: []float64{math.Inf(1), 0}},
		"2 points and y has 1":     {x: two, y: y[:1]},
		"GB of memory":             {x: slices.Repeat(two, 500_000), y: slices.Repeat(y, 500_000)},
		"2 values for 1 inputs":    {two, y, surrogate.Options{Kernel: k.RBF(1, 2)}},
		"length is -1":             {two, y, surrogate.Options{Kernel: k.Matern32(-1)}},
		"no input 3":               {two, y, surrogate.Options{Kernel: k.On(k.RBF(), 3)}},
		"at least one kernel":      {two, y, surrogate.Options{Kernel: k.Sum()}},
		"bounds [2, 1]":            {two, y, surrogate.Options{Kernel: k.Bounded(k.RBF(1), "length", 2, 1)}},
		"noise is -1":              {two, y, surrogate.Options{Noise: surrogate.FixedNoise(-1), Raw: true}},
		"1 noise variances for 2":  {two, y, surrogate.Options{Noise: surrogate.SampleNoise(y[:1])}},
		"is not positive definite": {two, y, surrogate.Options{Kernel: k.Func("bad", func(_, _, _ []float64) float64 { return math.NaN() })}},
	} {
		if _, err := surrogate.Fit(t.Context(), c.x, c.y, c.options); err == nil || !strings.Contains(err.Error(), want) {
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
	gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(0.01), Restarts: 2}))
	if got := append(k.Values(gp.Kernel().Hypers()), gp.NoiseVariance()); !floats.EqualApprox(got, []float64{0.3, 2, 0.01}, 1e-14) {
		t.Errorf("fitted %v", got)
	}
}

func TestSameOnAnyNumberOfThreads(t *testing.T) {
	x, y := wave(260, 4)
	outcome := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		means, stds := make([]float64, len(x)), make([]float64, len(x))
		must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Optimizer: surrogate.LBFGS{Evaluations: 5}})).PredictTo(means, stds, x)
		return append(means, stds...)
	}
	if !reflect.DeepEqual(outcome(1), outcome(5)) {
		t.Error("the predictions differ")
	}
}

func TestAnOffsetSuchAsATimestampChangesNothing(t *testing.T) {
	likelihood := func(offset float64) float64 {
		x, y := make([][]float64, 60), make([]float64, 60)
		for i := range x {
			x[i], y[i] = []float64{offset + float64(i)}, math.Sin(float64(i)/7)
		}
		return must(surrogate.New(x, y, surrogate.Options{Kernel: k.RBF(7), Noise: surrogate.FixedNoise(1e-6)})).LogMarginalLikelihood()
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
