package model

import (
	"cmp"
	"math"

	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// A Prior is a log-normal distribution that may be wider above its median than below.
type Prior struct{ LogMedian, Below, Above float64 }

// LogDensity implements kernels.Prior.
func (p Prior) LogDensity(gradient, logs []float64) float64 {
	sigma := p.Below
	if logs[0] > p.LogMedian {
		sigma = p.Above
	}
	z := (logs[0] - p.LogMedian) / sigma
	gradient[0] -= z / sigma
	return -z*z/2 - math.Log(p.Below+p.Above)
}

// The bounds of a fit, beyond which its matrix would be too ill-conditioned. The outcome's variance is 1.
const (
	leastVariance, mostVariance = 1e-8, 1e5
	leastLength, mostLength     = 1e-3, 1e3
	leastNoise, mostNoise       = 1e-9, 3
)

func (p Problem) noise(d Data, spec Spec) surrogate.Noise {
	prior := cmp.Or(spec.noise, p.Config.ExactNoise)
	if d.Noisy {
		prior = p.Config.NoisyNoise
	}
	return surrogate.LearnedNoise(math.Exp(prior.LogMedian)).Bounded(leastNoise, mostNoise).WithPrior(prior)
}

// withLengthPrior gives a prior to the lengths that have none.
func withLengthPrior(k kernels.Kernel, prior kernels.Prior) kernels.Kernel {
	hypers := k.Hypers()
	for i, h := range hypers {
		if h.Name == "length" && h.Prior == nil {
			hypers[i].Prior = prior
		}
	}
	return k.With(hypers)
}

// A priorOfSome sees only the chosen values, so that those which are tied count once.
type priorOfSome struct {
	kernels.Prior
	chosen []int
}

// LogDensity implements kernels.Prior.
func (p priorOfSome) LogDensity(gradient, logs []float64) float64 {
	slopes := xslices.Pick(gradient, p.chosen)
	logDensity := p.Prior.LogDensity(slopes, xslices.Pick(logs, p.chosen))
	for i, k := range p.chosen {
		gradient[k] = slopes[i]
	}
	return logDensity
}
