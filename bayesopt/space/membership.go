package space

import (
	"cmp"
	"fmt"
	"maps"
)

// Contains reports whether a setting that was used counts as one of the space: within the ranges, and keeping the
// rules. Its amounts may have been weighed or rounded, so a linear equality that reads a float may be off by 2%.
func (e *Encoding) Contains(p Point) bool {
	const asMeasured = true
	return len(e.objections(p.plainFor(e.otherForms), asMeasured)) == 0
}

// Objections tells why a setting lies outside the space: each is a phrase such as "breaks the rule a < b".
// Values of inactive parameters are ignored. Unlike Contains, it holds the setting to its equalities.
func (e *Encoding) Objections(p Point) []string {
	active := maps.Clone(p.plainFor(e.otherForms))
	if err := e.dropInactive(active); err != nil {
		return []string{cannotBeJudged(err)}
	}
	const asMeasured = false
	return e.objections(active, asMeasured)
}

func (e *Encoding) objections(p Point, asMeasured bool) []string {
	p = e.onSteps(p)
	var all []string
	for _, a := range e.Axes {
		value := p[a.Name]
		switch {
		case a.Lacks(p):
			all = append(all, "has no "+a.Name)
		case value != nil && !a.Contains(value):
			const outside = "has %s=%s, which is outside its range (%v)"
			all = append(all, fmt.Sprintf(outside, a.Name, a.Format(value), a.declared))
		}
	}
	for _, r := range e.rules {
		holds, err := r.check(p, ruleIfInactive)
		switch {
		case err != nil:
			all = append(all, cannotBeJudged(err))
		case !holds && !(asMeasured && r.holdsAsMeasured(p)):
			all = append(all, "breaks the rule "+cmp.Or(r.Text, "of a Go function"))
		}
	}
	return all
}

func cannotBeJudged(err error) string { return fmt.Sprintf("cannot be judged: %v", err) }

// onSteps reads a value that misses a step only by rounding, such as 0.30000000000000004, as that step.
// It leaves the given point as it is.
func (e *Encoding) onSteps(p Point) Point {
	for _, a := range e.Axes {
		v, isFloat := p[a.Name].(float64)
		if !isFloat {
			continue
		}
		if step, missed := a.missedStep(v); missed {
			p = p.clone()
			p[a.Name] = step
		}
	}
	return p
}

// allows reports whether a setting keeps the rules. One about an inactive parameter does not apply.
// A rule that fails is an error, unless another forbids the setting anyway.
func (e *Encoding) allows(p Point) (bool, error) {
	var failure error
	for _, r := range e.rules {
		holds, err := r.check(p, ruleIfInactive)
		if !holds && err == nil {
			return false, nil
		}
		failure = cmp.Or(failure, err)
	}
	return failure == nil, failure
}
