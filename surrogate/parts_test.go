package surrogate_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd/simdtest"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// recordedParts is what testdata/parts.py had scikit-learn and GPyTorch compute.
type recordedParts struct {
	X, Y, Queries, InducingPoints [][]float64

	Outputs struct {
		Means, Stds        [][]float64
		Gradient           []float64
		Likelihood, Fitted float64
	}
	Single map[string]struct {
		Means, Stds []float64
		Likelihood  float64
	}
}

func readParts(t *testing.T) (r recordedParts, options surrogate.Options) {
	if err := json.Unmarshal(must(os.ReadFile("testdata/parts.json")), &r); err != nil || len(r.Single) != 3 {
		t.Fatalf("read %d cases: %v", len(r.Single), err)
	}
	kernel := k.Product(k.Constant(1.3), k.Matern52(0.8, 1.7))
	return r, surrogate.Options{Kernel: kernel, Noise: surrogate.LearnedNoise(0.05)}
}

func TestOutputsMatchScikitLearn(t *testing.T) {
	r, options := readParts(t)
	simdtest.EachPath(t, func(t *testing.T) {
		m := must(surrogate.NewOutputs(r.X, r.Y, options))
		near(t, "the likelihood", m.LogMarginalLikelihood(), r.Outputs.Likelihood, 1e-8)
		allNear(t, "the gradient", m.LikelihoodGradient()[:3], r.Outputs.Gradient, 1e-8)
		for i, query := range r.Queries {
			means, stds := m.Predict(query)
			allNear(t, "the means", means, r.Outputs.Means[i], 1e-8)
			allNear(t, "the deviations", stds, r.Outputs.Stds[i], 1e-8)
		}
	})
	if got := must(surrogate.FitOutputs(t.Context(), r.X, r.Y, options)); got.LogPosterior() < r.Outputs.Fitted-1e-4 {
		t.Errorf("the fit reaches %v, and scikit-learn %v", got.LogPosterior(), r.Outputs.Fitted)
	}
}

func TestMeansMatchScikitLearnAndTheBoundGPyTorch(t *testing.T) {
	r, options := readParts(t)
	options.Raw = true
	simdtest.EachPath(t, func(t *testing.T) {
		for name, mean := range map[string]surrogate.Mean{
			"constant": surrogate.ConstantMean(),
			"linear":   surrogate.LinearMean(),
			"sparse":   {},
		} {
			options.Mean = mean
			gp := must(surrogate.New(r.X, column(r.Y, 0), options))
			if name == "sparse" {
				gp = must(gp.WithInducingPoints(r.InducingPoints))
			}
			want := r.Single[name]
			means, stds := predictions(gp, r.Queries)
			allNear(t, name+": the means", means, want.Means, 1e-5)
			allNear(t, name+": the deviations", stds, want.Stds, 1e-5)
			near(t, name+": the likelihood", gp.LogMarginalLikelihood(), want.Likelihood, 1e-4)
		}
	})
}

// variants are the options that change what a regression computes, alone and together.
func variants() map[string]surrogate.Options {
	bowl := surrogate.MeanFunc("bowl", func(x []float64) float64 { return floats.Dot(x, x) })
	surrogate.RegisterMean(bowl)
	return map[string]surrogate.Options{
		"plain":          {},
		"raw":            {Raw: true},
		"constant":       {Mean: surrogate.ConstantMean()},
		"linear":         {Mean: surrogate.LinearMean()},
		"own mean":       {Mean: bowl},
		"robust":         {Robust: true},
		"sparse":         {Inducing: 27},
		"sparse of 1":    {Inducing: 1},
		"sparse of 24":   {Inducing: 24, Mean: bowl},
		"not yet sparse": {Inducing: 70},
		"all":            {Inducing: 20, Mean: surrogate.LinearMean(), Robust: true},
	}
}

// wildWave is wave, with one wild value.
func wildWave(n, dim int) (x [][]float64, y []float64) {
	x, y = wave(n, dim)
	y[3] += 5
	return x, y
}

// threeOutputs has y, and two other outputs at the same points.
func threeOutputs(x [][]float64, y []float64) (rows [][]float64) {
	for i, point := range x {
		rows = append(rows, []float64{y[i], 100 + 30*point[0]*point[1] - y[i], 1e-3 * (point[0] + y[i]*y[i])})
	}
	return rows
}

