package kernels_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"math"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func Example() {
	trend := kernels.Power(kernels.Sum(kernels.Constant(1), kernels.DotProduct(0)), 2)
	season := kernels.Product(kernels.Constant(0.5), kernels.Fixed(kernels.Periodic(1, 12), "period"))
	fmt.Println(kernels.Sum(trend, kernels.On(season, 0)))
	// Output:
	// (Constant(variance=1) + DotProduct(sigma0=0))^2 + On(Constant(variance=0.5) × Periodic(length=1, period=12), [0])
}

func ExampleFunc() {
	formula := func(x, y, values []float64) float64 { return values[0] * min(x[0], y[0]) }
	brownian := kernels.Func("Brownian", formula, kernels.Hyper{Name: "rate", Values: []float64{2}})
	times := [][]float64{{1}, {3}}
	covariance, _ := kernels.Matrix(brownian, times, times)
	fmt.Println(brownian, covariance.RawMatrix().Data)
	// Output: Brownian(rate=2) [2 2 2 6]
}

func ExampleMatern() {
	origin, one := [][]float64{{0}}, [][]float64{{1}}
	for _, nu := range []float64{0.5, 0.8, 4, math.Inf(1)} {
		k := kernels.Matern(nu, 2)
		covariance, _ := kernels.Matrix(k, origin, one)
		fmt.Printf("%v: %.4f\n", k, covariance.At(0, 0))
	}
	// Output:
	// Matern12(length=2): 0.6065
	// Matern(nu=0.8, length=2): 0.6958
	// Matern(nu=4, length=2): 0.8515
	// Matern(nu=+Inf, length=2): 0.8825
}

func ExampleTerm() {
	var show func(k kernels.Kernel, indent string)
	show = func(k kernels.Kernel, indent string) {
		term := k.Term()
		switch term.Kind {
		case kernels.KindMatern:
			fmt.Println(indent+"Matérn of ν", term.Nu, term.Hypers)
		case kernels.KindOn:
			fmt.Println(indent+"on the inputs", term.Inputs)
		default:
			fmt.Println(indent+string(term.Kind), term.Hypers)
		}
		for _, part := range term.Parts {
			show(part, indent+"  ")
		}
	}
	show(kernels.Product(kernels.Constant(2), kernels.On(kernels.Matern52(1, 3), 0, 2)), "")
	// Output:
	// Product []
	//   Constant [variance=2]
	//   on the inputs [0 2]
	//     Matérn of ν 2.5 [length=[1 3]]
}

func ExampleParse() {
	data, err := json.Marshal(kernels.Fixed(kernels.Matern(0.8, 2), "length"))
	if err != nil {
		log.Fatal(err)
	}
	k, err := kernels.Parse(data)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(data))
	fmt.Println(k)
	// Output:
	// {"kind":"Matern","nu":0.8,"hypers":[{"name":"length","role":"length","values":[2],"fixed":true}]}
	// Matern(nu=0.8, length=2)
}

// bridge is the Brownian bridge, which is tied down at 0 and at 1.
type bridge struct{}

func (bridge) Covariance(x, y []float64) float64 { return min(x[0], y[0]) - x[0]*y[0] }

func ExampleCustom() {
	k := kernels.Product(kernels.Constant(4), kernels.Custom("Bridge", bridge{}))
	options := surrogate.Options{Kernel: k, Noise: surrogate.FixedNoise(0), Raw: true}
	gp, err := surrogate.New([][]float64{{0.5}}, []float64{1}, options)
	if err != nil {
		log.Fatal(err)
	}
	mean, std := gp.Predict([]float64{0.75})
	fmt.Printf("%v: %.2f ± %.2f\n", k, mean, std)
	// Output: Constant(variance=4) × Bridge(): 0.50 ± 0.71
}

// cosine is cos(ω·(x - y)), with a hyperparameter and the derivative by it.
type cosine struct{ omega float64 }

func (c cosine) Covariance(x, y []float64) float64 { return math.Cos(c.omega * (x[0] - y[0])) }

func (c cosine) Hypers() []kernels.Hyper {
	return []kernels.Hyper{{Name: "omega", Values: []float64{c.omega}}}
}

func (cosine) WithValues(values []float64) kernels.Covariance { return cosine{omega: values[0]} }

func (c cosine) HyperGradient(dst, x, y []float64) {
	dst[0] = -(x[0] - y[0]) * math.Sin(c.omega*(x[0]-y[0]))
}

func ExampleTunable() {
	var x [][]float64
	var y []float64
	for t := 0.0; t < 4; t += 0.25 {
		x = append(x, []float64{t})
		y = append(y, math.Sin(1.3*t))
	}
	k := kernels.Custom("Cosine", cosine{omega: 1})
	options := surrogate.Options{Kernel: k, Noise: surrogate.FixedNoise(1e-4), Raw: true}
	gp, err := surrogate.Fit(context.Background(), x, y, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(gp.Kernel())
	// Output: Cosine(omega=1.3)
}

func ExampleRegister() {
	kernels.Register(kernels.Custom("Cosine", cosine{omega: 1}))

	data, err := json.Marshal(kernels.Sum(kernels.Custom("Cosine", cosine{omega: 2.5}), kernels.RBF(3)))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(kernels.Parse(data))
	// Output: Cosine(omega=2.5) + RBF(length=3) <nil>
}

func ExampleScaleOf() {
	x := [][]float64{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {30_000}}
	scale := kernels.ScaleOf(x, 1)
	fmt.Printf("%.0f, or else %.0f\n", scale.Spreads, scale.Others)
	// Output: [2], or else [[2] [141] [9921]]
}
