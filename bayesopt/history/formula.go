package history

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// A Formula defines a metric by other metrics and the parameters, in the language of rules.
// Each name in it that is no parameter is a metric: one that is measured, or that of another formula.
type Formula struct {
	Metric string `json:"metric"`
	Text   string `json:"text"`
}

// A Derivation is a parsed formula.
type Derivation struct {
	Metric string
	space.Formula
}

// Derivations parses the formulas, and puts each after those that it reads.
func (d Definition) Derivations() ([]Derivation, error) {
	var waiting, ordered []Derivation
	for _, f := range d.Formulas {
		parsed, err := d.parseFormula(f)
		if err != nil {
			return nil, fmt.Errorf("the formula of %s: %w", f.Metric, err)
		}
		if derives(waiting, f.Metric) {
			return nil, fmt.Errorf("%s has two formulas", f.Metric)
		}
		waiting = append(waiting, Derivation{Metric: f.Metric, Formula: parsed})
	}
	isWaiting := func(metric string) bool { return derives(waiting, metric) }
	isReady := func(f Derivation) bool { return !slices.ContainsFunc(f.Inputs(), isWaiting) }
	for len(waiting) > 0 {
		i := slices.IndexFunc(waiting, isReady)
		if i < 0 {
			return nil, fmt.Errorf("the formula of %s leads to one that needs its own value", waiting[0].Metric)
		}
		ordered = append(ordered, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return ordered, nil
}

// Derive adds to some metrics those that formulas give. A formula that lacks an input gives nothing.
// One that fails gives NaN, and its error is returned under its metric.
func Derive(derivations []Derivation, p space.Point, metrics Metrics) map[string]error {
	failures := map[string]error{}
	for _, f := range derivations {
		if !metrics.HasAll(f.Inputs()...) {
			continue
		}
		value, err := f.Value(p, metrics)
		if err != nil {
			value = math.NaN()
			failures[f.Metric] = err
		}
		metrics[f.Metric] = value
	}
	return failures
}

func (d Definition) parseFormula(f Formula) (space.Formula, error) {
	if err := space.CheckName(f.Metric); err != nil {
		return space.Formula{}, err
	}
	if _, isParam := d.Param(f.Metric); isParam {
		return space.Formula{}, errors.New("that is the name of a parameter")
	}
	return space.ParseFormula(f.Text, d.Params)
}

func derives(derivations []Derivation, metric string) bool {
	return slices.ContainsFunc(derivations, func(f Derivation) bool { return f.Metric == metric })
}

// Measurements names what must be measured to know some metrics: those that have no formula,
// and what the formulas of the others read.
func (d Definition) Measurements(metrics ...string) []string {
	derivations, _ := d.Derivations() // Validate reports what is wrong with them
	needed := slices.Clone(metrics)
	for _, f := range slices.Backward(derivations) {
		i := slices.Index(needed, f.Metric)
		if i < 0 {
			continue
		}
		isNeeded := func(input string) bool { return slices.Contains(needed, input) }
		needed = slices.Replace(needed, i, i+1, slices.DeleteFunc(f.Inputs(), isNeeded)...)
	}
	return needed
}

// Required names what each run must measure, for the objectives and the constraints.
func (d Definition) Required() []string { return d.Measurements(d.Metrics()...) }

// Derived names the metrics that have a formula.
func (d Definition) Derived() []string {
	var names []string
	for _, f := range d.Formulas {
		names = append(names, f.Metric)
	}
	return names
}

// DerivesAlike reports whether another definition has the same formulas for a metric, and for all that it reads.
func (d Definition) DerivesAlike(other Definition, metric string) bool {
	own := d.formulaOf(metric)
	if own != other.formulaOf(metric) {
		return false
	}
	if own.Text == "" {
		return true
	}
	parsed, _ := d.parseFormula(own) // Validate reports what is wrong with it
	return !slices.ContainsFunc(parsed.Inputs(), func(input string) bool { return !d.DerivesAlike(other, input) })
}

// formulaOf is zero for a metric that is measured.
func (d Definition) formulaOf(metric string) Formula {
	i := slices.IndexFunc(d.Formulas, func(f Formula) bool { return f.Metric == metric })
	if i < 0 {
		return Formula{}
	}
	return d.Formulas[i]
}
