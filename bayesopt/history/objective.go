package history

import (
	"fmt"
	"math"
	"slices"
)

// An Objective is a metric to minimize, to maximize, or to bring near a value.
type Objective struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize,omitzero"`
	// Match, unless it is nil, is the value to come as near as possible to. Results still hold the measurement.
	Match *float64 `json:"match,omitempty"`
	// Noisy tells that the same setting gives other values each time, and Exact that it does not. With neither,
	// only settings that are measured again can settle it.
	Noisy bool `json:"noisy,omitzero"`
	Exact bool `json:"exact,omitzero"`
}

// Match is the objective to bring a metric as near as possible to a value.
func Match(metric string, value float64) Objective { return Objective{Name: metric, Match: &value} }

// String is such as "minimize loss", or "match pH to 7".
func (o Objective) String() string {
	if o.Match != nil {
		return fmt.Sprintf("%s to %v", o.aim(), *o.Match)
	}
	return o.aim()
}

// aim leaves out the value to match, as results stay true when that changes.
func (o Objective) aim() string {
	switch {
	case o.Match != nil:
		return "match " + o.Name
	case o.Maximize:
		return "maximize " + o.Name
	default:
		return "minimize " + o.Name
	}
}

// SameGoal reports whether another objective ranks results alike. What they say of noise may differ.
func (o Objective) SameGoal(other Objective) bool { return o.String() == other.String() }

// Loss turns a value of the metric into one for which lower is better. Of a match, that is the distance.
func (o Objective) Loss(value float64) float64 {
	if o.Match != nil {
		return Distance(value, *o.Match)
	}
	return o.Sign() * value
}

// Distance is how far a value lies from the one to match. It does not overflow.
func Distance(value, match float64) float64 { return min(math.Abs(value-match), math.MaxFloat64) }

// HasMatch reports whether any objective is to match a value.
func (d Definition) HasMatch() bool {
	return slices.ContainsFunc(d.Objectives, func(o Objective) bool { return o.Match != nil })
}

// Sign is -1 for an objective to maximize, and else 1. To rank values, use Loss.
func (o Objective) Sign() float64 {
	if o.Maximize {
		return -1
	}
	return 1
}

// A Constraint holds a metric at or under a bound, or at or over it.
type Constraint struct {
	Metric  string  `json:"metric"`
	Bound   float64 `json:"bound"`
	AtLeast bool    `json:"at_least,omitzero"`
}

// AtMost is the constraint metric ≤ bound.
func AtMost(metric string, bound float64) Constraint { return Constraint{Metric: metric, Bound: bound} }

// AtLeast is the constraint metric ≥ bound.
func AtLeast(metric string, bound float64) Constraint {
	return Constraint{Metric: metric, Bound: bound, AtLeast: true}
}

// String is such as "memory <= 8".
func (c Constraint) String() string {
	if c.AtLeast {
		return fmt.Sprintf("%s >= %.12g", c.Metric, c.Bound)
	}
	return fmt.Sprintf("%s <= %.12g", c.Metric, c.Bound)
}

// excess is positive where a value breaks the constraint.
func (c Constraint) excess(value float64) float64 {
	if c.AtLeast {
		return c.Bound - value
	}
	return value - c.Bound
}

// Metrics names what each trial must measure: the objectives, and then the metrics under constraints.
func (d Definition) Metrics() []string {
	var names []string
	for _, o := range d.Objectives {
		names = append(names, o.Name)
	}
	for _, c := range d.Constraints {
		if !slices.Contains(names, c.Metric) {
			names = append(names, c.Metric)
		}
	}
	return names
}

// Measured reports whether a trial is complete, and has every metric that is needed today.
func (d Definition) Measured(t Trial) bool {
	isMissing := func(name string) bool {
		_, has := t.Metrics[name]
		return !has
	}
	return t.State == Complete && !slices.ContainsFunc(d.Metrics(), isMissing)
}

// Feasible reports whether a trial is measured, is not excluded and keeps the constraints.
func (d Definition) Feasible(t Trial) bool {
	_, isBroken := d.Broken(t.Metrics)
	return d.Measured(t) && !t.Excluded && !isBroken
}

// Broken finds a constraint that some metrics break. One whose metric they lack is not broken.
func (d Definition) Broken(metrics Metrics) (Constraint, bool) {
	for _, c := range d.Constraints {
		value, measured := d.Bounded(c, metrics)
		if measured && c.excess(value) > 0 {
			return c, true
		}
	}
	return Constraint{}, false
}

// Bounded is the value that a constraint judges among some metrics: with workloads, that on the worst.
func (d Definition) Bounded(c Constraint, metrics Metrics) (value float64, measured bool) {
	value, measured = metrics[c.outcome(false).worstOn(d.Workloads, metrics)]
	return value, measured
}
