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
	"seasonal": k.Sum(k.Product(k.Constant(2), k.RBF(4), k.Periodic(1.1, 2.3)), k.Product(k.Constant(0.2), k.RationalQuadratic(0.8, 1.7))),
	"cubic":    k.Product(k.Constant(0.1), k.Power(k.DotProduct(1.2), 3)),
	"root":     k.Power(k.RationalQuadratic(0.8, 1.7), 0.6),
	"nested":   k.Power(k.Sum(k.Product(k.Constant(0.5), k.Sum(k.RBF(1, 2, 3), k.DotProduct(0.4))), k.Matern12(2)), 2),
}

type referencePosterior struct {
	Means      []float64
	Covariance [][]float64
	Likelihood float64
}

type reference struct {
	X, Queries                     [][]float64
	Y, Each                        []float64
	Fixed, PerSample, Standardized referencePosterior
	FittedFixed, FittedLearned     float64
	Classifiers                    []struct {
		Labels             []int
		Probabilities      [][]float64
		Likelihood, Fitted float64
	}
}

func eachReference(t *testing.T, test func(t *testing.T, kernel k.Kernel, r reference)) {
	var all map[string]reference
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &all); err != nil || len(all) != len(referenceKernels) {
		t.Fatalf("read %d cases: %v", len(all), err)
	}
	for name, r := range all {
		t.Run(name, func(t *testing.T) { test(t, referenceKernels[name], r) })
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestPredictionsMatchScikitLearn(t *testing.T) {
	simdtest.EachPath(t, func(t *testing.T) {
		eachReference(t, func(t *testing.T, kernel k.Kernel, r reference) {
			for want, options := range map[*referencePosterior]surrogate.Options{
				&r.Fixed:        {Kernel: kernel, Noise: surrogate.FixedNoise(0.1), Raw: true},
				&r.PerSample:    {Kernel: kernel, Noise: surrogate.SampleNoise(r.Each), Raw: true},
				&r.Standardized: {Kernel: kernel, Noise: surrogate.FixedNoise(0.1)},
			} {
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
			for _, want := range r.Classifiers {
				c := must(surrogate.NewClassifier(r.X, want.Labels, surrogate.Options{Kernel: kernel}))
				near(t, "the classifier's likelihood", c.LogMarginalLikelihood(), want.Likelihood, 1e-7)
				for i, x := range r.Queries {
					for class, p := range c.Probabilities(x) {
						near(t, "a probability", p, want.Probabilities[i][class], 2e-3)
					}
				}
			}
		})
	})
}

func TestFitsAreNoWorseThanScikitLearns(t *testing.T) {
	eachReference(t, func(t *testing.T, kernel k.Kernel, r reference) {
		noWorse := func(what string, got, want float64) {
			if !(got >= want-1e-4) {
				t.Errorf("%s reaches %v, and scikit-learn %v", what, got, want)
			}
		}
		for want, noise := range map[*float64]surrogate.Noise{
			&r.FittedFixed: surrogate.FixedNoise(0.1), &r.FittedLearned: surrogate.LearnedNoise(0.1),
		} {
			gp := must(surrogate.Fit(t.Context(), r.X, r.Y, surrogate.Options{Kernel: kernel, Noise: noise, Raw: true}))
			noWorse(gp.Kernel().String(), gp.LogMarginalLikelihood(), *want)
		}
		for _, want := range r.Classifiers {
			c := must(surrogate.FitClassifier(t.Context(), r.X, want.Labels, surrogate.Options{Kernel: kernel}))
			noWorse("the classifier", c.LogMarginalLikelihood(), want.Fitted)
		}
	})
}
