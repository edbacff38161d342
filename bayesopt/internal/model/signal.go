package model

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// The evidence, in nats, that it takes to say that the settings matter at all. Ranks are safe from a few wild
	// values. The values themselves show a smooth function, whose ranks are erratic where the search has converged.
	rankOdds, valueOdds = 2.5, 7
	// leastSignalToNoise is the variance that a parameter must explain, summed over the trials, in units of the
	// noise's. An idle one explains about 1 for each degree of freedom that the model gives it.
	leastSignalToNoise = 8
)

// HasSignal reports whether the settings explain the results far better than chance does, or time alone.
func (p *Posterior) HasSignal(ctx context.Context) bool {
	d := p.fitted.Data
	// Time is an alternative only if it knows most of the results.
	knowsMost := 2*len(p.timed.Y) >= min(len(d.Y), mostForDrift)
	isTimed := knowsMost && len(p.timed.Y) >= leastForDrift && p.timed.Varies()
	if isTimed {
		d = p.timed
	}
	return p.likelihoodGain(ctx, d, normalScores(d.Y), isTimed) > rankOdds ||
		p.likelihoodGain(ctx, d, d.Y, isTimed) > valueOdds
}

// likelihoodGain is the log likelihood that the settings add to the best explanation of some values without them.
func (p *Posterior) likelihoodGain(ctx context.Context, d Data, values []float64, isTimed bool) float64 {
	z := newWarp(values, unwarped, 0).all(values)
	likelihood := func(e explanation) float64 {
		gp, err := p.problem.explain(ctx, d, z, e)
		if err != nil {
			return math.Inf(-1)
		}
		return gp.LogMarginalLikelihood()
	}

	without := 0.0
	for _, value := range z {
		without += distuv.UnitNormal.LogProb(value)
	}
	with := explanation{settings: true}
	if isTimed && p.Drift != nil {
		with.clock = &p.Drift.clock
		without = max(without, likelihood(explanation{clock: with.clock}))
	} else if isTimed {
		for _, c := range clocksFor(d.Trials, z) {
			without = max(without, likelihood(explanation{clock: &c}))
		}
	}
	return likelihood(with) - without
}

// LeastImportance is the total Sobol index below which a parameter's effect is lost in the noise.
func (p *Posterior) LeastImportance() float64 {
	m := p.model
	explained := stat.Variance(m.Means(m.X), nil) * float64(len(m.Y))
	noise := m.NoiseVariance() + stat.Mean(m.Warp.variances(m.Data), nil)
	return leastSignalToNoise * noise / explained
}
