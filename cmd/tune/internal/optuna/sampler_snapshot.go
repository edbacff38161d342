package optuna

// This file gives a sampler's trials the form in which the search sees them.

import (
	"maps"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/prune"
	"github.com/tune/tune/internal/xmath"
)

// A sighting is a trial under the present definition.
type sighting struct {
	trial       *bayesopt.Trial
	observation *history.Observation
}

// snapshot is the study as one of its trials finds it.
func (s *Sampler) snapshot(own *liveTrial) *bayesopt.Snapshot {
	snapshot := &bayesopt.Snapshot{
		Definition: s.definition,
		Encoding:   s.encoding,
		Outcomes:   s.definition.Outcomes(),
		Memo:       s.memo,
	}
	for _, t := range s.trials {
		if t == own || t.isBlank() {
			continue
		}
		if t.seen == nil {
			t.seen = s.observe(t, snapshot)
		}
		snapshot.Trials = append(snapshot.Trials, t.seen.trial)
		snapshot.Observations = append(snapshot.Observations, t.seen.observation)
	}
	return snapshot
}

// narrowed gives a moving parameter the one range that it now has. There is then nothing to learn of its bounds.
func narrowed(whole *bayesopt.Snapshot, p *parameter, d *distribution) *bayesopt.Snapshot {
	part := *whole
	k := whole.Encoding.Index(p.name)
	part.Definition = whole.Definition.Clone()
	part.Definition.Params[k] = d.spec
	part.Definition.Params[k].When = whole.Definition.Params[k].When
	part.Encoding = part.Definition.Encoding()
	part.Observations = make([]*history.Observation, len(whole.Observations))
	for i, original := range whole.Observations {
		o := *original
		o.X = slices.Clone(o.X)
		o.X[k] = part.Encoding.Axes[k].Encode(whole.Trials[i].Point[p.name])
		o.Outcomes = slices.Clone(o.Outcomes)
		for j := range o.Outcomes {
			if metric := whole.Outcomes[j].Metric; metric == p.lowName() || metric == p.highName() {
				o.Outcomes[j] = math.NaN()
			}
		}
		part.Observations[i] = &o
	}
	return &part
}

// isBlank reports whether nothing is known of where a trial lies.
func (t *liveTrial) isBlank() bool {
	return len(t.point) == 0 && (t.state.Finished() || t.plan == nil && t.claim == nil)
}

// observe takes the snapshot of the trials before this one.
func (s *Sampler) observe(t *liveTrial, earlier *bayesopt.Snapshot) *sighting {
	result := &bayesopt.Trial{Number: len(earlier.Trials) + 1, Origin: bayesopt.FromAdd}
	result.State = t.state
	result.Point = s.encoding.Typed(s.setting(t))
	if t.state.Finished() {
		s.setResult(result, t, earlier)
	}
	observation := history.Observe(result, s.encoding, earlier.Outcomes)
	observation.Feasible = observation.Outcomes != nil && s.isFeasible(t)
	return &sighting{trial: result, observation: observation}
}

// setting completes a trial's values from its plan. A finished one gets only those that nobody can tell why it
// lacks: every suggestion has them, so the model must see that they made no difference.
func (s *Sampler) setting(t *liveTrial) bayesopt.Point {
	point := maps.Clone(t.point)
	for k, axis := range s.encoding.Axes {
		planned := t.planned(s.ordered[k])
		isExpected := isUnexplained(s.definition.Params[k]) || t.state != bayesopt.Complete && axis.Lacks(point)
		if point[axis.Name] == nil && planned != nil && isExpected {
			point[axis.Name] = planned
		}
	}
	return point
}

func (s *Sampler) setResult(result *bayesopt.Trial, t *liveTrial, earlier *bayesopt.Snapshot) {
	var names naming
	for _, o := range s.definition.Objectives {
		names.values = append(names.values, o.Name)
	}
	result.Metrics = names.metrics(&t.trial)
	if t.curve.Length() > 0 {
		result.Curves = map[string]bayesopt.Curve{names.values[0]: t.curve}
	}
	if t.state == bayesopt.Stopped && t.forecast == nil {
		t.forecast = prune.Forecast(earlier.ForecastPeers(), result.Point, result.Curves)
	}
	result.Forecast = t.forecast
	if !t.isRefused && t.isFruitless(len(names.values)) {
		result.State = bayesopt.Failed
	}
	maps.DeleteFunc(result.Metrics, func(_ string, value float64) bool { return !xmath.IsFinite(value) })
	s.addExcesses(result.Metrics, t)
}

// isFruitless reports whether a finished trial has given no value that a model can hold. The search keeps away
// from such a trial, as from one that failed.
func (t *liveTrial) isFruitless(objectives int) bool {
	for i := range objectives {
		if value, has := t.values[i]; !has || !xmath.IsFinite(value) {
			return true
		}
	}
	for _, value := range t.constraints {
		if math.IsInf(value, 1) {
			return true
		}
	}
	return t.state == bayesopt.Stopped && len(t.forecast) == 0
}

// isFeasible judges a trial by the constraints that it has, unless it has none where others do.
func (s *Sampler) isFeasible(t *liveTrial) bool {
	for _, value := range t.constraints {
		if value > 0 {
			return false
		}
	}
	return !t.isRefused && (len(t.constraints) > 0 || len(s.constraints) == 0)
}

// inactiveExcess is that of a parameter which a trial lacks: as if it lay well within its bounds.
const inactiveExcess = -0.5

// addExcesses measures how far a trial's values lie past the bounds that move, in coordinates.
func (s *Sampler) addExcesses(metrics bayesopt.Metrics, t *liveTrial) {
	for k, p := range s.ordered {
		d, value := t.ranges[p], t.point[p.name]
		switch axis := s.encoding.Axes[k]; {
		case !p.moves():
		case value == nil && t.witness().whole:
			metrics[p.lowName()] = inactiveExcess
			metrics[p.highName()] = inactiveExcess
		case value != nil && d != nil && isRange(d.spec):
			margin := axis.Step / 2 // a bound lies between two levels
			metrics[p.lowName()] = axis.Encode(d.spec.Min-margin) - axis.Encode(value)
			metrics[p.highName()] = axis.Encode(value) - axis.Encode(d.spec.Max+margin)
		}
	}
}
