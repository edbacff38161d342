package space

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space/rule"
)

// Guides are what leads a search to the allowed settings, where those are too few to draw.
type Guides struct {
	// Violation is zero at an allowed setting, and grows with the distance from those as far as that is known.
	Violation func(u []float64) float64
	// Groups holds the parameters that each rule reads, for the rules of which that is known.
	Groups [][]int
	// Possible is false only if no setting is allowed whose discrete parameters lie between the levels.
	// It is nil if all the rules are Go functions.
	Possible func(low, high []int) bool
	// Equality, unless it is empty, is a rule that equates continuous parameters, and is not linear.
	Equality string
	// Survey is shared by all the requests about the space.
	Survey *Survey
}

// guides gives the search what is known of the rules.
func (e *Encoding) guides() *Guides {
	guides := &Guides{Violation: e.violation, Survey: &e.survey}
	for _, r := range e.rules {
		expr := r.expr()
		if expr == nil {
			continue
		}
		guides.Groups = append(guides.Groups, e.readBy(r))
		if expr.Equates(e.isAlwaysContinuous) {
			guides.Equality = r.Text
		}
	}
	if len(guides.Groups) > 0 {
		guides.Possible = e.boxTest(guides.Groups)
	}
	return guides
}

// isAlwaysContinuous reports whether a parameter is continuous, and has no condition.
func (e *Encoding) isAlwaysContinuous(name string) bool {
	k, known := e.index[name]
	return known && e.Axes[k].isContinuous() && e.Axes[k].When == nil && e.Axes[k].held == nil
}

func (e *Encoding) violation(u []float64) float64 {
	p := e.Decode(u)
	total := 0.0
	for _, r := range e.rules {
		total += r.violation(p)
	}
	return total
}

// boxTest makes Guides.Possible. The function reuses one box, so it serves one goroutine.
func (e *Encoding) boxTest(groups [][]int) func(low, high []int) bool {
	read := make([]bool, len(e.Axes))
	for _, k := range slices.Concat(groups...) {
		read[k] = true
	}
	box := rule.Box{Fixed: map[string]any{}, Open: map[string]rule.Range{}, Unsure: map[string]bool{}}
	excludesBox := func(r Rule) bool { return r.over(box, ruleIfInactive) == rule.No }
	return func(low, high []int) bool {
		for k, a := range e.Axes {
			if read[k] || a.decides {
				a.putInBox(box, low[k], high[k])
			}
		}
		e.settleConditions(box)
		return !slices.ContainsFunc(e.rules, excludesBox)
	}
}

// putInBox gives a box the parameter's values between two levels. A continuous one has its whole range.
func (a *Axis) putInBox(box rule.Box, low, high int) {
	if a.When != nil {
		box.Unsure[a.Name] = true
	}
	if a.held != nil {
		box.Fixed[a.Name] = a.held
		return
	}
	if !a.isContinuous() && low == high {
		box.Fixed[a.Name] = a.valueAt(low)
		delete(box.Open, a.Name)
		return
	}
	delete(box.Fixed, a.Name)
	box.Open[a.Name] = a.span(low, high)
}

// span is the range of the values between two levels.
func (a *Axis) span(low, high int) rule.Range {
	if a.isContinuous() {
		return rule.Range{Low: a.Min, High: a.Max}
	}
	if !a.isList() {
		return rule.Range{Low: a.stepAt(low), High: a.stepAt(high), Whole: a.decimals == 0}
	}
	span := rule.Range{Low: math.Inf(1), High: math.Inf(-1), Whole: true}
	for _, value := range a.values[low : high+1] {
		v, numeric := Number(value)
		if !numeric {
			return rule.Range{Low: math.NaN(), High: math.NaN()}
		}
		span.Low = min(span.Low, v)
		span.High = max(span.High, v)
		span.Whole = span.Whole && isWhole(v)
	}
	return span
}

// settleConditions marks the parameters that are active all over a box, and removes those that are nowhere.
func (e *Encoding) settleConditions(box rule.Box) {
	for _, a := range e.conditional {
		if !box.Unsure[a.Name] {
			continue
		}
		switch a.When.over(box, conditionIfInactive) {
		case rule.No:
			delete(box.Fixed, a.Name)
			delete(box.Open, a.Name)
		case rule.Yes:
			delete(box.Unsure, a.Name)
		case rule.Maybe:
		}
	}
}
