package surrogate

import (
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/kernels"
)

// Noise describes the errors of the observations. All its variances are in the units of y, squared.
// The zero value learns one variance for all samples.
type Noise struct {
	white kernels.Hyper
	each  []float64
}

// FixedNoise is one known variance for all samples. Zero is for exact observations.
func FixedNoise(variance float64) Noise {
	return Noise{white: kernels.Hyper{Values: []float64{variance}, Fixed: true}}
}

// SampleNoise is a known variance for each sample.
func SampleNoise(variances []float64) Noise { return FixedNoise(0).Plus(variances) }

// LearnedNoise is one variance for all samples, which a fit learns from the given start.
func LearnedNoise(start float64) Noise { return Noise{white: kernels.Hyper{Values: []float64{start}}} }

// Bounded limits a learned variance.
func (n Noise) Bounded(lower, upper float64) Noise {
	n.white.Min, n.white.Max = lower, upper
	return n
}

// WithPrior gives a prior to a learned variance.
func (n Noise) WithPrior(prior kernels.Prior) Noise {
	n.white.Prior = prior
	return n
}

// Plus adds a known variance for each sample to the one that all share.
func (n Noise) Plus(variances []float64) Noise {
	n.each = append([]float64{}, variances...)
	return n
}

// adapt returns the shared variance as a hyperparameter of the targets divided by scale,
// whose mean square is variance.
func (n Noise) adapt(variance, scale float64) (kernels.Hyper, error) {
	h := n.white
	if len(h.Values) > 0 && !(h.Values[0] >= 0) {
		return h, fmt.Errorf("noise is %v: a variance must not be negative", h.Values[0])
	}
	h.Name, h.Typical = "noise", []float64{variance / 100}
	h.Min, h.Max = h.Min/scale/scale, h.Max/scale/scale
	if len(h.Values) == 0 {
		h.Values = slices.Clone(h.Typical)
	} else {
		h.Values = []float64{h.Values[0] / scale / scale}
	}
	if h.Fixed && h.Values[0] == 0 {
		return h, nil
	}
	if h.Min == 0 {
		h.Min = min(1e-10*variance, h.Values[0]) // keeps the matrix well enough conditioned
	}
	if h.Prior != nil {
		h.Prior = shiftedPrior{h.Prior, 2 * math.Log(scale)}
	}
	return h.Adapt(kernels.Scale{})
}

// shiftedPrior applies a prior in y's units to a standardized variance.
type shiftedPrior struct {
	kernels.Prior
	shift float64
}

func (p shiftedPrior) LogDensity(gradient, logs []float64) float64 {
	return p.Prior.LogDensity(gradient, []float64{logs[0] + p.shift})
}

// sampleVariances checks a variance for each of n samples, and standardizes them. Nil stands for zeros.
func sampleVariances(variances []float64, n int, scale float64) ([]float64, error) {
	if variances != nil && len(variances) != n {
		return nil, fmt.Errorf("there are %d noise variances for %d samples", len(variances), n)
	}
	standardized := make([]float64, n)
	for i, v := range variances {
		if !(v >= 0) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("the noise variance of sample %d is %v: it must be finite and not negative", i, v)
		}
		standardized[i] = v / scale / scale
	}
	return standardized, nil
}
