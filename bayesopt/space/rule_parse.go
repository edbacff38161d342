package space

import (
	"slices"

	"github.com/tune/tune/bayesopt/space/rule"
)

// ParseRule reads a rule about the parameters, as config.yaml would write it. A comparison that reads an inactive
// parameter is true. Where the expression fails, Holds is false, and a study returns the error.
// It sees sizes in bytes and durations in seconds, and may write them with units, as in cache <= 1GB.
func ParseRule(text string, params []Spec) (Rule, error) {
	return parseRule(text, params, ruleIfInactive)
}

// ParseCondition is ParseRule for a Spec's When, where a comparison that reads an inactive parameter is false.
func ParseCondition(text string, params []Spec) (Rule, error) {
	return parseRule(text, params, conditionIfInactive)
}

func parseRule(text string, params []Spec, ifInactive bool) (Rule, error) {
	source, quantities := withoutUnits(text)
	parsed, err := rule.Parse(source, readableParams(params))
	if err != nil {
		return Rule{Text: text}, err
	}
	if err := checkUnits(quantities, params, parsed.Reads()); err != nil {
		return Rule{Text: text}, err
	}
	otherForms := withOtherForms(params)
	holds := func(p Point) bool {
		holds, _ := parsed.Holds(p.plainFor(otherForms), ifInactive)
		return holds
	}
	return Rule{Text: text, Holds: holds, parsed: parsed, parsedHolds: holds, demand: new(parsed.Demand())}, nil
}

func readableParams(params []Spec) map[string]rule.Param {
	readable := make(map[string]rule.Param, len(params))
	for _, spec := range params {
		spec = spec.Spec() // with plain values
		readable[spec.Name] = rule.Param{
			Type:       spec.ruleType(),
			Continuous: spec.Kind == FloatKind && spec.Step == 0 && spec.Factor == 0,
			Magnitude:  spec.largest(),
			Values:     slices.DeleteFunc(spec.Values, spec.IsList),
		}
	}
	return readable
}

func (s Spec) ruleType() rule.Type {
	isNoText := func(v any) bool {
		_, isText := v.(string)
		return !isText
	}
	switch {
	case s.holdsInts():
		return rule.Int
	case s.Kind == FloatKind || s.Kind == IntKind:
		return rule.Float
	case s.Lists:
		return rule.List
	case s.Kind == BoolKind:
		return rule.Bool
	case slices.ContainsFunc(s.Values, isNoText):
		return rule.Mixed
	default:
		return rule.Text
	}
}
