package prune

import (
	"math"
	"slices"
	"sort"

	"github.com/tune/tune/bayesopt/history"
)

// peers are the runs that tell how one objective's curves go on. All values here are to minimize.
type peers struct {
	sign    float64 // turns the metric into such a value
	lengths lengths
	runs    []run // the latest first
	// best is the best result that could be recommended, or +Inf.
	best float64
	// keepsBest tells that no result was worse than its curve's best value, so a run cannot lose what it has gained.
	keepsBest bool
	// idle marks the parameters that have been seen to leave a whole curve as it was.
	idle []bool
}

// A run is a curve, and what is known of its end.
type run struct {
	x       []float64 // the setting's coordinates
	curve   history.Curve
	length  float64 // the position that counts as the whole way
	result  float64 // a forecast, if it was stopped
	stopped bool
}

func peersIn(study *history.Snapshot, objective history.Objective) peers {
	p := peers{sign: objective.Sign(), lengths: lengthsIn(study, objective.Name), best: math.Inf(1), keepsBest: true}
	for i, t := range slices.Backward(study.Trials) {
		if !t.Excluded && t.Teaches() {
			p.add(t, study.Observations[i], objective.Name)
		}
	}
	p.idle = p.idleParams(len(study.Definition.Params))
	return p
}

func (p *peers) add(t *history.Trial, o *history.Observation, metric string) {
	r := run{x: o.X, curve: t.Curves[metric], length: p.lengths.of(t.Point), stopped: t.State == history.Stopped}
	if o.Eligible() {
		p.best = min(p.best, p.sign*t.Metrics[metric])
	}
	results := t.Metrics
	if r.stopped {
		results = t.Forecast
	} else if len(t.Repeats) > 0 {
		results = t.Repeats[0] // whose curve this is
	}
	result, isKnown := results[metric]
	lowest, hasCurve := r.curve.Lowest(r.curve.Length(), p.sign)
	if !isKnown || !hasCurve || math.IsNaN(r.length) {
		return
	}
	r.result = p.sign * result
	p.runs = append(p.runs, r)
	if !r.stopped && r.result > lowest {
		p.keepsBest = false
	}
}

// A standing is how a run does at some point of its way.
type standing struct {
	// level is its best value that still counts.
	level float64
	// pace is what it has gained in the latter half of its way so far, and how much it wobbles.
	pace float64
}

// standingAt reports false if the curve has fewer than two values up to the position.
func (p peers) standingAt(curve history.Curve, position float64) (standing, bool) {
	count := countUpTo(curve, position)
	if count < 2 {
		return standing{}, false
	}
	half := min(max(countUpTo(curve, position/2), 1), count-1)
	level := p.level(curve.Values[:count])
	gain := max(p.level(curve.Values[:half])-level, 0)
	return standing{level: level, pace: gain + wobble(curve.Values[half-1:count])}, true
}

func countUpTo(curve history.Curve, position float64) int {
	const rounding = 1 + 1e-9 // of a share times a length
	return sort.Search(len(curve.Values), func(i int) bool { return curve.Position(i) > position*rounding })
}

// level is the best of some values or, where a run can lose what it has gained, of the latest of them.
func (p peers) level(values []float64) float64 {
	const latestDivisor = 4 // the last quarter
	if !p.keepsBest {
		values = values[len(values)-1-len(values)/latestDivisor:]
	}
	if p.sign < 0 {
		return -slices.Max(values)
	}
	return slices.Min(values)
}

// wobble is the mean size of the moves that the next ones take back. A steady rise or fall has none.
func wobble(values []float64) float64 {
	var up, down float64
	for i := 1; i < len(values); i++ {
		move := values[i] - values[i-1]
		up += max(move, 0)
		down += max(-move, 0)
	}
	return min(up, down) / float64(len(values)-1)
}
