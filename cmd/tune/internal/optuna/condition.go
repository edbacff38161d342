package optuna

// Optuna stores no conditions: a trial has the parameters that its code asked for. This file finds them again.

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// A witness is a trial's setting, as evidence of which parameters go together.
type witness struct {
	point bayesopt.Point
	// whole tells that the trial ran without what it lacks. Any other may have ended before it asked for that.
	whole bool
}

func newWitness(point bayesopt.Point, state bayesopt.State, hasReported bool) witness {
	return witness{point: point, whole: state == bayesopt.Complete || (state == bayesopt.Stopped && hasReported)}
}

// deriveConditions sets the When of each parameter. One that a whole trial lacks gets the condition that explains
// this, if there is exactly one, and else the unknown condition.
func deriveConditions(params []bayesopt.Spec, evidence []witness) {
	for i, spec := range params {
		var with, without []bayesopt.Point
		for _, w := range evidence {
			if w.point[spec.Name] != nil {
				with = append(with, w.point)
			} else if w.whole {
				without = append(without, w.point)
			}
		}
		params[i].When = nil
		if len(without) > 0 {
			params[i].When = soleExplanation(params, with, without)
		}
	}
}

func soleExplanation(params []bayesopt.Spec, with, without []bayesopt.Point) *bayesopt.Rule {
	var found []bayesopt.Rule
	for _, parent := range params {
		text := explanation(parent, with, without)
		if text == "" {
			continue
		}
		condition, err := bayesopt.ParseCondition(text, params)
		fails := func(p bayesopt.Point) bool { return !condition.Holds(p) }
		if err == nil && !slices.ContainsFunc(with, fails) && !slices.ContainsFunc(without, condition.Holds) {
			found = append(found, condition)
		}
	}
	if len(found) != 1 {
		return &bayesopt.Rule{Text: history.UnknownCondition}
	}
	return &found[0]
}

// explanation proposes a condition on a parent that tells two sets of settings apart, or is empty. The parent
// is in all of the first and in some of the second, so conditions never form a cycle.
func explanation(parent bayesopt.Spec, with, without []bayesopt.Point) string {
	if parent.Kind == bayesopt.FloatKind { // trials never show where between two floats a threshold lies
		return ""
	}
	active := map[any]bool{}
	for _, p := range with {
		if p[parent.Name] == nil {
			return ""
		}
		active[parent.Canonical(p[parent.Name])] = true
	}
	inactive := map[any]bool{}
	for _, p := range without {
		if p[parent.Name] == nil {
			continue
		}
		value := parent.Canonical(p[parent.Name])
		if active[value] {
			return ""
		}
		inactive[value] = true
	}
	switch {
	case len(active) == 0 || len(inactive) == 0:
		return ""
	case parent.Kind == bayesopt.IntKind:
		return threshold(parent, active, inactive)
	default:
		return membership(parent, inactive)
	}
}

// threshold needs a trial on each side, one step apart.
func threshold(parent bayesopt.Spec, active, inactive map[any]bool) string {
	step := max(parent.Step, 1)
	activeLow, activeHigh := span(active)
	inactiveLow, inactiveHigh := span(inactive)
	switch {
	case activeLow == inactiveHigh+step:
		return fmt.Sprintf("%s >= %.0f", identifier(parent.Name), activeLow)
	case activeHigh == inactiveLow-step:
		return fmt.Sprintf("%s <= %.0f", identifier(parent.Name), activeHigh)
	default:
		return ""
	}
}

func span(values map[any]bool) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for value := range values {
		number, _ := space.Number(value)
		low, high = min(low, number), max(high, number)
	}
	return low, high
}

// membership counts a value that no trial has as active: a run can ignore a parameter, but cannot do without one.
func membership(parent bayesopt.Spec, inactive map[any]bool) string {
	var literals []string
	for _, level := range parent.Levels() {
		if !inactive[level] {
			literals = append(literals, literal(level))
		}
	}
	if len(literals) == 1 {
		return identifier(parent.Name) + " == " + literals[0]
	}
	return identifier(parent.Name) + " in [" + strings.Join(literals, ", ") + "]"
}

func literal(value any) string {
	if text, isText := value.(string); isText {
		return strconv.Quote(text)
	}
	return fmt.Sprint(value)
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// identifier writes a parameter's name as a rule reads it.
func identifier(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "$env[" + strconv.Quote(name) + "]"
}
