package model

import (
	"maps"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// Surest returns the one of some trials whose true value has the lowest expected loss plus half a deviation, and its
// estimate.
//
// The estimate is a posterior, so it needs no correction for having been picked from many: luck is taken out of each
// measurement by shrinking it towards what the other trials predict there.
func (p *Posterior) Surest(trials []int) (int, Estimate) {
	m := p.model
	trialAt := p.modelled(trials)
	if len(trialAt) == 0 { // which is rare, as the model has seen all the promising ones
		best := Least(trials, 1, func(i int) float64 { return p.problem.Observations[i].Outcomes[p.outcome] })
		return best[0], p.Estimates(p.problem.Settings(best))[0]
	}
	// A model can be wrong about a trial, so only the better half by measurement comes into question.
	places := slices.Sorted(maps.Keys(trialAt))
	places = Least(places, (len(places)+1)/2, func(k int) float64 { return m.lossOf(m.Y[k]) })

	means, stds := m.trueValues(p.MostNoise)
	best := Least(places, 1, func(k int) float64 { return m.expectedLoss(means[k], stds[k]) + stds[k]/2 })[0]
	return trialAt[best], p.estimate(means[best], stds[best]*p.widening())
}

// modelled finds the places in the data of some trials' settings, each with the first of those trials.
func (p *Posterior) modelled(trials []int) map[int]int {
	placeOf := map[uint64]int{}
	for k, trial := range p.model.Trials {
		if o := p.problem.Observations[trial]; !o.Partial {
			placeOf[space.Key(o.X)] = k
		}
	}
	trialAt := map[int]int{}
	for _, trial := range slices.Backward(trials) {
		if k, isModelled := placeOf[space.Key(p.problem.Observations[trial].X)]; isModelled {
			trialAt[k] = trial
		}
	}
	return trialAt
}

// noiseShare of what a model leaves unexplained is taken for noise while no repeats tell. The rest is a nugget: an
// effect that is each setting's own, and the same in all its runs.
const noiseShare = 0.92

// fittedDegrees is about how many values the choice of a specification and its hyperparameters use up.
const fittedDegrees = 12

// trueValues gives the posterior of each setting's mean result, its nugget included. The prediction from all the
// others is its prior, and its measurement the evidence. No run's noise has a deviation above mostNoise.
func (m *Model) trueValues(mostNoise float64) (means, stds []float64) {
	means, stds = m.LeaveOneOut()
	leftOver := noiseShare * (1 - m.shownShare()) * m.NoiseVariance()
	// A fit to few values takes some of their noise for structure, and most of all the luck of the best.
	understatement := 1 + fittedDegrees/float64(len(m.Y))
	for k, known := range m.Warp.variances(m.Data) {
		unexplained := min(leftOver, math.Pow(m.Warp.stretch(m.Y[k], mostNoise), 2))
		if m.StdErrs[k] > 0 { // that is all of its noise
			unexplained = 0
		}
		prior := max(stds[k]*stds[k]-known-unexplained, 0)
		noise := known + understatement*unexplained
		weight := prior / (prior + noise + math.SmallestNonzeroFloat64)
		means[k] += weight * (m.Warp.Apply(m.Y[k]) - means[k])
		stds[k] = math.Sqrt(weight * noise)
	}
	return means, stds
}
