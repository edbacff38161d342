package surrogate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func ExampleFit() {
	var x [][]float64
	var y []float64
	for t := 0.0; t < 10; t += 0.5 {
		x = append(x, []float64{t})
		y = append(y, 100*math.Sin(t))
	}
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{})
	if err != nil {
		panic(err)
	}
	mean, std := gp.Predict([]float64{math.Pi / 2})
	fmt.Printf("%.0f ± %.0f\n", mean, std)
	// Output: 100 ± 0
}

func ExampleNew() {
	gp, err := surrogate.New([][]float64{{0}}, []float64{2}, surrogate.Options{
		Kernel: kernels.RBF(1),
		Noise:  surrogate.FixedNoise(1),
		Raw:    true,
	})
	if err != nil {
		panic(err)
	}
	low, high := gp.Interval([]float64{0}, 0.95)
	fmt.Printf("%.2f to %.2f\n", low, high)
	// Output: -0.39 to 2.39
}

func ExampleFitClassifier() {
	x := [][]float64{{1}, {2}, {3}, {4}, {6}, {7}, {8}, {9}}
	labels := []int{0, 0, 0, 0, 5, 5, 5, 5}
	c, err := surrogate.FitClassifier(context.Background(), x, labels, surrogate.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f %d\n", c.Probabilities([]float64{5}), c.Predict([]float64{8}))
	// Output: [0.5 0.5] 5
}

// samples returns n points from 0 to 10, and a function's values there with a little noise.
func samples(n int, f func(t float64) float64) (x [][]float64, y []float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		t := 10 * float64(i) / float64(n)
		x = append(x, []float64{t})
		y = append(y, f(t)+0.02*rng.NormFloat64())
	}
	return x, y
}

func ExampleGP_MarshalJSON() {
	x, y := samples(40, math.Sin)
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{})
	if err != nil {
		panic(err)
	}
	data, err := json.Marshal(gp)
	if err != nil {
		panic(err)
	}

	var loaded surrogate.GP
	if err := json.Unmarshal(data, &loaded); err != nil {
		panic(err)
	}
	before, _ := gp.Predict([]float64{2})
	after, _ := loaded.Predict([]float64{2})
	fmt.Printf("%.1f %v\n", after, after == before)
	// Output: 0.9 true
}

func ExampleFit_sparse() {
	x, y := samples(100_000, math.Sin)
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{Inducing: 30})
	if err != nil {
		panic(err)
	}
	mean, _ := gp.Predict([]float64{2})
	fmt.Printf("%.2f from %d inducing points\n", mean, len(gp.InducingPoints()))
	// Output: 0.91 from 30 inducing points
}

func ExampleFitOutputs() {
	x, sines := samples(60, math.Sin)
	_, cosines := samples(60, math.Cos)
	var y [][]float64
	for i := range x {
		y = append(y, []float64{sines[i], 500 + 10*cosines[i]})
	}
	model, err := surrogate.FitOutputs(context.Background(), x, y, surrogate.Options{})
	if err != nil {
		panic(err)
	}
	means, _ := model.Predict([]float64{math.Pi / 2})
	fmt.Printf("%.0f\n", means)
	// Output: [1 500]
}

func ExampleLinearMean() {
	x, y := samples(60, func(t float64) float64 { return 3*t + math.Sin(4*t) })
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{Mean: surrogate.LinearMean()})
	if err != nil {
		panic(err)
	}
	_, slopes := gp.Trend()
	fmt.Printf("%.0f\n", slopes)
	// Output: [3]
}

func ExampleMeanFunc() {
	fall := surrogate.MeanFunc("free fall", func(x []float64) float64 { return 4.9 * x[0] * x[0] })
	surrogate.RegisterMean(fall) // needed only to load a saved model

	x, y := samples(60, func(t float64) float64 { return 4.9*t*t + math.Sin(t) })
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{Mean: fall})
	if err != nil {
		panic(err)
	}
	far, _ := gp.Predict([]float64{100})
	fmt.Printf("%.0f\n", far)
	// Output: 49000
}

func ExampleFit_robust() {
	x, y := samples(60, math.Sin)
	y[12], y[40] = -9999, 3
	gp, err := surrogate.Fit(context.Background(), x, y, surrogate.Options{Robust: true})
	if err != nil {
		panic(err)
	}
	mean, _ := gp.Predict(x[12])
	fmt.Printf("%.1f, without %v\n", mean, gp.Outliers())
	// Output: 0.9, without [12 40]
}
