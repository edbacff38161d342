package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd/simdtest"
	"github.com/tune/tune/kernels"
)

// The kernels that scikit-learn has are compared with it in package surrogate.
func TestTheOthersMatchTheirFormulas(t *testing.T) {
	rng, points := rand.New(rand.NewPCG(1, 2)), make([][]float64, 30)
	for i := range points {
		points[i] = []float64{rng.NormFloat64(), float64(rng.IntN(3)) / 8, float64(rng.IntN(2)) * 1e9}
	}
	matern := func(r float64) float64 { r *= math.Sqrt(5); return (1 + r + r*r/3) * math.Exp(-r) }
	cauchy := func(r float64) float64 { return 1 / (1 + r*r) }
	differ := func(a, b float64) float64 { return map[bool]float64{true: 1}[a != b] }
	for _, c := range []struct {
		kernels.Kernel
		formula func(x, y []float64) float64
	}{
		{kernels.On(kernels.Categorical(1, 2), 2, 1), func(x, y []float64) float64 { return math.Exp(-differ(x[2], y[2])/2 - differ(x[1], y[1])/8) }},
		{kernels.Unordered(kernels.Matern52(2), 1, 2), func(x, y []float64) float64 {
			return matern(math.Sqrt(math.Pow(x[0]-y[0], 2)+differ(x[1], y[1])+differ(x[2], y[2])) / 2)
		}},
		{kernels.Unordered(kernels.Additive(1, 2, 3), 2), func(x, y []float64) float64 {
			return (cauchy(x[0]-y[0]) + cauchy((x[1]-y[1])/2) + cauchy(differ(x[2], y[2])/3)) / 3
		}},
		{kernels.On(kernels.Cauchy(2, 3), 0, 1), func(x, y []float64) float64 { return cauchy(math.Hypot((x[0]-y[0])/2, (x[1]-y[1])/3)) }},
		{kernels.On(kernels.Power(kernels.DotProduct(0), 5), 0), func(x, y []float64) float64 { return math.Pow(x[0]*y[0], 5) }},
	} {
		simdtest.EachPath(t, func(t *testing.T) {
			want := mat.NewDense(30, 27, nil)
			want.Apply(func(i, j int, _ float64) float64 { return c.formula(points[i], points[3+j]) }, want)
			if got, err := kernels.Matrix(c.Kernel, points, points[3:]); err != nil || !mat.EqualApprox(got, want, 1e-13) {
				t.Errorf("%v differs from its formula (%v)", c.Kernel, err)
			}
		})
	}
}

func TestKernelsAreImmutable(t *testing.T) {
	lengths := []float64{1, 2}
	k := kernels.Sum(kernels.RBF(lengths...))
	lengths[0], k.Hypers()[0].Values[1] = 7, 7
	kernels.Fixed(k, "length")
	if k.String() != "RBF(length=[1 2])" || k.Hypers()[0].Fixed {
		t.Errorf("the kernel has become %v", k)
	}
}

func Example() {
	trend := kernels.Power(kernels.Sum(kernels.Constant(1), kernels.DotProduct(0)), 2)
	season := kernels.Product(kernels.Constant(0.5), kernels.Fixed(kernels.Periodic(1, 12), "period"))
	fmt.Println(kernels.Sum(trend, kernels.On(season, 0)))
	// Output: (Constant(variance=1) + DotProduct(sigma0=0))^2 + On(Constant(variance=0.5) × Periodic(length=1, period=12), [0])
}

func ExampleFunc() {
	brownian := kernels.Func("Brownian", func(x, y, values []float64) float64 { return values[0] * min(x[0], y[0]) },
		kernels.Hyper{Name: "rate", Values: []float64{2}})
	times := [][]float64{{1}, {3}}
	covariance, _ := kernels.Matrix(brownian, times, times)
	fmt.Println(brownian, covariance.RawMatrix().Data)
	// Output: Brownian(rate=2) [2 2 2 6]
}
