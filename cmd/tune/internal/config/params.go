package config

import (
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/program"
)

// A param is a parameter while it is being read.
type param struct {
	bayesopt.Spec
	spelling program.Bool
	when     string
	given    map[string]field
	campaign *Campaign // as far as it has been read
}

var kindWords = []string{"float", "int", "choice", "bool"}

// paramKeys are read in this order. The type comes first, as it decides which others there may be.
var paramKeys = []key[param]{
	{
		name:  "type",
		help:  "the kind of value",
		value: aWord(kindWords, func(p *param) *bayesopt.Kind { return &p.Kind }),
	},
	{
		name:  "min",
		help:  "the lowest value of a float or an int, which may have a unit, as 64MB and 10ms do",
		value: aBound(func(p *param) *float64 { return &p.Min }),
	},
	{
		name:  "max",
		help:  "the highest value of a float or an int",
		value: aBound(func(p *param) *float64 { return &p.Max }),
	},
	{
		name:  "step",
		help:  "keeps the values to min plus multiples of this",
		value: aBound(func(p *param) *float64 { return &p.Step }),
	},
	{
		name:  "log",
		help:  "ratios matter, and not differences",
		value: aBool(func(p *param) *bool { return &p.Log }),
	},
	{
		name:  "factor",
		help:  "keeps the values to min times the powers of this",
		value: readBy(readFactor, numberSchema, noFlag),
	},
	{
		name:  "values",
		help:  "the values of a choice, which may be lists",
		value: readBy(readValues, listOf(valueSchema), noFlag),
	},
	{
		name:  "descriptors",
		help:  "a sheet with a choice's values in its first column, and numbers that describe them in the rest",
		value: readBy(readDescriptors, typed("string"), noFlag),
	},
	{
		name:  "ordered",
		help:  "neighbouring values behave alike (default: true for numbers)",
		value: aBool(func(p *param) *bool { return &p.Ordered }),
	},
	{
		name:  "if_true",
		help:  "how a bool is spelled when it is true",
		value: aText(noFlag, func(p *param) *string { return &p.spelling.True }),
	},
	{
		name:  "if_false",
		help:  "how a bool is spelled when it is false",
		value: aText(noFlag, func(p *param) *string { return &p.spelling.False }),
	},
	{
		name:  "default",
		help:  "the value in use today; the defaults run first, as the baseline",
		value: readBy(readDefault, valueSchema, noFlag),
	},
	{
		name:  "context",
		help:  "the value is given with each trial, and never chosen",
		value: aBool(func(p *param) *bool { return &p.Context }),
	},
	{
		name:  "when",
		help:  "the condition under which the parameter is active",
		value: aText(noFlag, func(p *param) *string { return &p.when }),
	},
}

// keysOfAnyKind are those that every parameter may have, and keysByKind those that depend on its type.
var (
	keysOfAnyKind = []string{"type", "default", "context", "when"}
	keysByKind    = map[bayesopt.Kind]struct{ needed, optional []string }{
		bayesopt.FloatKind:  {needed: []string{"min", "max"}, optional: []string{"step", "log", "factor"}},
		bayesopt.IntKind:    {needed: []string{"min", "max"}, optional: []string{"step", "log", "factor"}},
		bayesopt.ChoiceKind: {optional: []string{"values", "descriptors", "ordered"}},
		bayesopt.BoolKind:   {optional: []string{"if_true", "if_false"}},
	}
)

func readParams(c *Campaign, f field) error {
	entries, err := f.entries(nil)
	if err != nil {
		return err
	}
	if len(entries) == 0 || len(entries) > bayesopt.MaxParams {
		return f.errorf("1 to %d are needed, and there are %d", bayesopt.MaxParams, len(entries))
	}
	conditions := map[string]field{}
	for _, e := range entries {
		p, err := c.parseParam(e)
		if err != nil {
			return err
		}
		c.Params = append(c.Params, p.Spec)
		c.given["parameters."+p.Name] = e.field
		conditions[p.Name] = p.given["when"]
		if p.spelling != (program.Bool{}) {
			if c.Bools == nil {
				c.Bools = map[string]program.Bool{}
			}
			c.Bools[p.Name] = p.spelling
		}
	}
	return parseConditions(c.Params, conditions)
}

