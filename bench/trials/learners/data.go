// Package learners trains small models on synthetic data, so that a benchmark can tune real hyperparameters in a
// fraction of a millisecond. Data and training are seeded: the same hyperparameters always give the same model.
package learners

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xslices"
)

// Data is a table whose first rows are for training, and whose other rows are held out.
type Data struct {
	x        [][]float64
	y        []float64 // standardized, or -1 and 1 for classes
	training int       // how many rows
	classes  bool
}

// A Source draws rows from one distribution.
type Source struct {
	classes bool
	row     func(rng *rand.Rand) (x []float64, y float64)
}

// Draw makes a data set. As in real tables, its columns come in different units.
func (s Source) Draw(training, heldOut int, seed uint64) Data {
	rng := rand.New(rand.NewPCG(seed, 0))
	d := Data{training: training, classes: s.classes}
	for range training + heldOut {
		x, y := s.row(rng)
		d.x = append(d.x, x)
		d.y = append(d.y, y)
	}
	for column := range d.width() {
		unit := math.Exp(rng.NormFloat64())
		for _, x := range d.x {
			x[column] *= unit
		}
	}
	if !s.classes {
		mean, deviation := stat.MeanStdDev(d.y[:training], nil)
		floats.AddConst(-mean, d.y)
		floats.Scale(1/deviation, d.y)
	}
	return d
}

// Friedman is the first regression of Friedman (1991), "Multivariate adaptive regression splines", with two
// useless features.
var Friedman = Source{row: func(rng *rand.Rand) ([]float64, float64) {
	x := vector(7, rng.Float64)
	y := 10*math.Sin(math.Pi*x[0]*x[1]) + 20*square(x[2]-0.5) + 10*x[3] + 5*x[4]
	return x, y + rng.NormFloat64()
}}

// Ripples is a regression on a wave and a step, with one useless feature and a few outliers.
var Ripples = Source{row: func(rng *rand.Rand) ([]float64, float64) {
	x := vector(4, rng.Float64)
	y := math.Sin(6*x[0])*(0.5+x[1]) + 0.6*math.Round(x[2])
	noise := 0.12 * rng.NormFloat64()
	if rng.Float64() < 0.05 {
		noise *= 5
	}
	return x, y + noise
}}

// Sparse is a linear regression on 4 of 24 features, each of which is correlated with the one before it.
var Sparse = Source{row: func(rng *rand.Rand) ([]float64, float64) {
	x := vector(24, rng.NormFloat64)
	for k := 1; k < len(x); k++ {
		x[k] += 0.6 * x[k-1]
	}
	return x, 2*x[1] - 1.5*x[7] + x[8] + 0.5*x[19] + 1.2*rng.NormFloat64()
}}

// Votes has classes that a noisy sum of 5 of 16 features decides.
var Votes = Source{classes: true, row: func(rng *rand.Rand) ([]float64, float64) {
	x := vector(16, rng.NormFloat64)
	sum := 0.5 + 1.5*x[0] - x[3] + x[6] - 0.6*x[9] + 0.4*x[12]
	return x, sign(sum + 0.7*rng.NormFloat64())
}}

// Clusters has two classes of three overlapping clusters each, in 3 of 6 features.
var Clusters = Source{classes: true, row: func(rng *rand.Rand) ([]float64, float64) {
	centers := [][]float64{{2, 2, 0}, {1, -2, 2}, {-2, 0, 2}, {-1, 1, -1}, {3, -1, -1}, {-1, -2, -2}}
	cluster := rng.IntN(len(centers))
	x := vector(6, rng.NormFloat64)
	floats.Add(x[:3], centers[cluster])
	return x, float64(cluster%2*2 - 1)
}}

// Spirals has two classes that wind around each other in 2 of 3 features.
var Spirals = Source{classes: true, row: func(rng *rand.Rand) ([]float64, float64) {
	const turns = 1.1
	class := sign(rng.NormFloat64())
	radius := math.Sqrt(rng.Float64())
	sin, cos := math.Sincos(2 * math.Pi * turns * radius)
	x := vector(3, rng.NormFloat64)
	x[0] = class*radius*cos + 0.08*x[0]
	x[1] = class*radius*sin + 0.08*x[1]
	return x, class
}}

func (d Data) width() int {
	return len(d.x[0])
}

// column gives a feature's values in the training rows.
func (d Data) column(feature int) []float64 {
	values := make([]float64, d.training)
	for i := range values {
		values[i] = d.x[i][feature]
	}
	return values
}

// scaled applies a scaling that is fitted on the training rows: "standard", "minmax" or "none".
func (d Data) scaled(scaling string) Data {
	if scaling == "none" {
		return d
	}
	rows := xslices.Matrix(len(d.x), d.width())
	for feature := range d.width() {
		values := d.column(feature)
		origin, unit := stat.MeanStdDev(values, nil)
		if scaling == "minmax" {
			origin = floats.Min(values)
			unit = floats.Max(values) - origin
		}
		for i, x := range d.x {
			rows[i][feature] = (x[feature] - origin) / unit
		}
	}
	d.x = rows
	return d
}

// heldOutError is the error rate for classes, and otherwise the root mean squared error.
// It is NaN if a prediction has overflowed.
func (d Data) heldOutError(predict func(row int) float64) float64 {
	var squares, mistakes float64
	for row := d.training; row < len(d.y); row++ {
		prediction := predict(row)
		squares += square(prediction - d.y[row])
		if sign(prediction) != d.y[row] {
			mistakes++
		}
	}
	count := float64(len(d.y) - d.training)
	switch {
	case math.IsNaN(squares) || math.IsInf(squares, 0):
		return math.NaN()
	case d.classes:
		return mistakes / count
	default:
		return math.Sqrt(squares / count)
	}
}