func TestEachOutputIsAGP(t *testing.T) {
	x, y := wave(61, 2)
	rows := threeOutputs(x, y)
	queries, _ := wave(30, 2)
	for name, options := range variants() {
		if options.Robust { // an outlier in one output is set aside in all
			continue
		}
		options.Kernel = k.Matern52(0.6)
		options.Noise = surrogate.FixedNoise(0.02)
		m := must(surrogate.NewOutputs(x[:50], rows[:50], options))
		grown := must(m.Add(x[50:], rows[50:], nil))
		likelihood := 0.0
		for j := range m.Len() {
			options.Noise = surrogate.FixedNoise(m.Output(j).NoiseVariance())
			alone := must(surrogate.New(x[:50], column(rows[:50], j), options))
			samePredictions(t, name, m.Output(j), alone, queries, 1e-9)
			likelihood += alone.LogMarginalLikelihood()

			alone = must(alone.Add(x[50:], column(rows[50:], j), nil))
			samePredictions(t, name+", added to all", grown.Output(j), alone, queries, 1e-9)
			added := must(m.Output(j).Add(x[50:], column(rows[50:], j), nil))
			samePredictions(t, name+", added to one", added, alone, queries, 1e-9)

			means, stds := grown.Predict(queries[0])
			mean, std := alone.Predict(queries[0])
			allNear(t, name+": a joint prediction", []float64{means[j], stds[j]}, []float64{mean, std}, 1e-9)
		}
		allNear(t, name+": the likelihood", []float64{m.LogMarginalLikelihood()}, []float64{likelihood}, 1e-9)
	}
}

func TestEveryVariantsFitGradientMatchesFiniteDifferences(t *testing.T) {
	x, y := wildWave(61, 3)
	own := make([]float64, len(x))
	own[5], own[40] = 0.3, 0.01
	simdtest.EachPath(t, func(t *testing.T) {
		for _, options := range variants() {
			options.Optimizer = gradientChecker{t: t}
			options.Noise = surrogate.LearnedNoise(0.1).Plus(own)
			must(surrogate.Fit(t.Context(), x, y, options))
			must(surrogate.FitOutputs(t.Context(), x, threeOutputs(x, y), options))
		}
	})
}

func TestEveryVariantsPredictionsAgreeWithEachOther(t *testing.T) {
	x, y := wildWave(61, 3)
	queries, _ := wave(27, 3)
	simdtest.EachPath(t, func(t *testing.T) {
		for name, options := range variants() {
			gp := must(surrogate.New(x, y, options))
			means, stds := predictions(gp, queries)
			meanSlopes, _ := wave(len(queries), 3) // junk, to be overwritten
			stdSlopes, _ := wave(len(queries), 3)
			alone, _ := wave(len(queries), 3)
			gp.MeanGradientsTo(means, alone, queries)
			gp.GradientsTo(means, stds, meanSlopes, stdSlopes, queries)
			covariance := gp.Covariance(queries)
			for _, i := range []int{0, 23, 26} {
				ofMean := centralDifferences(meanAt(gp), queries[i], 1e-5)
				ofStd := centralDifferences(stdAt(gp), queries[i], 1e-5)
				allNear(t, name+": the mean's gradient", meanSlopes[i], ofMean, 1e-5)
				allNear(t, name+": the mean's gradient alone", alone[i], ofMean, 1e-5)
				allNear(t, name+": the deviation's gradient", stdSlopes[i], ofStd, 1e-5)
				near(t, name+": a variance", covariance.At(i, i), stds[i]*stds[i], 1e-10)
			}
		}
	})
}

func TestBadOptionsAndOutputsAreNamed(t *testing.T) {
	x, y := wave(4, 1)
	rows := [][]float64{{1, 2}, {2, 1}, {3, 0}, {4, 7}}
	zero := 0.0
	single := func(options surrogate.Options) error { _, err := surrogate.Fit(t.Context(), x, y, options); return err }
	several := func(rows [][]float64) error { _, err := surrogate.NewOutputs(x, rows, surrogate.Options{}); return err }
	_, classifierErr := surrogate.NewClassifier(x, []int{0, 1, 0, 1}, surrogate.Options{Inducing: 2})
	_, addErr := must(surrogate.NewOutputs(x, rows, surrogate.Options{})).Add(x[:1], [][]float64{{1}}, nil)
	undefined := surrogate.MeanFunc("undefined", func([]float64) float64 { return zero / zero })
	for want, err := range map[string]error{
		"inducing points is -1":     single(surrogate.Options{Inducing: -1}),
		"restarts is -1":            single(surrogate.Options{Restarts: -1}),
		"noise must not be zero":    single(surrogate.Options{Inducing: 2, Noise: surrogate.FixedNoise(0)}),
		"undefined is NaN at x[0]":  single(surrogate.Options{Mean: undefined}),
		"4 points and y has 3 rows": several(rows[:3]),
		"y[3] has 1 outputs":        several(append(rows[:3:3], []float64{1})),
		"y[3][1] is +Inf":           several(append(rows[:3:3], []float64{1, 1 / zero})),
		"y is empty":                several(make([][]float64, 4)),
		"are for regression":        classifierErr,
		"have 1 outputs":            addErr,
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestConstantOutputsDoNotChangeTheFit(t *testing.T) {
	x, y := wave(60, 2)
	var rows [][]float64
	for _, v := range y {
		rows = append(rows, []float64{1000, v, 0})
	}
	for _, options := range []surrogate.Options{{}, {Inducing: 20}} {
		m := must(surrogate.FitOutputs(t.Context(), x, rows, options))
		samePredictions(t, "the varying one", m.Output(1), must(surrogate.Fit(t.Context(), x, y, options)), x, 1e-9)
		means, _ := m.Predict(x[0])
		allNear(t, "the constant ones", []float64{means[0], means[2]}, []float64{1000, 0}, 0)
	}
}
