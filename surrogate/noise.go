package surrogate

import (
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/kernels"
)

// Noise describes the errors of the observations. All its variances are in the units of y, squared.
// The zero value learns one variance for all samples.
type Noise struct {
	shared    kernels.Hyper // the variance of all samples
	perSample []float64     // each sample's own, or nil
}

// FixedNoise is one known variance for all samples. Zero is for exact observations.
func FixedNoise(variance float64) Noise {
	return Noise{shared: kernels.Hyper{Values: []float64{variance}, Fixed: true}}
}

// SampleNoise is a known variance for each sample.
func SampleNoise(variances []float64) Noise { return FixedNoise(0).Plus(variances) }

// LearnedNoise is one variance for all samples, which a fit learns from the given start.
func LearnedNoise(start float64) Noise {
	return Noise{shared: kernels.Hyper{Values: []float64{start}}}
}

// Bounded limits a learned variance.
func (n Noise) Bounded(lower, upper float64) Noise {
	n.shared.Min = lower
	n.shared.Max = upper
	return n
}

// WithPrior gives a prior to a learned variance.
func (n Noise) WithPrior(prior kernels.Prior) Noise {
	n.shared.Prior = prior
	return n
}

// Plus adds a known variance for each sample to the one that all share.
func (n Noise) Plus(variances []float64) Noise {
	n.perSample = append([]float64{}, variances...) // never nil, so that its length is checked
	return n
}

const (
	// typicalSignalToNoise, a ratio of variances, starts a fit from noise of a tenth of the targets' deviation.
	typicalSignalToNoise = 100
	// leastNoiseShare of the targets' variance is the default lower bound. It keeps K well enough conditioned.
	leastNoiseShare = 1e-10
)

// adapt returns the shared variance as a hyperparameter of the targets divided by scale,
// whose mean square is variance.
func (n Noise) adapt(variance, scale float64) (kernels.Hyper, error) {
	h := n.shared
	if len(h.Values) > 0 && !(h.Values[0] >= 0) {
		return h, fmt.Errorf("noise is %v: a variance must not be negative", h.Values[0])
	}
	h.Name = "noise"
	h.Typical = []float64{variance / typicalSignalToNoise}
	h.Min = standardizedVariance(h.Min, scale)
	h.Max = standardizedVariance(h.Max, scale)
	if len(h.Values) == 0 {
		h.Values = slices.Clone(h.Typical)
	} else {
		h.Values = []float64{standardizedVariance(h.Values[0], scale)}
	}
	if h.Fixed && h.Values[0] == 0 { // exact observations
		return h, nil
	}
	if h.Min == 0 {
		h.Min = min(leastNoiseShare*variance, h.Values[0])
	}
	if h.Prior != nil {
		h.Prior = shiftedPrior{Prior: h.Prior, shift: 2 * math.Log(scale)}
	}
	return h.Adapt(kernels.Scale{})
}

// standardizedVariance divides by the scale twice, as its square may overflow.
func standardizedVariance(variance, scale float64) float64 { return variance / scale / scale }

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
		if v < 0 || !xmath.IsFinite(v) {
			return nil, fmt.Errorf("the noise variance of sample %d is %v: it must be finite and not negative", i, v)
		}
		standardized[i] = standardizedVariance(v, scale)
	}
	return standardized, nil
}
