package model

import (
	"context"
	"slices"

	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// An explanation tells what a model of standardized values may put them down to, besides noise.
type explanation struct {
	settings bool
	clock    *clock
}

var (
	// weakSpec is as ready to believe that the settings do next to nothing as that they do everything.
	weakSpec = Spec{
		shape:       kernels.Matern52,
		spread:      0.8,
		interacting: Prior{LogMedian: -1, Below: 4, Above: 2},
		additive:    Prior{LogMedian: -1, Below: 4, Above: 2},
		quadratic:   Prior{LogMedian: -3, Below: 4, Above: 2.5},
		noise:       Prior{LogMedian: -3, Below: 3, Above: 3},
	}
	// randomWalkVariance is the prior of the variance of a random walk over the campaign.
	randomWalkVariance = Prior{LogMedian: -1, Below: 2, Above: 1.5}
)

// explain fits a model to values z at the data's trials. Time is its last input.
func (p Problem) explain(ctx context.Context, d Data, z []float64, e explanation) (*surrogate.GP, error) {
	own := len(d.X[0])
	var terms []kernels.Kernel
	var tied ties
	if e.settings {
		var kernel kernels.Kernel
		kernel, tied = p.kernel(weakSpec)
		terms = append(terms, kernels.On(kernel, xslices.Indexes(own)...))
	}
	x := d.X
	if e.clock != nil {
		walk := kernels.Fixed(kernels.Matern12(1), "length")
		terms = append(terms, scaled(randomWalkVariance, kernels.On(walk, own)))
		x = make([][]float64, len(d.X))
		for k, trial := range d.Trials {
			x[k] = append(slices.Clip(d.X[k]), e.clock.time(trial))
		}
	}
	return surrogate.Fit(ctx, x, z, surrogate.Options{
		Kernel:    kernels.Sum(terms...),
		Noise:     p.noise(Data{}, weakSpec),
		Raw:       true,
		Optimizer: warmStart{ties: tied, logs: new([]float64), cold: p.Config.ColdEvaluations},
	})
}
