package surrogate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd/simdtest"
	"github.com/tune/tune/internal/testenv/slow"
	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// Each point is measured twice here, so that the model is really sparse, and yet can have them all as inducing points.
func TestWithEveryPointInducingASparseModelIsTheExactOne(t *testing.T) {
	distinct, y := wave(50, 3)
	_, other := wave(100, 3)
	x := slices.Concat(distinct, distinct)
	y = append(y, other[:50]...)
	queries, _ := wave(30, 3)
	own := slices.Repeat([]float64{0, 0.1}, 50)
	simdtest.EachPath(t, func(t *testing.T) {
		noise := surrogate.LearnedNoise(0.05).Plus(own)
		options := surrogate.Options{Kernel: k.Matern32(0.4), Noise: noise, Mean: surrogate.LinearMean()}
		exact := must(surrogate.New(x, y, options))
		for _, m := range []int{50, 100, 1000} {
			options.Inducing = m
			sparse := must(surrogate.New(x, y, options))
			if isSparse := sparse.InducingPoints() != nil; isSparse != (m < len(x)) {
				t.Errorf("with %d inducing points, sparse is %v", m, isSparse)
			}
			samePredictions(t, fmt.Sprint(m), sparse, exact, queries, 1e-6)
			near(t, "the likelihood", sparse.LogMarginalLikelihood(), exact.LogMarginalLikelihood(), 1e-4)
			allNear(t, "the gradient", sparse.LikelihoodGradient(), exact.LikelihoodGradient(), 1e-4)
			if !mat.EqualApprox(sparse.Covariance(queries), exact.Covariance(queries), 1e-6) {
				t.Errorf("with %d inducing points, the covariance differs", m)
			}
			means, stds := sparse.LeaveOneOut()
			wantMeans, wantStds := exact.LeaveOneOut()
			allNear(t, "the left-out predictions", slices.Concat(means, stds), slices.Concat(wantMeans, wantStds), 1e-6)
		}
	})
}

func TestTheBoundsGradientsMatchFiniteDifferences(t *testing.T) {
	x, y := wave(53, 3)
	points, _ := wave(26, 3)
	const noise = 0.2
	simdtest.EachPath(t, func(t *testing.T) {
		for _, kernel := range threeInputKernels() {
			model := func(kernel k.Kernel, noise float64, points [][]float64) *surrogate.GP {
				options := surrogate.Options{Kernel: kernel, Noise: surrogate.FixedNoise(noise), Raw: true}
				return must(must(surrogate.New(x, y, options)).WithInducingPoints(points))
			}
			gp := model(kernel, noise, points)
			var logs []float64
			for _, v := range append(k.Values(gp.Kernel().Hypers()), noise) {
				logs = append(logs, math.Log(v))
			}
			want := centralDifferences(func(logs []float64) float64 {
				return model(withLogs(gp.Kernel(), logs), math.Exp(logs[len(logs)-1]), points).LogMarginalLikelihood()
			}, logs, 1e-4)
			allNear(t, kernel.String(), gp.LikelihoodGradient(), want, 1e-4)

			got := gp.InducingGradient()
			for _, i := range []int{0, 25} {
				want := centralDifferences(func(point []float64) float64 {
					moved := slices.Clone(points)
					moved[i] = point
					return model(gp.Kernel(), noise, moved).LogMarginalLikelihood()
				}, points[i], 1e-5)
				allNear(t, kernel.String()+" by a point", []float64{got(i, 0), got(i, 1), got(i, 2)}, want, 1e-4)
			}
		}
	})
}

func TestSparseAddAndLeaveOneOutMatchAFreshModel(t *testing.T) {
	x, y := wave(900, 2)
	options := surrogate.Options{Noise: surrogate.FixedNoise(0.02), Raw: true, Inducing: 30}
	options.Kernel = k.RBF(0.5) // so long that the inducing points reach every new one
	part := must(surrogate.New(x[:101], y[:101], options))
	before, _ := predictions(part, x)
	fresh := func(n int) *surrogate.GP {
		return must(must(surrogate.New(x[:n], y[:n], options)).WithInducingPoints(part.InducingPoints()))
	}
	grown := must(must(part.Add(x[101:102], y[101:102], nil)).Add(x[102:], y[102:], nil))
	samePredictions(t, "after Add", grown, fresh(900), x[:30], 1e-10)
	near(t, "the bound", grown.LogMarginalLikelihood(), fresh(900).LogMarginalLikelihood(), 1e-7)
	if after, _ := predictions(part, x); !slices.Equal(before, after) {
		t.Error("adding changes the first model")
	}

	means, stds := grown.LeaveOneOut()
	mean, std := fresh(899).Predict(x[899])
	near(t, "the left-out mean", means[899], mean, 1e-9)
	near(t, "the left-out deviation", stds[899], math.Sqrt(std*std+0.02), 1e-9)

	small := must(surrogate.New(x[:10], y[:10], options))
	if got := must(small.Add(x[10:], y[10:], nil)).InducingPoints(); len(got) != 30 {
		t.Errorf("a model that has outgrown its limit has %d inducing points", len(got))
	}
}