// parseConditions comes after all parameters are read, as a condition may read a later one.
func parseConditions(params []bayesopt.Spec, written map[string]field) error {
	for i, spec := range params {
		if spec.When == nil {
			continue
		}
		others := slices.Concat(params[:i], params[i+1:])
		condition, err := bayesopt.ParseCondition(spec.When.Text, others)
		if err != nil {
			return written[spec.Name].errorf("%w", withSuggestion(err))
		}
		params[i].When = &condition
	}
	return nil
}

func (c *Campaign) parseParam(e entry) (*param, error) {
	if err := checkParamName(e); err != nil {
		return nil, err
	}
	if !e.isMap() {
		return nil, e.errorf("describe the parameter, " +
			"as in {type: float, min: 0, max: 1} or {type: choice, values: [a, b]}")
	}
	given, err := e.byKey(names(paramKeys))
	if err != nil {
		return nil, err
	}
	p := &param{Spec: bayesopt.Spec{Name: e.name}, given: given, campaign: c}
	if err := readGiven(paramKeys[:1], p, given); err != nil {
		return nil, err
	}
	if err := p.checkKeys(e); err != nil {
		return nil, err
	}
	if err := p.readQuantities(e); err != nil {
		return nil, err
	}
	if err := readGiven(paramKeys[1:], p, given); err != nil {
		return nil, err
	}
	if p.when != "" {
		p.When = &bayesopt.Rule{Text: p.when}
	}
	return p, p.checkValues(e)
}

func checkParamName(e entry) error {
	if err := checkColumn(e.name); err != nil {
		return e.errorf("%w", err)
	}
	isReserved := slices.Contains(launch.Measured, e.name) || slices.Contains(program.Builtins, e.name)
	if isReserved || strings.ContainsAny(e.name, "{}") {
		return e.errorf("tune uses this name itself, or it holds a brace: choose another")
	}
	return nil
}

func (p *param) has(key string) bool {
	_, given := p.given[key]
	return given
}

// checkKeys refuses a key that is missing for the parameter's type, or that the type does not take.
func (p *param) checkKeys(e entry) error {
	ofKind := keysByKind[p.Kind]
	for _, name := range append([]string{"type"}, ofKind.needed...) {
		if !p.has(name) {
			return e.errorf("it needs the key %s", name)
		}
	}
	if p.Kind == bayesopt.ChoiceKind && !p.has("values") && !p.has("descriptors") {
		return e.errorf("it needs the key values")
	}
	allowed := slices.Concat(keysOfAnyKind, ofKind.needed, ofKind.optional)
	for _, name := range slices.Sorted(maps.Keys(p.given)) {
		if !slices.Contains(allowed, name) {
			return p.given[name].errorf("a parameter of type %s does not take this key", p.Kind)
		}
	}
	return nil
}

func (p *param) checkValues(e entry) error {
	if p.has("step") && p.Step == 0 { // to the library, that is no step
		return p.given["step"].errorf("it must be above zero")
	}
	isSpelled := p.has("if_true") || p.has("if_false")
	if isSpelled && p.spelling.True == p.spelling.False {
		return e.errorf("true and false are spelled the same")
	}
	if err := p.Validate(); err != nil {
		return e.errorf("%w", err)
	}
	return nil
}

func readDefault(p *param, f field) error {
	if !p.isValid() {
		return nil // checkValues tells why
	}
	written, err := f.valueText()
	if err != nil {
		return err
	}
	p.Default, err = p.Parse(written)
	if err != nil {
		return f.errorf("%w", err)
	}
	return nil
}

// isValid reports whether the parameter can judge a value.
func (p *param) isValid() bool { return p.Validate() == nil }
