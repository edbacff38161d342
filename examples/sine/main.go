// Sine fits a Gaussian process to noisy samples of x·sin(x) − x, and draws it to sine.png.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"

	"github.com/tune/tune/internal/figure"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func f(x float64) float64 { return x*math.Sin(x) - x }

func main() {
	rng := rand.New(rand.NewPCG(1, 1))
	sampled, y := floats.Span(make([]float64, 20), 0, 10), []float64{}
	for _, x := range sampled {
		y = append(y, f(x)+0.5*rng.NormFloat64())
	}
	gp, err := surrogate.Fit(context.Background(), figure.Points(sampled), y, surrogate.Options{
		Kernel:   kernels.Product(kernels.Constant(0.1), kernels.Bounded(kernels.RBF(10), "length", 0.01, 100)),
		Noise:    surrogate.FixedNoise(0.3),
		Restarts: 3,
		Raw:      true,
	})
	if err != nil {
		log.Fatal(err)
	}
	grid := floats.Span(make([]float64, 200), 0, 10)
	means, stds := make([]float64, len(grid)), make([]float64, len(grid))
	gp.PredictTo(means, stds, figure.Points(grid))
	fmt.Println(gp.Kernel())

	p := plot.New()
	band, truth := figure.Band(grid, means, stds), figure.Line(grid, figure.Values(f, grid), figure.Grey)
	mean, samples := figure.Line(grid, means, figure.Blue), figure.Dots(sampled, y, figure.Orange)
	p.Add(band, truth, mean, samples)
	p.Title.Text, p.X.Label.Text, p.Legend.Left = gp.Kernel().String(), "x", true
	p.Legend.Add("x·sin(x) − x", truth)
	p.Legend.Add("samples", samples)
	p.Legend.Add("prediction", mean)
	p.Legend.Add("±2 standard deviations", band)
	if err := figure.SaveGrid("sine.png", []*plot.Plot{p}, 1, 540, 320); err != nil {
		log.Fatal(err)
	}
}
