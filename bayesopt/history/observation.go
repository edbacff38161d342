package history

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// An Observation is a trial as models see it. It never changes.
type Observation struct {
	// X holds the setting's coordinates. That of an inactive parameter is NaN.
	X []float64
	// Outcomes and their StdErrs are in the order of Definition.Outcomes. One that is not known is NaN.
	Outcomes, StdErrs []float64
	// Matched has, by outcome, the measurement whose distance that is. It is nil unless an objective is a match.
	Matched []float64

	// Runs counts the repeats whose means the outcomes are, or is 0.
	Runs int

	Excluded, Pending, Failed bool // with any of these it has no outcomes
	Partial                   bool // stopped early, so its outcomes are forecasts, or a cost's lower bound
	Outside                   bool // no longer in the space

	Measured bool // it ran to its end, and gave all the objectives
	Feasible bool // it is known to keep the constraints
}

// Has reports whether an outcome is known.
func (o *Observation) Has(outcome int) bool {
	return outcome < len(o.Outcomes) && !math.IsNaN(o.Outcomes[outcome])
}

// Modelled is what a model of an outcome is fitted to: the outcome or, for a match, the measurement.
func (o *Observation) Modelled(outcome int, spec OutcomeSpec) float64 {
	if spec.Match != nil {
		return o.Matched[outcome]
	}
	return o.Outcomes[outcome]
}

// Eligible reports whether the trial could be recommended.
func (o *Observation) Eligible() bool { return o.Measured && o.Feasible && !o.Outside }

// forecastDoubt is a forecast's standard error, as a share of its distance from the best value on the way.
const forecastDoubt = 0.25

// Observe gives a trial as models see it.
func Observe(t *Trial, encoding *space.Encoding, outcomes []OutcomeSpec) *Observation {
	o := &Observation{X: encoding.Encode(t.Point), Excluded: t.Excluded}
	if o.Excluded {
		return o
	}
	o.Pending = !t.State.Finished()
	o.Failed = t.State == Failed
	if o.Pending || o.Failed {
		return o
	}
	o.Outside = !encoding.Contains(t.Point)
	o.Partial = t.State == Stopped
	o.Runs = len(t.Repeats)
	o.setOutcomes(t, outcomes)
	return o
}

// setOutcomes reads a trial's metrics, and judges whether it is measured and feasible.
func (o *Observation) setOutcomes(t *Trial, specs []OutcomeSpec) {
	o.Outcomes = make([]float64, len(specs))
	o.StdErrs = make([]float64, len(specs))
	if slices.ContainsFunc(specs, func(spec OutcomeSpec) bool { return spec.Match != nil }) {
		o.Matched = make([]float64, len(specs))
	}
	o.Measured = !o.Partial
	o.Feasible = true
	for i, spec := range specs {
		value, stdErr := t.estimate(spec)
		outcome := spec.FromMetric(value)
		o.Outcomes[i] = outcome
		o.StdErrs[i] = stdErr
		if spec.Match != nil {
			o.Matched[i] = value
		}
		switch spec.Role {
		case Minimized:
			o.Measured = o.Measured && !math.IsNaN(outcome)
		case Bounded:
			o.Feasible = o.Feasible && outcome <= 0
		}
	}
}

// Teaches reports whether models may learn from a trial's metrics. Those of an earlier result that was stopped
// are of some step on the way, and count only with a forecast of where they would have ended.
func (t *Trial) Teaches() bool {
	if t.State == Stopped {
		return t.Origin != FromAdd || len(t.Forecast) > 0
	}
	return t.State == Complete
}

// estimate is a metric's value, or NaN, and its standard error. For a stopped trial's objective it is the forecast.
func (t *Trial) estimate(spec OutcomeSpec) (value, stdErr float64) {
	if spec.Match != nil && t.State == Stopped { // nothing tells on which side of its last value it would have ended
		return math.NaN(), 0
	}
	name := spec.worstOn(spec.Workloads, t.Metrics)
	value, measured := t.Metrics[name]
	if !measured || !t.Teaches() {
		value = math.NaN()
	}
	forecast, hasForecast := t.Forecast[spec.Metric]
	if hasForecast && spec.Role == Minimized && !spec.IsCost {
		// The metric may be of a step that the program got to after its verdict, and so depend on timing.
		curve := t.Curves[spec.Metric]
		if lowest, ok := curve.Lowest(curve.Length(), spec.Sign); ok {
			value = spec.Sign * lowest
		}
		// Each is scaled first, as their difference might overflow.
		return forecast, math.Abs(forecastDoubt*forecast - forecastDoubt*value)
	}
	return value, t.StdErrs[name]
}
