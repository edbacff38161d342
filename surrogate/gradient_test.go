package surrogate_test

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// threeInputKernels have every kind of term.
func threeInputKernels() []k.Kernel {
	formula := func(x, y, values []float64) float64 {
		return values[0] / (1 + math.Pow(floats.Distance(x, y, 2)/values[1], 2))
	}
	own := k.Func("Cauchy", formula,
		k.Hyper{Name: "height", Values: []float64{2}},
		k.Hyper{Name: "width", Values: []float64{0.7}})
	all := []k.Kernel{
		own,
		k.Cauchy(),
		k.Additive(),
		k.Additive(0.7),
		k.Product(k.On(k.Periodic(1, 0.7), 1), k.On(k.Sum(own, k.RBF()), 2, 0)),
	}
	for name, kernel := range referenceKernels {
		if name != "periodic" && name != "seasonal" { // those are valid on one input only
			all = append(all, kernel)
		}
	}
	return all
}

func centralDifferences(f func([]float64) float64, x []float64, step float64) []float64 {
	return fd.Gradient(nil, f, x, &fd.Settings{Formula: fd.Central, Step: step})
}

func meanAt(gp *surrogate.GP) func(x []float64) float64 {
	return func(x []float64) float64 {
		mean, _ := gp.Predict(x)
		return mean
	}
}

func stdAt(gp *surrogate.GP) func(x []float64) float64 {
	return func(x []float64) float64 {
		_, std := gp.Predict(x)
		return std
	}
}

// withLogs returns the kernel whose values have the given logarithms.
func withLogs(kernel k.Kernel, logs []float64) k.Kernel {
	hypers := kernel.Hypers()
	for _, h := range hypers {
		for i := range h.Values {
			h.Values[i] = math.Exp(logs[i])
		}
		logs = logs[len(h.Values):]
	}
	return kernel.With(hypers)
}

func TestLikelihoodGradientMatchesFiniteDifferences(t *testing.T) {
	all := append(threeInputKernels(), k.Categorical(), k.Unordered(k.Sum(k.Matern52(), k.Additive()), 2))
	simdtest.EachPath(t, func(t *testing.T) {
		for _, n := range []int{1, 9, 24, 53} {
			x, y := wave(n, 3)
			for i := range x {
				x[i][2] = float64(i % 3) // a category
			}
			for _, kernel := range all {
				checkLikelihoodGradient(t, x, y, kernel)
			}
		}
	})
}

func checkLikelihoodGradient(t *testing.T, x [][]float64, y []float64, kernel k.Kernel) {
	t.Helper()
	const noise = 0.2
	gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel, Noise: surrogate.LearnedNoise(noise), Raw: true}))
	var logs []float64
	for _, v := range append(k.Values(gp.Kernel().Hypers()), noise) {
		logs = append(logs, math.Log(v))
	}
	likelihood := func(logs []float64) float64 {
		options := surrogate.Options{
			Kernel: withLogs(gp.Kernel(), logs),
			Noise:  surrogate.FixedNoise(math.Exp(logs[len(logs)-1])),
			Raw:    true,
		}
		return must(surrogate.New(x, y, options)).LogMarginalLikelihood()
	}
	want := centralDifferences(likelihood, logs, 1e-5)
	if got := gp.LikelihoodGradient(); !floats.EqualApprox(got, want, 1e-5) {
		t.Errorf("%v, n=%d: %v, want %v", kernel, len(x), got, want)
	}
}

// gradientChecker is an optimizer that checks a fit's gradient, priors included, and stays at the start.
type gradientChecker struct{ t *testing.T }

func (c gradientChecker) Minimize(_ context.Context, p surrogate.Problem) ([]float64, error) {
	got := make([]float64, len(p.Start))
	p.Loss(got, p.Start)
	want := centralDifferences(func(x []float64) float64 { return p.Loss(nil, x) }, p.Start, 1e-3)
	if !floats.EqualApprox(got, want, 1e-4) {
		c.t.Errorf("gradient %v, want %v", got, want)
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
	noise := surrogate.LearnedNoise(0.1).WithPrior(k.LogNormal{Median: 1, Sigma: 1})

	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range append(threeInputKernels(), withPriors) {
			options := surrogate.Options{Kernel: kernel, Noise: noise, Optimizer: gradientChecker{t: t}}
			must(surrogate.Fit(t.Context(), x, y, options))
			must(surrogate.FitClassifier(t.Context(), x, labels, options))
		}
	})
}

func TestInputGradientsMatchFiniteDifferences(t *testing.T) {
	const count = 27 // more than one group
	x, y := wave(35, 3)
	queries, _ := wave(count, 3)
	means := make([]float64, count)
	stds := make([]float64, count)
	meanSlopes, _ := wave(count, 3) // junk, to be overwritten
	stdSlopes, _ := wave(count, 3)

	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range threeInputKernels() {
			gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel}))
			gp.MeanGradientsTo(means, meanSlopes, queries)
			alone := slices.Concat(means, slices.Concat(meanSlopes...))
			gp.GradientsTo(means, stds, meanSlopes, stdSlopes, queries)
			if !slices.Equal(alone, slices.Concat(means, slices.Concat(meanSlopes...))) {
				t.Errorf("%v: the means alone come out otherwise", kernel)
			}
			for _, i := range []int{0, 23, 26} {
				want := centralDifferences(meanAt(gp), queries[i], 1e-5)
				if !floats.EqualApprox(meanSlopes[i], want, 1e-5) {
					t.Errorf("%v: the mean's gradient is %v, want %v", kernel, meanSlopes[i], want)
				}
				want = centralDifferences(stdAt(gp), queries[i], 1e-5)
				if !floats.EqualApprox(stdSlopes[i], want, 1e-5) {
					t.Errorf("%v: the deviation's gradient is %v, want %v", kernel, stdSlopes[i], want)
				}
			}
		}
	})
}
