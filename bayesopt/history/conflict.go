package history

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt/space"
)

// ChangesSetup reports whether an older version of the definition had another set-up.
func (d Definition) ChangesSetup(old Definition) bool {
	hadOne := old.Setup != "" || old.Program != nil
	return hadOne && d.Setup != old.Setup
}

// Conflicts lists the changes since an older version that would mix results which do not compare.
func (d Definition) Conflicts(old Definition) []string {
	conflicts := d.workloadConflicts(old)
	before, after := describeObjectives(old.Objectives), describeObjectives(d.Objectives)
	if before != after {
		conflicts = append(conflicts, fmt.Sprintf("the objective was to %s, and is now to %s", before, after))
	}
	for _, metric := range d.Metrics() {
		if slices.Contains(old.Metrics(), metric) && !d.DerivesAlike(old, metric) {
			conflicts = append(conflicts, fmt.Sprintf("the formula of %s, or of a metric in it, has changed", metric))
		}
	}
	for _, was := range old.Params {
		is, kept := d.Param(was.Name)
		switch {
		case !kept:
			conflicts = append(conflicts, fmt.Sprintf("the parameter %s was removed", was.Name))
		case !valuesCompare(was, is):
			const retyped = "the parameter %s was a %s, and is now a %s"
			conflicts = append(conflicts, fmt.Sprintf(retyped, was.Name, sortOf(was), sortOf(is)))
		}
	}
	return conflicts
}

// describeObjectives gives the same words for the same objectives in any order.
func describeObjectives(objectives []Objective) string {
	var phrases []string
	for _, o := range objectives {
		phrases = append(phrases, o.aim())
	}
	slices.Sort(phrases)
	return strings.Join(phrases, " and ")
}

// valuesCompare reports whether the values of one version of a parameter mean the same in another.
func valuesCompare(a, b space.Spec) bool {
	return a.Measures() == b.Measures() && (a.Kind == b.Kind || a.Numeric() && b.Numeric())
}

// sortOf names the values of a parameter in a message.
func sortOf(s space.Spec) string {
	switch s.Measures() {
	case space.Bytes:
		return "size"
	case space.Seconds:
		return "duration"
	default:
		return string(s.Kind)
	}
}
