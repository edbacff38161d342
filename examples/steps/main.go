// Steps runs Bayesian optimization from its parts, a step at a time, and draws each posterior
// above its expected improvement to steps.png.
package main

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/internal/figure"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

func f(x float64) float64 { return math.Sin(x) + math.Sin(2.3*x)/2 + x/12 }

func main() {
	const steps = 4
	ctx, tried := context.Background(), []float64{0.5, 3, 6.5, 9.5}
	grid, panels := floats.Span(make([]float64, 300), 0, 10), make([]*plot.Plot, 2*steps)
	for step := range steps {
		y := figure.Values(f, tried)
		gp, err := surrogate.New(figure.Points(tried), y, surrogate.Options{Kernel: kernels.Matern52(1.5), Noise: surrogate.FixedNoise(0)})
		if err != nil {
			log.Fatal(err)
		}
		surface := acquisition.Over(gp, acquisition.EI{}, floats.Min(y))
		next, err := acquisition.Maximize(ctx, surface, acquisition.Box{Lower: []float64{0}, Upper: []float64{10}}, acquisition.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("step %d tries x = %.2f\n", step+1, next.X[0])

		means, stds, scores := make([]float64, len(grid)), make([]float64, len(grid)), make([]float64, len(grid))
		gp.PredictTo(means, stds, figure.Points(grid))
		surface(scores, nil, figure.Points(grid))
		above, below := plot.New(), plot.New()
		above.Title.Text, below.Title.Text = fmt.Sprint("Step ", step+1), "Expected improvement"
		above.Add(figure.Band(grid, means, stds), figure.Line(grid, figure.Values(f, grid), figure.Grey),
			figure.Line(grid, means, figure.Blue), figure.Dots(tried, y, figure.Orange))
		below.Add(figure.Line(grid, figure.Values(math.Exp, scores), figure.Blue), figure.Dots(next.X, []float64{math.Exp(next.Score)}, figure.Orange))
		panels[step], panels[steps+step], tried = above, below, append(tried, next.X[0])
	}
	if err := figure.SaveGrid("steps.png", panels, steps, 220, 160); err != nil {
		log.Fatal(err)
	}
}
