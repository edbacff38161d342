package optuna

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xmath"
)

// A distribution is what one value of a parameter was drawn from.
type distribution struct {
	// spec has no name. A choice lists each of its values once.
	spec bayesopt.Spec
	// choices are in Optuna's order, with any repeats.
	choices []any
}

// classes has those of optuna/distributions.py, with what their names tell. Most are from before Optuna 3.
var classes = map[string]bayesopt.Spec{
	"FloatDistribution":           {Kind: bayesopt.FloatKind},
	"UniformDistribution":         {Kind: bayesopt.FloatKind},
	"DiscreteUniformDistribution": {Kind: bayesopt.FloatKind},
	"LogUniformDistribution":      {Kind: bayesopt.FloatKind, Log: true},
	"IntDistribution":             {Kind: bayesopt.IntKind},
	"IntUniformDistribution":      {Kind: bayesopt.IntKind},
	"IntLogUniformDistribution":   {Kind: bayesopt.IntKind, Log: true},
	"CategoricalDistribution":     {Kind: bayesopt.ChoiceKind},
}

type attributes struct {
	Low     *float64      `json:"low"`
	High    *float64      `json:"high"`
	Step    float64       `json:"step"`
	Q       float64       `json:"q"` // the step of a DiscreteUniformDistribution
	Log     bool          `json:"log"`
	Choices []pythonValue `json:"choices"`
}

// parseDistribution reads what distribution_to_json has written.
func parseDistribution(body string) (distribution, error) {
	var described struct {
		Name       string     `json:"name"`
		Attributes attributes `json:"attributes"`
	}
	if err := unmarshalPython(body, &described); err != nil {
		return distribution{}, fmt.Errorf("its distribution cannot be read: %w", err)
	}
	spec, known := classes[described.Name]
	if !known {
		return distribution{}, fmt.Errorf("its distribution %q is not known", described.Name)
	}
	if spec.Kind == bayesopt.ChoiceKind {
		return categorical(described.Attributes.Choices)
	}
	return numerical(spec, described.Attributes)
}

func numerical(spec bayesopt.Spec, a attributes) (distribution, error) {
	if a.Low == nil || a.High == nil {
		return distribution{}, errors.New("its distribution lacks low or high")
	}
	spec.Min = *a.Low
	spec.Max = *a.High
	spec.Log = spec.Log || a.Log
	spec.Step = cmp.Or(a.Step, a.Q)
	if spec.Kind == bayesopt.IntKind && spec.Step == 1 { // as an int has without one
		spec.Step = 0
	}
	return distribution{spec: spec}, validate(spec)
}

func categorical(written []pythonValue) (distribution, error) {
	d := distribution{spec: bayesopt.Spec{Kind: bayesopt.ChoiceKind}}
	if len(written) > bayesopt.MaxChoices {
		return d, fmt.Errorf("it has %d choices, and at most %d are possible", len(written), bayesopt.MaxChoices)
	}
	noneIsTaken := slices.Contains(written, `"`+none+`"`)
	for _, choice := range written {
		value, spelling := choice.choice()
		if choice == "null" && noneIsTaken {
			value, spelling = string(choice), string(choice)
		}
		d.choices = append(d.choices, value)
		d.spec = withChoice(d.spec, value, spelling)
	}
	return d, validate(d.spec)
}

// validate checks a parameter that has no name yet.
func validate(spec bayesopt.Spec) error {
	spec.Name = "unnamed"
	return spec.Validate()
}

// external gives the value that a stored number stands for, as to_external_repr does.
func (d distribution) external(internal float64) (any, error) {
	switch {
	case d.spec.Kind == bayesopt.FloatKind && !math.IsInf(internal, 0):
		return internal, nil
	case d.spec.Kind == bayesopt.IntKind && math.Abs(internal) < firstInexactInt:
		return int(internal), nil
	case d.spec.Kind != bayesopt.ChoiceKind:
		return nil, fmt.Errorf("its value %v is too large", internal)
	case 0 <= internal && internal < float64(len(d.choices)):
		return d.choices[int(internal)], nil
	default:
		return nil, fmt.Errorf("%v is not the index of one of its %d choices", internal, len(d.choices))
	}
}

// internal is the inverse of external, for one of the distribution's values.
func (d distribution) internal(value any) float64 {
	if isRange(d.spec) {
		number, _ := space.Number(value)
		return number
	}
	wanted := bayesopt.Spec{Kind: bayesopt.ChoiceKind, Values: []any{value}}
	return float64(slices.IndexFunc(d.choices, wanted.Contains))
}

func (d distribution) isSingle() bool {
	return len(d.spec.Values) == 1 || isRange(d.spec) && d.spec.Min == d.spec.Max
}

// spans reports whether a value is one of the choices, or lies in the range, if not on a step.
func (d distribution) spans(value any) bool {
	if !isRange(d.spec) {
		return value != nil && d.spec.Contains(value)
	}
	number, isNumber := space.Number(value)
	return isNumber && !liesOutside(d.spec, number)
}

func (d distribution) axis() *space.Axis {
	return space.NewEncoding([]bayesopt.Spec{d.spec}, nil).Axes[0]
}

// at is the value at a coordinate from 0 to 1.
func (d distribution) at(u float64) any { return d.axis().Decode(u) }

// nearest is the distribution's value that is most like another.
func (d distribution) nearest(value any) any {
	if d.spans(value) && d.spec.Kind != bayesopt.IntKind && d.spec.Step == 0 {
		return value
	}
	axis := d.axis()
	return axis.Decode(clampedCoordinate(axis, value))
}

// nearestOn returns a value as it is if an axis has it, and else the nearest that the axis has.
func nearestOn(axis *space.Axis, value any) any {
	if axis.Contains(value) {
		return value
	}
	return axis.Decode(clampedCoordinate(axis, value))
}

// clampedCoordinate is 0 for a value that has no place on the axis.
func clampedCoordinate(axis *space.Axis, value any) float64 {
	u := axis.Encode(value)
	if math.IsNaN(u) {
		return 0
	}
	return xmath.Clamp(u, 0, 1)
}
