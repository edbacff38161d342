package surrogate_test

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// referenceKernels is the table of testdata/reference.py.
var referenceKernels = map[string]k.Kernel{
	"constant": k.Constant(0.7),
	"dot":      k.DotProduct(0.8),
	"rbf":      k.RBF(0.9),
	"rbf-each": k.RBF(0.5, 1.5, 3),
	"matern12": k.Matern12(0.5, 1.5, 3),
	"matern32": k.Matern32(1.2),
	"matern52": k.Matern52(0.5, 1.5, 3),
	"rational": k.RationalQuadratic(0.8, 1.7),
	"periodic": k.Periodic(1.1, 2.3),
	"scaled":   k.Product(k.Constant(0.1), k.RBF(10)),
	"sum":      k.Sum(k.RBF(0.7), k.Matern32(2), k.Constant(0.3)),
	"seasonal": k.Sum(
		k.Product(k.Constant(2), k.RBF(4), k.Periodic(1.1, 2.3)),
		k.Product(k.Constant(0.2), k.RationalQuadratic(0.8, 1.7))),
	"cubic": k.Product(k.Constant(0.1), k.Power(k.DotProduct(1.2), 3)),
	"root":  k.Power(k.RationalQuadratic(0.8, 1.7), 0.6),
	"nested": k.Power(k.Sum(
		k.Product(k.Constant(0.5), k.Sum(k.RBF(1, 2, 3), k.DotProduct(0.4))),
		k.Matern12(2),
	), 2),
	"matern-rough":    k.Matern(0.3, 0.5, 1.5, 3),
	"matern-whole":    k.Matern(1, 1.2),
	"matern-smooth":   k.Product(k.Constant(2), k.Matern(3.7, 0.5, 1.5, 3)),
	"matern-infinite": k.Matern(math.Inf(1), 0.9),
}

type referencePosterior struct {
	Means      []float64
	Covariance [][]float64
	Likelihood float64
}

type referenceClassifier struct {
	Labels        []int
	Probabilities [][]float64
	Likelihood    float64
	Fitted        float64 // the likelihood after a fit
}

// A reference is what scikit-learn computed with one kernel.
type reference struct {
	X, Queries [][]float64
	Y          []float64
	Each       []float64 // each sample's noise variance, for PerSample

	Fixed, PerSample, Standardized referencePosterior
	FittedFixed, FittedLearned     float64 // likelihoods after a fit, with fixed and with learned noise
	Classifiers                    []referenceClassifier
}

func eachReference(t *testing.T, test func(t *testing.T, kernel k.Kernel, r reference)) {
	var all map[string]reference
	err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &all)
	if err != nil || len(all) != len(referenceKernels) {
		t.Fatalf("read %d cases: %v", len(all), err)
	}
	for name, r := range all {
		t.Run(name, func(t *testing.T) { test(t, referenceKernels[name], r) })
	}
}

func TestPredictionsMatchScikitLearn(t *testing.T) {
	fixed := surrogate.FixedNoise(0.1)
	simdtest.EachPath(t, func(t *testing.T) {
		eachReference(t, func(t *testing.T, kernel k.Kernel, r reference) {
			perSample := surrogate.SampleNoise(r.Each)
			checkRegression(t, r, r.Fixed, surrogate.Options{Kernel: kernel, Noise: fixed, Raw: true})
			checkRegression(t, r, r.PerSample, surrogate.Options{Kernel: kernel, Noise: perSample, Raw: true})
			checkRegression(t, r, r.Standardized, surrogate.Options{Kernel: kernel, Noise: fixed})
			for _, want := range r.Classifiers {
				checkClassifier(t, r, want, surrogate.Options{Kernel: kernel})
			}
		})
	})
}

func checkRegression(t *testing.T, r reference, want referencePosterior, options surrogate.Options) {
	t.Helper()
	gp := must(surrogate.New(r.X, r.Y, options))
	near(t, "the likelihood", gp.LogMarginalLikelihood(), want.Likelihood, 1e-8)
	covariance := gp.Covariance(r.Queries)
	for i, x := range r.Queries {
		mean, std := gp.Predict(x)
		near(t, "a mean", mean, want.Means[i], 1e-8)
		near(t, "a deviation", std, math.Sqrt(want.Covariance[i][i]), 1e-8)
		for j := range r.Queries {
			near(t, "a covariance", covariance.At(i, j), want.Covariance[i][j], 1e-8)
		}
	}
}

func checkClassifier(t *testing.T, r reference, want referenceClassifier, options surrogate.Options) {
	t.Helper()
	c := must(surrogate.NewClassifier(r.X, want.Labels, options))
	near(t, "the classifier's likelihood", c.LogMarginalLikelihood(), want.Likelihood, 1e-7)
	for i, x := range r.Queries {
		for class, p := range c.Probabilities(x) {
			near(t, "a probability", p, want.Probabilities[i][class], 2e-3)
		}
	}
}

func TestFitsAreNoWorseThanScikitLearns(t *testing.T) {
	eachReference(t, func(t *testing.T, kernel k.Kernel, r reference) {
		noWorse := func(what string, got, want float64) {
			if !(got >= want-1e-4) {
				t.Errorf("%s reaches %v, and scikit-learn %v", what, got, want)
			}
		}
		for _, c := range []struct {
			noise surrogate.Noise
			want  float64
		}{
			{noise: surrogate.FixedNoise(0.1), want: r.FittedFixed},
			{noise: surrogate.LearnedNoise(0.1), want: r.FittedLearned},
		} {
			options := surrogate.Options{Kernel: kernel, Noise: c.noise, Raw: true}
			gp := must(surrogate.Fit(t.Context(), r.X, r.Y, options))
			noWorse(gp.Kernel().String(), gp.LogMarginalLikelihood(), c.want)
		}
		for _, want := range r.Classifiers {
			c := must(surrogate.FitClassifier(t.Context(), r.X, want.Labels, surrogate.Options{Kernel: kernel}))
			noWorse("the classifier", c.LogMarginalLikelihood(), want.Fitted)
		}
	})
}
