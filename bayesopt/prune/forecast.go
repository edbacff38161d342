package prune

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// Forecast guesses where the objectives of a run that was stopped would have ended, for models to learn from.
// It leaves out those that have no curve.
func Forecast(study *history.Snapshot, point space.Point, curves map[string]history.Curve) history.Metrics {
	forecasts := history.Metrics{}
	for _, objective := range study.Definition.Objectives {
		curve := curves[objective.Name]
		if curve.Length() == 0 {
			continue
		}
		p := peersIn(study, objective)
		guess := p.forecast(run{x: study.Encoding.Encode(point), curve: curve, length: p.lengths.of(point)})
		if !math.IsNaN(guess) && !math.IsInf(guess, 0) {
			forecasts[objective.Name] = objective.Sign() * guess
		}
	}
	return forecasts
}

// forecast is a run's level, less the gain that is to be expected. The nearer that brings it to the best result,
// the less of the gain counts: a run that was given up stays behind, or the search would go back to it.
func (p peers) forecast(r run) float64 {
	o, ok := p.outlookOf(r)
	if o.certain {
		return o.level
	}
	gap := o.level - p.best
	if !ok || gap <= 0 {
		return p.level(r.curve.Values)
	}
	return p.best + gap*math.Exp(-math.Exp(o.logGain.Mu)/gap)
}
