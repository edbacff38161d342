package kernels_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	k "github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// bell is Constant(Height) × RBF(Width), on two inputs.
type bell struct {
	Height, Width float64
	calls         *atomic.Int64 // of Covariance
}

func (b bell) at(x, y []float64) (value, squared float64) {
	squared = math.Pow(floats.Distance(x, y, 2)/b.Width, 2)
	return b.Height * math.Exp(-squared/2), squared
}

func (b bell) Covariance(x, y []float64) float64 {
	b.calls.Add(1)
	value, _ := b.at(x, y)
	return value
}

func (b bell) Hypers() []k.Hyper {
	return []k.Hyper{{Name: "height", Values: []float64{b.Height}}, {Name: "length", Values: []float64{b.Width}}}
}

func (b bell) WithValues(values []float64) k.Covariance {
	return bell{Height: values[0], Width: values[1], calls: b.calls}
}

func (bell) CheckInputs(count int) error {
	if count != 2 {
		return fmt.Errorf("it takes 2 inputs, not %d", count)
	}
	return nil
}

// exactBell is a bell with derivatives.
type exactBell struct{ bell }

func (b exactBell) WithValues(values []float64) k.Covariance {
	return exactBell{bell{Height: values[0], Width: values[1], calls: b.calls}}
}

func (b exactBell) HyperGradient(dst, x, y []float64) {
	value, squared := b.at(x, y)
	dst[0] += value / b.Height
	dst[1] += value * squared / b.Width
}

func (b exactBell) InputGradient(dst, x, y []float64) {
	value, _ := b.at(x, y)
	for i := range dst {
		dst[i] += value * (x[i] - y[i]) / (b.Width * b.Width)
	}
}

func newBell(height, width float64) bell {
	return bell{Height: height, Width: width, calls: new(atomic.Int64)}
}

func sampledSine(rng *rand.Rand, n int) (x [][]float64, y []float64) {
	x = randomPoints(rng, n, 3)
	for _, point := range x {
		y = append(y, math.Sin(2*point[0])+point[2]+0.1*rng.NormFloat64())
	}
	return x, y
}

// within puts a kernel on two inputs into a formula on three.
func within(kernel k.Kernel) k.Kernel {
	return k.Sum(k.Constant(0.3), k.Product(k.On(kernel, 2, 0), k.Cauchy(4)))
}

// allOutputs has the likelihood, the predictions at the queries, and the gradients of both.
func allOutputs(gp *surrogate.GP, queries [][]float64) []float64 {
	all := append(gp.LikelihoodGradient(), gp.LogMarginalLikelihood())
	for _, query := range queries {
		outputs := make([]float64, 8)
		meanSlopes, stdSlopes := [][]float64{outputs[2:5]}, [][]float64{outputs[5:]}
		gp.GradientsTo(outputs[:1], outputs[1:2], meanSlopes, stdSlopes, [][]float64{query})
		all = append(all, outputs...)
	}
	return all
}

func TestACustomKernelActsAsItsBuiltInTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		x, y := sampledSine(rng, 1+rng.IntN(60))
		queries := randomPoints(rng, 3, 3)
		outputs := func(kernel k.Kernel) []float64 {
			return allOutputs(must(surrogate.New(x, y, surrogate.Options{Kernel: within(kernel)})), queries)
		}
		b := newBell(logUniform(rng, 0.3, 3), logUniform(rng, 0.3, 3))
		want := outputs(k.Product(k.Constant(b.Height), k.RBF(b.Width)))
		if got := outputs(k.Custom("Bell", b)); !floats.EqualApprox(got, want, 1e-5) {
			t.Errorf("central differences give %v, want %v", got, want)
		}
		callsWithDifferences := b.calls.Swap(0)
		if got := outputs(k.Custom("Bell", exactBell{b})); !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("exact derivatives give %v, want %v", got, want)
		}
		if calls := b.calls.Load(); calls >= callsWithDifferences {
			t.Errorf("exact derivatives take %d covariances, and differences %d", calls, callsWithDifferences)
		}
	}
}