func TestSparseFitsFindTheFunctionAndTheNoise(t *testing.T) {
	slow.SkipIfShort(t)
	for _, c := range []struct {
		n, dim, inducing int
		noise, mostError float64
	}{
		{n: 3000, dim: 2, inducing: 30, noise: 0.1, mostError: 0.02},
		{n: 3000, dim: 1, inducing: 25, noise: 0, mostError: 0.001},
		{n: 30_000, dim: 1, inducing: 12, noise: 8, mostError: 0.2}, // the first pilot sees only noise
	} {
		rng := rand.New(rand.NewPCG(1, 2))
		x, y := wave(c.n, c.dim)
		for i := range y {
			y[i] = trueWave(x[i]) + c.noise*rng.NormFloat64()
		}
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Inducing: c.inducing}))
		near(t, fmt.Sprint(c, ": the error"), errorOn(gp, c.dim, trueWave), 0, c.mostError)
		near(t, fmt.Sprint(c, ": the noise"), math.Sqrt(gp.NoiseVariance()), c.noise, 0.05*c.noise+0.002)
	}
}

func TestInducingPointsKeepTheirCategories(t *testing.T) {
	x, y := wave(400, 2)
	for i := range x {
		x[i][1] = float64(i%3) / 10
		y[i] += float64(i % 3)
	}
	kernel := k.Product(k.Constant(1), k.Unordered(k.Matern52(), 1))
	gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Kernel: kernel, Inducing: 20}))
	for _, point := range gp.InducingPoints() {
		if !slices.Contains([]float64{0, 0.1, 0.2}, point[1]) {
			t.Errorf("an inducing point has the category %v", point[1])
		}
	}
}

func TestSparseFitsAreTheSameOnAnyNumberOfThreads(t *testing.T) {
	x, y := wave(4000, 2)
	outcome := func(threads int) []float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Inducing: 30}))
		return slices.Concat(predictions(gp, x[:30]))
	}
	if !reflect.DeepEqual(outcome(1), outcome(5)) {
		t.Error("the predictions differ")
	}
}

func TestASparseFitFindsARareDistantCluster(t *testing.T) {
	slow.SkipIfShort(t)
	for n := 20_000; n < 20_004; n++ { // each size is another draw
		x, y := wave(n, 1)
		for _, i := range []int{77, 9000, 15_000} {
			x[i][0] = 8 + x[i][0]/10
			y[i] = 10
		}
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Inducing: 20}))
		mean, _ := gp.Predict(x[77])
		near(t, "the prediction there", mean, 10, 0.5)
		near(t, "the noise", math.Sqrt(gp.NoiseVariance()), 0.05, 0.005)
	}
}

func TestASparseModelFollowsASeriesThatIsAddedTo(t *testing.T) {
	var x [][]float64
	var y []float64
	for i := range 500 {
		x = append(x, []float64{float64(i) / 10})
		y = append(y, math.Sin(float64(i)/10))
	}
	options := surrogate.Options{Kernel: k.RBF(2), Noise: surrogate.FixedNoise(1e-3), Inducing: 60}
	gp := must(surrogate.New(x[:50], y[:50], options))
	for i := 50; i < len(x); i++ {
		gp = must(gp.Add(x[i:i+1], y[i:i+1], nil))
	}
	means, _ := predictions(gp, x)
	allNear(t, "the series", means, y, 0.06)
}

func TestInducingPointsStayWhereAUsersKernelHasSeenData(t *testing.T) {
	slow.SkipIfShort(t)
	x, y := wave(200, 5)
	own := k.Func("bell", func(a, b, values []float64) float64 {
		return math.Exp(-math.Pow(floats.Distance(a, b, 2), 2) / values[0])
	}, k.Hyper{Name: "width", Values: []float64{1}})
	leavesTheCube := func(kernel k.Kernel) bool {
		gp := must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Kernel: kernel, Inducing: 12}))
		coordinates := slices.Concat(gp.InducingPoints()...)
		return slices.Min(coordinates) < 0 || slices.Max(coordinates) > 1
	}
	if leavesTheCube(k.Product(k.Constant(1), own)) {
		t.Error("with the user's kernel, a point has left the data's range")
	}
	if !leavesTheCube(k.Product(k.Constant(1), k.RBF(0.7))) {
		t.Error("with its built-in twin, none has")
	}
}
