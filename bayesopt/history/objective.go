package history

import (
	"fmt"
	"slices"
)

// An Objective is a metric to minimize, or to maximize.
type Objective struct {
	Name     string `json:"name"`
	Maximize bool   `json:"maximize,omitzero"`
	// Noisy tells that the same setting gives other values each time, and Exact that it does not. With neither,
	// only settings that are measured again can settle it.
	Noisy bool `json:"noisy,omitzero"`
	Exact bool `json:"exact,omitzero"`
}

// String is such as "minimize loss".
func (o Objective) String() string {
	if o.Maximize {
		return "maximize " + o.Name
	}
	return "minimize " + o.Name
}

// Sign is the factor that turns the objective's values into ones to minimize.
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
		value, measured := metrics[c.outcome(false).worstOn(d.Workloads, metrics)]
		if measured && c.excess(value) > 0 {
			return c, true
		}
	}
	return Constraint{}, false
}
