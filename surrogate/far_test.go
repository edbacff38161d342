package surrogate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd/simdtest"
	"github.com/tune/tune/internal/testenv/slow"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// An unevenDesign has inputs whose standard deviation says little of the distances over which the truth varies.
type unevenDesign struct {
	n     int
	far   [][]float64                    // these come first, and then the n drawn points
	draw  func(rng *rand.Rand) []float64 // a point to train on, or to test at
	truth func(x []float64) float64
}

func sineOfFirst(x []float64) float64 { return math.Sin(x[0]) }
func sinesOfBoth(x []float64) float64 { return math.Sin(x[0]) + math.Sin(x[1]/2) }

func upToTwelve(rng *rand.Rand) []float64 { return []float64{12 * rng.Float64()} }

func inSquare(rng *rand.Rand) []float64 { return []float64{12 * rng.Float64(), 12 * rng.Float64()} }

func inClusters(count int, apart float64) func(*rand.Rand) []float64 {
	return func(rng *rand.Rand) []float64 { return []float64{12*rng.Float64() + apart*float64(rng.IntN(count))} }
}

// nearLevels draws one of four levels, with an error that means nothing.
func nearLevels(rng *rand.Rand) float64 { return float64(rng.IntN(4)) + 1e-7*rng.NormFloat64() }

var unevenDesigns = map[string]unevenDesign{
	"one far point":      {n: 50, far: [][]float64{{30_000}}, draw: upToTwelve, truth: sineOfFirst},
	"a fill value":       {n: 50, far: [][]float64{{9.97e36}}, draw: upToTwelve, truth: sineOfFirst},
	"several far points": {n: 50, far: [][]float64{{-1e4}, {3e4}, {5e6}, {1e9}}, draw: upToTwelve, truth: sineOfFirst},
	"far in one input":   {n: 120, far: [][]float64{{3, 1e6}}, draw: inSquare, truth: sinesOfBoth},
	"far in each input":  {n: 120, far: [][]float64{{3, 1e9}, {-1e4, 5}}, draw: inSquare, truth: sinesOfBoth},
	"two clusters":       {n: 100, draw: inClusters(2, 1e6), truth: sineOfFirst},
	"six clusters":       {n: 240, draw: inClusters(6, 1e5), truth: sineOfFirst},
	"clusters and a far": {n: 100, far: [][]float64{{1e12}}, draw: inClusters(2, 1e5), truth: sineOfFirst},
	"heavy tails": {
		n:     150,
		draw:  func(rng *rand.Rand) []float64 { return []float64{math.Exp(5 * rng.NormFloat64())} },
		truth: func(x []float64) float64 { return math.Sin(x[0]) * math.Exp(-x[0]/6) },
	},
	"levels, where the wide size is right": {
		n:     60,
		draw:  func(rng *rand.Rand) []float64 { return []float64{nearLevels(rng)} },
		truth: func(x []float64) float64 { return math.Cos(x[0]) },
	},
	"clusters in one input and levels in another": {
		n:     160,
		draw:  func(rng *rand.Rand) []float64 { return append(inClusters(2, 1e6)(rng), nearLevels(rng)) },
		truth: sinesOfBoth,
	},
}

func (d unevenDesign) points(rng *rand.Rand, n int) (x [][]float64) {
	for range n {
		x = append(x, d.draw(rng))
	}
	return x
}

func eachUnevenDesign(t *testing.T, test func(t *testing.T, d unevenDesign, x, queries [][]float64, rng *rand.Rand)) {
	for name, d := range unevenDesigns {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(seed, 1))
				x := append(append([][]float64{}, d.far...), d.points(rng, d.n)...)
				test(t, d, x, d.points(rng, 200), rng)
			})
		}
	}
}

func TestTheDefaultFitFindsTheSignalAmongUnevenInputs(t *testing.T) {
	slow.SkipIfShort(t)
	eachUnevenDesign(t, func(t *testing.T, d unevenDesign, x, queries [][]float64, rng *rand.Rand) {
		for _, noise := range []float64{0.01, 0.25} {
			var y []float64
			for _, point := range x {
				y = append(y, d.truth(point)+noise*rng.NormFloat64())
			}
			gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{}))
			meanError := 0.0
			for _, query := range queries {
				mean, _ := gp.Predict(query)
				meanError += math.Abs(mean-d.truth(query)) / float64(len(queries))
			}
			if !(meanError < 0.05+noise/2) {
				t.Errorf("with noise of %v, %v is off by %.3f", noise, gp.Kernel(), meanError)
			}
		}
	})
}

