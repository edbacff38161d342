package space

import (
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt/space/rule"
)

// Balanced makes a whole setting keep its linear equalities, as after a change to one share of a mixture. The
// parameters that those read give way as little as they can, except the given ones. A setting that keeps its
// equalities, or in which nothing may give way, comes back as it is.
func (e *Encoding) Balanced(p, given Point) (Point, error) {
	var free, used []string
	for _, a := range e.Axes {
		if !a.tied || a.Context || p[a.Name] == nil || given[a.Name] != nil {
			continue
		}
		free = append(free, a.Name)
		if asFloat(p[a.Name]) != 0 {
			used = append(used, a.Name)
		}
	}
	broken, _, isBroken := e.brokenEquality(p)
	if !isBroken || len(free) == 0 {
		return p, nil
	}
	for _, moving := range [][]string{used, free} { // an ingredient that is left out stays out, if it can
		if balanced, found := e.nearestBy(p, moving); found {
			return balanced, nil
		}
	}
	if e.Contains(p) {
		return p, nil
	}
	const unbalanced = "no values were found for the other parameters that keep %s, " +
		"along with the ranges and any further rules: give those values too"
	return nil, fmt.Errorf(unbalanced, broken.Text)
}

// nearestBy finds the nearest setting that keeps the rules, and differs only in some parameters.
func (e *Encoding) nearestBy(p Point, moving []string) (Point, bool) {
	fixed := p.clone()
	for _, name := range moving {
		delete(fixed, name)
	}
	part, err := e.Holding(fixed)
	if err != nil {
		return nil, false
	}
	u := part.Encode(p)
	if !part.Region().Project(u, fixedRandom()) {
		return nil, false
	}
	moved := part.Decode(u)
	for _, name := range moving {
		fixed[name] = moved[name]
	}
	nearest, err := e.Accept(fixed)
	return nearest, err == nil && len(e.Objections(nearest)) == 0
}

// brokenEquality finds a broken rule that has a linear equality. One that reads a missing value does not apply.
func (e *Encoding) brokenEquality(p Point) (broken Rule, equality rule.Linear, found bool) {
	for _, r := range e.rules {
		comparisons, _ := r.Linear()
		i := slices.IndexFunc(comparisons, func(c rule.Linear) bool { return c.Relation == rule.Equal })
		holds, err := r.check(p, ruleIfInactive)
		if i >= 0 && !holds && err == nil {
			return r, comparisons[i], true
		}
	}
	return Rule{}, rule.Linear{}, false
}
