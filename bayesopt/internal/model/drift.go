package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/surrogate"
)

// A Drift is a change of the results with time, which the settings do not explain.
type Drift struct {
	// Change is how far the outcome's level lies, where that is furthest, from the level at the start: as a share of
	// that if it is Relative, and else in the outcome's units.
	Change   float64
	Relative bool

	clock clock
	// level is that at a trial less that at the latest one: a logarithm, if the drift is relative.
	level func(trial int) float64
}

// Onset indexes the first trial after a sudden change. It is -1 for a gradual one.
func (drift *Drift) Onset() int { return drift.clock.onset }

const (
	// leastForDrift results are needed to tell time from settings, and mostForDrift are enough.
	leastForDrift, mostForDrift = 10, 100
	// The evidence, in nats, that a drift needs. A search's later trials are better than its first, so time always
	// explains something; and a program that is not known to be noisy may well be exact.
	driftOddsIfNoisy, driftOdds = 3, 8
	// largestDrift is a factor. What seems to be a larger one is a search that closes in on zero, or on a sharp peak.
	largestDrift = 2.5
)

// timed samples the complete trials that have a place in time. Earlier results that were added have none.
func (p Problem) timed(trials []*history.Trial, d Data) Data {
	places := xslices.Filter(xslices.Indexes(len(d.Y)), func(k int) bool {
		return trials[d.Trials[k]].Origin != history.FromAdd && !p.Observations[d.Trials[k]].Partial
	})
	return d.pick(stratified(places, mostForDrift, evenRest))
}

// findDrift compares the evidence of a model of the settings alone with that of models which also have a term in time:
// a random walk, or a step. It returns nil if there is no drift.
func (p Problem) findDrift(ctx context.Context, d Data) *Drift {
	if len(d.Y) < leastForDrift || !d.Varies() {
		return nil
	}
	// A machine that slows down changes all results by a factor.
	relative := slices.Min(d.Y) > 0 || slices.Max(d.Y) < 0
	if !relative && !d.Noisy {
		return nil
	}
	values := slices.Clone(d.Y)
	for k, y := range values {
		if relative {
			values[k] = math.Log(math.Abs(y))
		}
	}
	warp := newWarp(values, unwarped, 0)
	z := warp.all(values)
	steady, err := p.explain(ctx, d, z, explanation{settings: true})
	if err != nil {
		return nil
	}
	predicted, _ := steady.LeaveOneOut()
	residuals := floats.SubTo(predicted, z, predicted)

	var found *Drift
	bar := steady.LogPosterior() + driftOdds
	if d.Noisy {
		bar = steady.LogPosterior() + driftOddsIfNoisy
	}
	for _, c := range clocksFor(d.Trials, z, residuals) {
		gp, err := p.explain(ctx, d, z, explanation{settings: true, clock: &c})
		if err != nil {
			continue
		}
		drift := &Drift{Relative: relative, clock: c}
		drift.measure(gp, d, warp)
		evidence := gp.LogPosterior() + c.logPrior(len(z))
		if evidence > bar && drift.isPlausible() {
			found = drift
			bar = evidence
		}
	}
	return found
}

// measure reads the level off a model. Its term in time is added to the rest, so any setting shows it.
func (drift *Drift) measure(gp *surrogate.GP, d Data, warp Warp) {
	at := func(trial int) float64 {
		var mean [1]float64
		gp.PredictTo(mean[:], nil, [][]float64{append(slices.Clip(d.X[0]), drift.clock.time(trial))})
		return warp.Invert(mean[0])
	}
	start, now := at(d.Trials[0]), at(d.Trials[len(d.Trials)-1])
	drift.level = func(trial int) float64 { return at(trial) - now }
	for _, trial := range d.Trials {
		if change := at(trial) - start; math.Abs(change) > math.Abs(drift.Change) {
			drift.Change = change
		}
	}
	if drift.Relative {
		drift.Change = math.Expm1(drift.Change)
	}
}

func (drift *Drift) isPlausible() bool {
	return !drift.Relative || math.Abs(math.Log1p(drift.Change)) < math.Log(largestDrift)
}

// remove brings the data's values to the level of the latest trial.
func (drift *Drift) remove(trials []*history.Trial, d Data) {
	for k, i := range d.Trials {
		switch {
		case trials[i].Origin == history.FromAdd:
		case drift.Relative:
			d.Y[k] /= math.Exp(drift.level(i))
		default:
			d.Y[k] -= drift.level(i)
		}
	}
}
