package learners

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xslices"
)

// KernelRidge is kernel ridge regression. It fails where the kernel matrix is indefinite.
type KernelRidge struct {
	Kernel  string // rbf, laplacian, polynomial or sigmoid
	Penalty float64
	Gamma   float64
	Degree  int     // of the polynomial kernel
	Offset  float64 // of the polynomial and sigmoid kernels
	Scaling string
}

// HeldOutError trains the model and scores it.
func (k KernelRidge) HeldOutError(d Data) float64 {
	d = d.scaled(k.Scaling)
	gram := xslices.Matrix(d.training, d.training)
	for i, row := range gram {
		k.similarities(row[:i+1], d.x[i], d.x)
	}
	weights := solveRidge(gram, k.Penalty, d.y[:d.training])
	similarities := make([]float64, d.training)
	return d.heldOutError(func(row int) float64 {
		k.similarities(similarities, d.x[row], d.x)
		return floats.Dot(weights, similarities)
	})
}

// similarities fills out with the kernel between x and the first rows.
func (k KernelRidge) similarities(out, x []float64, rows [][]float64) {
	for j := range out {
		switch k.Kernel {
		case "rbf":
			out[j] = decay(k.Gamma * squaredDistance(x, rows[j]))
		case "laplacian":
			out[j] = decay(k.Gamma * manhattanDistance(x, rows[j]))
		case "sigmoid":
			out[j] = math.Tanh(k.Gamma*floats.Dot(x, rows[j]) + k.Offset)
		case "polynomial":
			base := k.Gamma*floats.Dot(x, rows[j]) + k.Offset
			out[j] = 1
			for range k.Degree {
				out[j] *= base
			}
		}
	}
}

// decay is exp(-x), cut off early as in single precision, since arithmetic on subnormal numbers is slow.
func decay(x float64) float64 {
	const underflow = 87
	if x > underflow {
		return 0
	}
	return math.Exp(-x)
}

// Fourier is ridge regression on the random features of Rahimi and Recht (2007), "Random features for large-scale
// kernel machines".
type Fourier struct {
	Features int
	Kernel   string // rbf or laplacian
	Gamma    float64
	Penalty  float64
	Scaling  string
}

// HeldOutError trains the model and scores it.
func (f Fourier) HeldOutError(d Data) float64 {
	features := f.features(d.scaled(f.Scaling))
	gram := xslices.Matrix(f.Features, f.Features)
	moments := make([]float64, f.Features)
	for i, feature := range features {
		trained := feature[:d.training]
		moments[i] = floats.Dot(trained, d.y[:d.training])
		for j := range i + 1 {
			gram[i][j] = floats.Dot(trained, features[j][:d.training])
		}
	}
	predictions := make([]float64, len(d.y))
	for i, weight := range solveRidge(gram, f.Penalty, moments) {
		floats.AddScaled(predictions, weight, features[i])
	}
	return d.heldOutError(func(row int) float64 { return predictions[row] })
}

// features gives each random feature's value in each row.
func (f Fourier) features(d Data) [][]float64 {
	rng := trainingRandom()
	drawFrequency := func() float64 {
		if f.Kernel == "laplacian" {
			return f.Gamma * math.Tan(math.Pi*(rng.Float64()-0.5))
		}
		return math.Sqrt(2*f.Gamma) * rng.NormFloat64()
	}
	amplitude := math.Sqrt(2 / float64(f.Features))
	features := xslices.Matrix(f.Features, len(d.x))
	for _, feature := range features {
		frequencies := vector(d.width(), drawFrequency)
		phase := 2 * math.Pi * rng.Float64()
		for row, x := range d.x {
			feature[row] = amplitude * math.Cos(floats.Dot(frequencies, x)+phase)
		}
	}
	return features
}
