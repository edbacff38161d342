package prune

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
)

// Forecast guesses where the objectives of a run that was stopped would have ended, for models to learn from.
// It leaves out those that have no curve.
func Forecast(study *history.Snapshot, curves map[string]history.Curve) history.Metrics {
	wholeRun := medianLength(study)
	forecasts := history.Metrics{}
	for _, objective := range study.Definition.Objectives {
		guess := peersIn(study, objective, wholeRun).forecast(curves[objective.Name])
		if !math.IsNaN(guess) && !math.IsInf(guess, 0) {
			forecasts[objective.Name] = objective.Sign() * guess
		}
	}
	return forecasts
}

// forecast is midway between a curve's extrapolation and the course of its nearest neighbour. It is NaN for no curve.
func (p peers) forecast(curve history.Curve) float64 {
	// A run that was judged to be behind stays behind, or the search would go back to it.
	const mostClosed = 0.7 // of its gap to the best result
	now, ok := curve.Lowest(curve.Length(), p.sign)
	if !ok {
		return math.NaN()
	}
	guess := (p.followNearest(now, curve.End()) + p.extrapolate(curve)) / 2
	floor := mostClosed*min(p.best, now) + (1-mostClosed)*now
	return max(guess, floor)
}

// followNearest is where a run ends if it gains as much as the complete trial that was most like it at a position.
func (p peers) followNearest(now, position float64) float64 {
	end := now
	nearest := math.Inf(1)
	for _, other := range p.trials {
		then, reached := p.lowestAt(other, position)
		distance := math.Abs(now - then)
		if reached && !other.stopped && distance < nearest {
			nearest = distance
			end = other.result + now - then
		}
	}
	return end
}

// extrapolate is where a curve ends by a power law: each doubling of its steps closes the same share of its gap to
// the asymptote as did the last.
func (p peers) extrapolate(curve history.Curve) float64 {
	step := curve.Length()
	lastStep := curve.StepsTo(p.wholeRun)
	half := step / 2
	now, _ := curve.Lowest(step, p.sign)
	before, ok := curve.Lowest(half, p.sign)
	if !ok || now <= p.asymptote || step >= lastStep {
		return now
	}
	gap := now - p.asymptote
	shrinkage := gap / (before - p.asymptote)
	doublings := math.Log(float64(lastStep)/float64(step)) / math.Log(float64(step)/float64(half))
	return p.asymptote + gap*math.Pow(shrinkage, doublings)
}

// asymptote is zero for a positive loss. Otherwise it lies past a whole run's end, by what the run gained after its
// steep start.
func asymptote(curve history.Curve, sign float64) float64 {
	const startDivisor = 8 // the start is the first eighth
	late, _ := curve.Lowest(curve.Length(), sign)
	if late > 0 {
		return 0
	}
	early, _ := curve.Lowest(max(curve.Length()/startDivisor, curve.Steps[0]), sign)
	return late - (early - late)
}