func TestACustomKernelIsFittedAndSaved(t *testing.T) {
	x, y := sampledSine(rand.New(rand.NewPCG(3, 4)), 40)
	fit := func(kernel k.Kernel) *surrogate.GP {
		return must(surrogate.Fit(t.Context(), x, y, surrogate.Options{Kernel: within(kernel)}))
	}
	own := k.Custom("Bell", exactBell{newBell(1, 1)})
	gp, twin := fit(own), fit(k.Product(k.Constant(1), k.RBF(1)))
	if got, want := gp.LogMarginalLikelihood(), twin.LogMarginalLikelihood(); math.Abs(got-want) > 1e-3 {
		t.Errorf("%v reaches %v, and %v reaches %v", gp.Kernel(), got, twin.Kernel(), want)
	}

	k.Register(own)
	parsed := must(k.Parse(must(json.Marshal(gp.Kernel()))))
	if !mat.Equal(must(k.Matrix(parsed, x, x)), must(k.Matrix(gp.Kernel(), x, x))) {
		t.Errorf("%v came back as %v", gp.Kernel(), parsed)
	}
}

type monomial struct{ Degree int }

func (m monomial) Covariance(x, y []float64) float64 { return math.Pow(x[0]*y[0], float64(m.Degree)) }

func TestANameThatStandsForTwoKernelsIsNoticed(t *testing.T) {
	k.Register(k.Custom("Monomial", monomial{Degree: 2}))
	_, err := k.Parse(must(json.Marshal(k.Custom("Monomial", monomial{Degree: 3}))))
	if err == nil || !strings.Contains(err.Error(), "saved with Degree=3, and is registered with Degree=2") {
		t.Errorf("the error is %v", err)
	}

	defer func() {
		if recover() == nil {
			t.Error("one name is registered for two types")
		}
	}()
	k.Register(k.Custom("Monomial", newBell(1, 1)))
}

func TestACustomKernelIsChecked(t *testing.T) {
	x := [][]float64{{1, 2, 3}}
	for want, kernel := range map[string]k.Kernel{
		"Bell: it takes 2 inputs, not 3": k.Custom("Bell", newBell(1, 1)),
		"Bell: height is -1":             k.On(k.Custom("Bell", newBell(-1, 1)), 0, 1),
		"None: the covariance is nil":    k.Custom("None", nil),
		"Void: the covariance is nil":    k.Func("Void", nil),
	} {
		if _, err := k.Matrix(kernel, x, x); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}

func TestATermDescribesItsKernel(t *testing.T) {
	part := k.RBF(1)
	for _, c := range []struct {
		kernel k.Kernel
		want   k.Term
	}{
		{kernel: k.Matern32(1), want: k.Term{Kind: k.KindMatern, Nu: 1.5, Hypers: part.Hypers()}},
		{kernel: k.Power(part, 3), want: k.Term{Kind: k.KindPower, Exponent: 3, Parts: []k.Kernel{part}}},
		{kernel: k.On(part, 2, 0), want: k.Term{Kind: k.KindOn, Inputs: []int{2, 0}, Parts: []k.Kernel{part}}},
		{kernel: k.Sum(part, nil), want: k.Term{Kind: k.KindSum, Parts: []k.Kernel{part, nil}}},
		{kernel: laplacian, want: k.Term{Kind: k.KindCustom, Name: "Laplacian", Hypers: laplacian.Hypers()}},
	} {
		spoiled := c.kernel.Term() // which must not reach the kernel
		clear(spoiled.Inputs)
		clear(spoiled.Parts)
		for _, h := range spoiled.Hypers {
			clear(h.Values)
		}
		if got := c.kernel.Term(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v has the term %+v, want %+v", c.kernel, got, c.want)
		}
	}
}
