// Classifier fits a Gaussian-process classifier to two interlocking arcs, and draws it to classifier.png.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"

	"github.com/tune/tune/internal/figure"
	"github.com/tune/tune/surrogate"
)

// A surface is the probability of the second class, on a grid.
type surface struct{ *surrogate.Classifier }

func (surface) Dims() (columns, rows int) { return 150, 100 }
func (surface) X(column int) float64      { return -1.75 + 0.03*float64(column) }
func (surface) Y(row int) float64         { return -1.25 + 0.03*float64(row) }
func (s surface) Z(column, row int) float64 {
	return s.Probabilities([]float64{s.X(column), s.Y(row)})[1]
}

func main() {
	rng := rand.New(rand.NewPCG(1, 1))
	var (
		x          [][]float64
		labels     []int
		across, up [2][]float64
	)
	for i := range 120 {
		class, side := i%2, float64(i%2)
		sin, cos := math.Sincos(math.Pi * (rng.Float64() + side))
		point := []float64{cos + side + 0.22*rng.NormFloat64(), sin + side/2 + 0.22*rng.NormFloat64()}
		x, labels = append(x, point), append(labels, class)
		across[class], up[class] = append(across[class], point[0]), append(up[class], point[1])
	}
	classifier, err := surrogate.FitClassifier(context.Background(), x, labels, surrogate.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(classifier.Kernels()[0])

	p, colours := plot.New(), moreland.SmoothBlueRed()
	colours.SetMax(1)
	heat := plotter.NewHeatMap(surface{classifier}, colours.Palette(40))
	heat.Min, heat.Max, heat.Rasterized = -0.6, 1.6, true // keeps to the pale middle of the palette
	p.Add(heat, figure.Dots(across[0], up[0], figure.Blue), figure.Dots(across[1], up[1], figure.Orange))
	p.Title.Text = "The probability of each class; grey is undecided"
	if err := figure.SaveGrid("classifier.png", []*plot.Plot{p}, 1, 500, 350); err != nil {
		log.Fatal(err)
	}
}