func TestTheDefaultClassifierFindsTheSignalAmongUnevenInputs(t *testing.T) {
	slow.SkipIfShort(t)
	eachUnevenDesign(t, func(t *testing.T, d unevenDesign, x, queries [][]float64, _ *rand.Rand) {
		label := func(x []float64) int {
			if d.truth(x) > 0.2 {
				return 1
			}
			return 0
		}
		var labels []int
		for _, point := range x {
			labels = append(labels, label(point))
		}
		c := must(surrogate.FitClassifier(t.Context(), x, labels, surrogate.Options{}))
		wrong := 0
		for _, query := range queries {
			if c.Predict(query) != label(query) {
				wrong++
			}
		}
		if wrong > len(queries)/6 {
			t.Errorf("%v gets %d of %d wrong", c.Kernels(), wrong, len(queries))
		}
	})
}

// A far point tells nothing of the others, so with it a model of given values must predict what it does without.
func TestAFarPointChangesNoPredictionNearTheOthers(t *testing.T) {
	own := k.Func("RBF", func(x, y, _ []float64) float64 { return math.Exp(-math.Pow(floats.Distance(x, y, 2), 2)) })
	x, y := wave(20, 2)
	query := [][]float64{{0.3, 0.6}}
	for _, kernel := range []k.Kernel{k.Matern52(0.5), k.Matern(0.8, 0.5, 1), own} {
		predictions := func(x [][]float64, y []float64) []float64 {
			options := surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(0.01), Raw: true}
			all := make([]float64, 6)
			gp := must(surrogate.New(x, y, options))
			gp.GradientsTo(all[0:1], all[1:2], [][]float64{all[2:4]}, [][]float64{all[4:6]}, query)
			return all
		}
		want := predictions(x, y)
		for _, far := range []float64{3e4, 1e12, 1e30} {
			got := predictions(append([][]float64{{far, 0}}, x...), append([]float64{1}, y...))
			if !floats.EqualApprox(got, want, 1e-6) {
				t.Errorf("%v with a point at %v gives %v, want %v", kernel, far, got, want)
			}
		}
	}
}

// farKernels fall to zero with the distance, so that far from its data a model gives the prior.
func farKernels() []k.Kernel {
	return []k.Kernel{
		k.RBF(), k.Matern12(), k.Matern32(), k.Matern52(), k.Matern(0.8), k.Cauchy(), k.RationalQuadratic(1, 1),
		k.Additive(), k.Unordered(k.Matern52(), 1),
	}
}

func TestPredictionsEndAtThePriorHoweverFarThePoint(t *testing.T) {
	x, y := wave(30, 2)
	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range farKernels() {
			gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel, Raw: true}))
			for _, far := range []float64{1e100, 1e154, -1e200, 1e300} {
				what := fmt.Sprint(kernel, " at ", far)
				query := []float64{far, far}
				mean, std := gp.Predict(query)
				allNear(t, what, []float64{mean, std}, []float64{0, 1}, 1e-12)

				got := make([]float64, 6) // the mean, the deviation and their gradients
				gp.GradientsTo(got[0:1], got[1:2], [][]float64{got[2:4]}, [][]float64{got[4:6]}, [][]float64{query})
				allNear(t, what+", with gradients", got, []float64{0, 1, 0, 0, 0, 0}, 1e-12)

				joint := gp.Covariance(slices.Concat(x[:1], [][]float64{query}, x))
				allNear(t, what+", jointly", []float64{joint.At(1, 1), joint.At(1, len(x))}, []float64{1, 0}, 1e-12)
			}
		}
	})
}

func TestAPointWithANaNHasNoPrediction(t *testing.T) {
	x, y := wave(30, 2)
	query := []float64{0.5, math.NaN()}
	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range append(farKernels(), k.Categorical()) {
			gp := must(surrogate.New(x, y, surrogate.Options{Kernel: kernel}))
			mean, std := gp.Predict(query)
			means, stds := predictions(gp, [][]float64{query, x[0]})
			for _, v := range []float64{mean, std, means[0], stds[0]} {
				if !math.IsNaN(v) {
					t.Errorf("%v gives %v", kernel, v)
				}
			}
			wantMean, _ := gp.Predict(x[0])
			near(t, "the mean at the next point", means[1], wantMean, 1e-9)
		}
	})
}
