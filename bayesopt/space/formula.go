package space

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/space/rule"
)

// A Formula computes a number from a setting and from other numbers, its inputs.
type Formula struct {
	parsed     *rule.Formula
	otherForms []Spec
}

// ParseFormula reads a formula in the language of rules, which here also has log, log10, exp and sqrt.
// Each name in it that is no parameter is an input. One that has inputs may write no units, as theirs are not known.
func ParseFormula(text string, params []Spec) (Formula, error) {
	source, quantities := withoutUnits(text)
	parsed, err := rule.ParseFormula(source, readableParams(params))
	if err != nil {
		return Formula{}, err
	}
	if inputs := parsed.Inputs(); len(inputs) > 0 && len(quantities) > 0 {
		const plainly = "%s has a unit, but the formula reads the metric %s, which counts in the unit that it is " +
			"kept in: write a plain number, in the metric's unit, or in bytes or seconds beside a parameter"
		return Formula{}, fmt.Errorf(plainly, slices.Min(slices.Collect(maps.Keys(quantities))), inputs[0])
	}
	return Formula{parsed: parsed, otherForms: withOtherForms(params)}, checkUnits(quantities, params, parsed.Reads())
}

// Inputs names them in the order of their first use.
func (f Formula) Inputs() []string { return f.parsed.Inputs() }

// Value computes the formula. An inactive parameter is nil, so a formula reads it as in (momentum ?? 0).
func (f Formula) Value(p Point, inputs map[string]float64) (float64, error) {
	values := make(map[string]any, len(p)+len(inputs))
	for name, value := range inputs {
		values[name] = value
	}
	maps.Copy(values, p.plainFor(f.otherForms))
	return f.parsed.Value(values)
}
