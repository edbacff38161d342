package kernels

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// A Prior is a belief about the logarithms of a hyperparameter's values.
type Prior interface {
	// LogDensity returns the log density of logs, up to a constant, and adds its gradient to gradient.
	LogDensity(gradient, logs []float64) float64
}

// LogNormal believes each value's logarithm to be normal about ln(Median), with deviation Sigma.
type LogNormal struct {
	Median, Sigma float64
	// Shared, if not zero, is the deviation of a further shift that all the values share. Then
	// what the data shows of some values moves the belief about the others.
	Shared float64
}

// LogDensity implements Prior.
func (p LogNormal) LogDensity(gradient, logs []float64) (sum float64) {
	// The covariance σ²I + s²11ᵀ is inverted by the Sherman-Morrison formula.
	centre, variance, shared := math.Log(p.Median), p.Sigma*p.Sigma, float64(len(logs))*p.Shared*p.Shared
	shift := (stat.Mean(logs, nil) - centre) * shared / (variance + shared)
	for i, v := range logs {
		pull := (v - centre - shift) / variance
		gradient[i] -= pull
		sum -= pull * (v - centre) / 2
	}
	return sum
}

// Gamma believes each value to have the gamma distribution, whose mean is Shape/Rate.
type Gamma struct{ Shape, Rate float64 }

// LogDensity implements Prior.
func (p Gamma) LogDensity(gradient, logs []float64) (sum float64) {
	for i, v := range logs {
		decay := p.Rate * math.Exp(v)
		gradient[i] += p.Shape - decay
		sum += p.Shape*v - decay
	}
	return sum
}
