package kernels_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	k "github.com/tune/tune/kernels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomPoints(rng *rand.Rand, n, dim int) [][]float64 {
	x := make([][]float64, n)
	for i := range x {
		for range dim {
			x[i] = append(x[i], rng.NormFloat64())
		}
	}
	return x
}

// laplacian is a Func that takes any number of inputs.
var laplacian = k.Func("Laplacian", func(x, y, values []float64) float64 {
	distance := 0.0
	for i := range x {
		distance += math.Abs(x[i] - y[i])
	}
	return values[0] * math.Exp(-distance/values[1])
}, k.Hyper{Name: "shape", Values: []float64{2, 0.7}})

func init() { k.Register(laplacian) }

// randomKernel draws a valid kernel on dim inputs, of any kind, with at most depth levels below its root.
func randomKernel(rng *rand.Rand, dim, depth int) k.Kernel {
	if depth == 0 || rng.IntN(4) == 0 {
		return withRandomOptions(rng, randomLeaf(rng, dim))
	}
	part := func(dim int) k.Kernel { return randomKernel(rng, dim, depth-1) }
	inputs := rng.Perm(dim)[:1+rng.IntN(dim)]
	switch rng.IntN(5) {
	case 0:
		return k.Sum(part(dim), part(dim), part(dim))
	case 1:
		return k.Product(part(dim), part(dim))
	case 2:
		return k.Power(part(dim), float64(1+rng.IntN(3)))
	case 3:
		return k.On(part(len(inputs)), inputs...)
	default:
		return k.Unordered(part(dim), inputs...)
	}
}

func randomLeaf(rng *rand.Rand, dim int) k.Kernel {
	value := func() float64 { return math.Exp(rng.NormFloat64()) }
	var lengths []float64
	for range []int{0, 1, dim}[rng.IntN(3)] {
		lengths = append(lengths, value())
	}
	leaves := []k.Kernel{
		k.Additive(lengths...), k.Categorical(lengths...), k.Cauchy(lengths...), k.RBF(lengths...),
		k.Matern12(lengths...), k.Matern32(lengths...), k.Matern52(lengths...),
		k.Matern(value(), lengths...), k.Matern(math.Inf(1), lengths...),
		k.Constant(value()), k.DotProduct(value()), k.DotProduct(0),
		k.Periodic(value(), value()), k.RationalQuadratic(value(), value()), laplacian,
	}
	return leaves[rng.IntN(len(leaves))]
}

func withRandomOptions(rng *rand.Rand, kernel k.Kernel) k.Kernel {
	name := kernel.Hypers()[0].Name
	options := []k.Kernel{
		kernel,
		k.Fixed(kernel, name),
		k.Bounded(kernel, name, rng.Float64()/1000, math.Inf(1)),
		k.Bounded(kernel, name, 0, 1000+rng.Float64()),
		k.WithPrior(kernel, name, k.Gamma{Shape: rng.Float64(), Rate: rng.Float64()}),
		k.WithPrior(kernel, name, k.LogNormal{Median: rng.Float64(), Sigma: rng.Float64(), Shared: rng.Float64()}),
	}
	return options[rng.IntN(len(options))]
}

func TestASavedKernelComesBackExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	x, other := randomPoints(rng, 9, 3), randomPoints(rng, 5, 3)
	for range 300 {
		given := randomKernel(rng, 3, 3)
		adapted := must(given.Adapt(k.ScaleOf(x, 2)))
		for _, kernel := range []k.Kernel{given, adapted} {
			parsed := must(k.Parse(must(json.Marshal(kernel))))
			if parsed.String() != kernel.String() || !reflect.DeepEqual(parsed.Hypers(), kernel.Hypers()) {
				t.Fatalf("%v came back as %v, with %#v", kernel, parsed, parsed.Hypers())
			}
			if !mat.Equal(must(k.Matrix(parsed, x, other)), must(k.Matrix(kernel, x, other))) {
				t.Fatalf("%v came back with other covariances", kernel)
			}
		}
		again := must(must(k.Parse(must(json.Marshal(adapted)))).Adapt(k.ScaleOf(other, 1e9)))
		if !slices.Equal(k.Values(again.Hypers()), k.Values(adapted.Hypers())) {
			t.Fatalf("other data has changed %v to %v", adapted, again)
		}
	}
}

type flatPrior struct{}

func (flatPrior) LogDensity(_, _ []float64) float64 { return 0 }

func TestALoneHyperIsSaved(t *testing.T) {
	gamma := k.Gamma{Shape: 2, Rate: 1.0 / 3}
	for _, c := range []struct{ given, want k.Prior }{
		{given: gamma, want: gamma},
		{given: &gamma, want: gamma},
		{given: flatPrior{}, want: nil},
	} {
		h := k.Hyper{Name: "noise", Values: []float64{5e-324, 0.1}, Max: math.Inf(1), Fixed: true, Prior: c.given}
		var got k.Hyper
		err := json.Unmarshal(must(json.Marshal(h)), &got)
		h.Prior = c.want
		if err != nil || !reflect.DeepEqual(got, h) {
			t.Errorf("%#v came back as %#v (%v)", h, got, err)
		}
	}
}

func TestAnUnregisteredKernelNamesTheRemedy(t *testing.T) {
	unknown := k.Func("Unknown", func(_, _, _ []float64) float64 { return 1 })
	_, err := k.Parse(must(json.Marshal(k.Sum(k.RBF(), unknown))))
	if !errors.Is(err, k.ErrUnregistered) || !strings.Contains(err.Error(), "kernels.Register") {
		t.Errorf("the error is %v", err)
	}
}
