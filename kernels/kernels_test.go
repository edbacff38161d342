package kernels_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/tune/tune/internal/simd/simdtest"
	"github.com/tune/tune/kernels"
)

func matern52(r float64) float64 {
	t := r * math.Sqrt(5)
	return (1 + t + t*t/3) * math.Exp(-t)
}

func cauchy(r float64) float64 { return 1 / (1 + r*r) }

// mismatch is the distance between two categories.
func mismatch(a, b float64) float64 {
	if a == b {
		return 0
	}
	return 1
}

var formulas = []struct {
	kernel  kernels.Kernel
	formula func(x, y []float64) float64
}{
	{
		kernel: kernels.On(kernels.Categorical(1, 2), 2, 1),
		formula: func(x, y []float64) float64 {
			return math.Exp(-mismatch(x[2], y[2])/2 - mismatch(x[1], y[1])/8)
		},
	},
	{
		kernel: kernels.Unordered(kernels.Matern52(2), 1, 2),
		formula: func(x, y []float64) float64 {
			squared := math.Pow(x[0]-y[0], 2) + mismatch(x[1], y[1]) + mismatch(x[2], y[2])
			return matern52(math.Sqrt(squared) / 2)
		},
	},
	{
		kernel: kernels.Unordered(kernels.Additive(1, 2, 3), 2),
		formula: func(x, y []float64) float64 {
			return (cauchy(x[0]-y[0]) + cauchy((x[1]-y[1])/2) + cauchy(mismatch(x[2], y[2])/3)) / 3
		},
	},
	{
		kernel:  kernels.On(kernels.Cauchy(2, 3), 0, 1),
		formula: func(x, y []float64) float64 { return cauchy(math.Hypot((x[0]-y[0])/2, (x[1]-y[1])/3)) },
	},
	{
		kernel:  kernels.On(kernels.Power(kernels.DotProduct(0), 5), 0),
		formula: func(x, y []float64) float64 { return math.Pow(x[0]*y[0], 5) },
	},
}

// The kernels that scikit-learn has are compared with it in package surrogate.
func TestTheOthersMatchTheirFormulas(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x := make([][]float64, 30)
	for i := range x { // a number, and two categories whose codes lie close together and far apart
		x[i] = []float64{rng.NormFloat64(), float64(rng.IntN(3)) / 8, float64(rng.IntN(2)) * 1e9}
	}
	y := x[3:]
	for _, c := range formulas {
		want := mat.NewDense(len(x), len(y), nil)
		want.Apply(func(i, j int, _ float64) float64 { return c.formula(x[i], y[j]) }, want)
		simdtest.EachPath(t, func(t *testing.T) {
			got, err := kernels.Matrix(c.kernel, x, y)
			if err != nil || !mat.EqualApprox(got, want, 1e-13) {
				t.Errorf("%v differs from its formula (%v)", c.kernel, err)
			}
		})
	}
}

func TestKernelsAreImmutable(t *testing.T) {
	lengths := []float64{1, 2}
	k := kernels.Sum(kernels.RBF(lengths...))
	lengths[0] = 7
	k.Hypers()[0].Values[1] = 7
	kernels.Fixed(k, "length")
	if k.String() != "RBF(length=[1 2])" || k.Hypers()[0].Fixed {
		t.Errorf("the kernel has become %v", k)
	}
}

func TestACallersMistakeIsNamed(t *testing.T) {
	x := [][]float64{{1, 2}, {3}}
	if _, err := kernels.Matrix(nil, x[:1], x[:1]); err == nil {
		t.Error("a nil kernel has a matrix")
	}
	for want, call := range map[string]func(){
		"the kernel is nil":      func() { kernels.Fixed(nil, "length") },
		"at least one point":     func() { kernels.ScaleOf(nil, 1) },
		"all of the same length": func() { kernels.ScaleOf(x, 1) },
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("the panic is %q", got)
				}
			}()
			call()
		})
	}
}
