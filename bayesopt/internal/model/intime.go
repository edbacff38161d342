package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
	"github.com/tune/tune/surrogate"
)

// A clock places trials in time, from -0.5 to 0.5: evenly, or on the two sides of a sudden change.
type clock struct {
	first, last int
	onset       int // the first trial after the change, or gradual
}

const gradual = -1

func (c clock) time(trial int) float64 {
	if c.onset == gradual {
		return float64(trial-c.first)/float64(c.last-c.first) - 0.5
	}
	return math.Copysign(0.5, float64(trial-c.onset))
}

// logPrior charges a sudden change for the choice of its onset among some trials.
func (c clock) logPrior(trials int) float64 {
	if c.onset == gradual {
		return 0
	}
	return -math.Log(float64(trials))
}

// clocksFor gives the gradual clock, and a sudden one for where each series changes its level most.
func clocksFor(trials []int, series ...[]float64) []clock {
	clocks := []clock{{first: trials[0], last: trials[len(trials)-1], onset: gradual}}
	for _, values := range series {
		clocks = append(clocks, clock{onset: trials[changePoint(values)]})
	}
	return slices.Compact(clocks)
}

// changePoint is the split of a series whose two means differ by the most standard errors (Hinkley, 1970).
func changePoint(series []float64) int {
	const fewestInPhase = 3
	n := len(series)
	differences := make([]float64, n)
	for k := fewestInPhase; k <= n-fewestInPhase; k++ {
		gap := stat.Mean(series[:k], nil) - stat.Mean(series[k:], nil)
		differences[k] = math.Abs(gap) * math.Sqrt(float64(k*(n-k)))
	}
	return floats.MaxIdx(differences)
}

// An explanation tells what a model of standardized values may put them down to, besides noise.
type explanation struct {
	settings bool
	clock    *clock
}

var (
	// faint is as ready to believe that the settings do next to nothing as that they do everything.
	faint = Spec{
		shape:       kernels.Matern52,
		spread:      0.8,
		interacting: Prior{LogMedian: -1, Below: 4, Above: 2},
		additive:    Prior{LogMedian: -1, Below: 4, Above: 2},
		quadratic:   Prior{LogMedian: -3, Below: 4, Above: 2.5},
		noise:       Prior{LogMedian: -3, Below: 3, Above: 3},
	}
	// inTime is the prior of the variance of a random walk over the campaign.
	inTime = Prior{LogMedian: -1, Below: 2, Above: 1.5}
)

// explain fits a model to values z at the data's trials. Time is its last input.
func (p Problem) explain(ctx context.Context, d Data, z []float64, e explanation) (*surrogate.GP, error) {
	own := len(d.X[0])
	var terms []kernels.Kernel
	var tied ties
	if e.settings {
		var kernel kernels.Kernel
		kernel, tied = p.kernel(faint)
		terms = append(terms, kernels.On(kernel, xslices.Indexes(own)...))
	}
	x := d.X
	if e.clock != nil {
		walk := kernels.Fixed(kernels.Matern12(1), "length")
		terms = append(terms, scaled(inTime, kernels.On(walk, own)))
		x = make([][]float64, len(d.X))
		for k, trial := range d.Trials {
			x[k] = append(slices.Clip(d.X[k]), e.clock.time(trial))
		}
	}
	return surrogate.Fit(ctx, x, z, surrogate.Options{
		Kernel:    kernels.Sum(terms...),
		Noise:     p.noise(Data{}, faint),
		Raw:       true,
		Optimizer: warmStart{ties: tied, logs: new([]float64), cold: p.Config.ColdEvaluations},
	})
}
