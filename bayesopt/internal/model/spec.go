package model

import (
	"slices"

	"github.com/tune/tune/kernels"
)

// A Spec is a model specification: one guess at what kind of function an outcome is. The kernel is a sum of three
// terms: one in which all the inputs interact, one in which each acts alone (Duvenaud, Nickisch and Rasmussen,
// 2011), and a quadratic. A specification says which of them it expects to dominate, and on which scale.
type Spec struct {
	softness float64                                 // of the warp
	shape    func(lengths ...float64) kernels.Kernel // of the interacting term
	spread   float64                                 // of the lengths' logarithms, about their common value
	// The priors of the terms' variances.
	interacting, additive, quadratic Prior
	// length and noise, unless they are zero, replace Config.TypicalLength and Config.ExactNoise.
	length float64
	noise  Prior
}

// The softnesses of the warps.
const (
	unwarped    = 0
	logarithmic = 1    // for a tail of very bad values
	turned      = -0.3 // for a plateau with a few good spots
)

// general is slow to believe that inputs do not interact: a model that does so too early stops looking.
func general(softness float64, shape func(...float64) kernels.Kernel) Spec {
	return Spec{
		softness:    softness,
		shape:       shape,
		spread:      0.6,
		interacting: Prior{LogMedian: 0.2, Below: 0.7, Above: 2},
		additive:    Prior{LogMedian: 0.3, Below: 2, Above: 2},
		quadratic:   Prior{LogMedian: -3, Below: 2.5, Above: 2.5},
	}
}

var (
	// Plain suits an outcome of which nothing is known.
	Plain = general(unwarped, kernels.Matern52)
	// warpSpecs has one specification for each warp.
	warpSpecs = []Spec{general(logarithmic, kernels.Cauchy), Plain, general(turned, kernels.Cauchy)}

	separable = Spec{
		shape:       kernels.Cauchy,
		spread:      0.3,
		interacting: Prior{LogMedian: -4, Below: 3, Above: 3},
		additive:    Prior{LogMedian: 0, Below: 3, Above: 3},
		quadratic:   Plain.quadratic,
	}
	bowl = Spec{
		shape:       kernels.Cauchy,
		spread:      0.6,
		interacting: Prior{LogMedian: -10, Below: 3, Above: 1.5},
		additive:    Prior{LogMedian: -8, Below: 3, Above: 3},
		quadratic:   Prior{LogMedian: 0.5, Below: 2.5, Above: 2.5},
	}
	allSpecs = append(slices.Clone(warpSpecs), general(logarithmic, kernels.Matern52), separable, bowl)
)

// Specs lists those to choose among. It leaves out those that differ only in a kernel which the user has replaced.
func (p Problem) Specs() []Spec {
	switch {
	case !p.Config.ModelSelection:
		return allSpecs[:1]
	case p.Kernel != nil:
		return warpSpecs
	default:
		return allSpecs
	}
}

// logSpecs are for a measurement that spans decades. The other warps spread out the lowest values that have been
// seen, and the value to match, or the level of a context, may lie anywhere.
var logSpecs = []Spec{Plain.onLogScale(), separable.onLogScale(), bowl.onLogScale()}

func (s Spec) onLogScale() Spec {
	s.softness = pureLog
	return s
}

// specsFor lists the specifications to choose among for some data.
func (p Problem) specsFor(d Data) []Spec {
	bestMayLieAnywhere := d.Match != nil || d.InContexts
	if !bestMayLieAnywhere || !p.Config.ModelSelection {
		return p.Specs()
	}
	return slices.Concat(p.Specs(), logSpecs)
}
