package prune

import (
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// Forecast guesses where the objectives of a run that was stopped would have ended, for models to learn from.
// It leaves out those that have no curve, and those that are to match a value.
func Forecast(study *history.Snapshot, point space.Point, curves map[string]history.Curve) history.Metrics {
	forecasts := history.Metrics{}
	for _, objective := range study.Definition.Objectives {
		curve := curves[objective.Name]
		if curve.Length() == 0 || objective.Match != nil {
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

const (
	// leastBehind is the share of its gap to the best result that a run keeps. One that was given up stays behind,
	// or the search would go back to it.
	leastBehind = 0.05
	// twinBehind is that share for a run that retraces another. Told the very same result, the search would take
	// the plateau for a place to refine.
	twinBehind = 0.5
)

// forecast is where a run ends if it gains as much as the complete run that was nearest to it at that point.
// The prediction's median would mislead the search. It goes by the pace, whose noise is what gets a good run stopped,
// so the best setting would seem to be a spike among bad ones.
func (p peers) forecast(r run) float64 {
	level := p.level(r.curve.Values)
	if result, ok := p.twinsResult(r); ok {
		return result + twinBehind*(level-result)
	}
	share := r.curve.End() / r.length
	if level <= p.best || math.IsNaN(share) {
		return level
	}
	end, nearest := level, math.Inf(1)
	for _, e := range p.examplesAt(share) {
		if distance := math.Abs(e.level - level); !e.stopped && distance < nearest {
			end, nearest = level-e.gain, distance
		}
	}
	return max(end, p.best+leastBehind*(level-p.best))
}
