package optuna

import (
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
)

// A paramSet gathers parameters that cover all that they are given. In Optuna, each trial has ranges of its own.
type paramSet struct {
	specs []bayesopt.Spec
	index map[string]int
	// parsed holds the distributions that the specs cover already. Most trials repeat them.
	parsed map[usage]distribution
}

// A usage is a parameter's name, with the JSON of a distribution.
type usage struct{ name, described string }

func newParamSet() *paramSet {
	return &paramSet{index: map[string]int{}, parsed: map[usage]distribution{}}
}

// draw covers a trial's distribution and its value, and returns that value.
func (p *paramSet) draw(name, described string, internal float64) (any, error) {
	d, covered := p.parsed[usage{name: name, described: described}]
	if !covered {
		var err error
		d, err = parseDistribution(described)
		if err != nil {
			return nil, err
		}
		d.spec.Name = name
		if err := p.cover(d.spec); err != nil {
			return nil, err
		}
		p.parsed[usage{name: name, described: described}] = d
	}
	value, err := d.external(internal)
	if err != nil || d.spec.Kind == bayesopt.ChoiceKind || !liesOutside(d.spec, internal) {
		return value, err
	}
	// An enqueued trial may have a value outside its range, and still be Optuna's best.
	alone := d.spec
	alone.Min, _ = space.Number(value)
	alone.Max = alone.Min
	return value, p.cover(alone)
}

// stepTolerance is the share of a step by which a number may miss it, through rounding.
const stepTolerance = 1e-9

func liesOutside(spec bayesopt.Spec, value float64) bool {
	slack := stepTolerance * spec.Step
	return value < spec.Min-slack || value > spec.Max+slack
}

var errTooManyParams = fmt.Errorf("a study can have at most %d parameters", bayesopt.MaxParams)

// cover adds a parameter, or widens the one of its name.
func (p *paramSet) cover(spec bayesopt.Spec) error {
	i, known := p.index[spec.Name]
	if !known {
		if len(p.specs) == bayesopt.MaxParams {
			return errTooManyParams
		}
		p.index[spec.Name] = len(p.specs)
		p.specs = append(p.specs, spec.Spec()) // a copy, as it may grow
		return nil
	}
	switch had := p.specs[i]; {
	case isRange(had) && isRange(spec):
		p.specs[i] = joinRanges(had, spec)
	case !isRange(had) && !isRange(spec):
		p.specs[i] = joinChoices(had, spec)
	default:
		return fmt.Errorf("it is a %s in some trials, and a %s in others", had.Kind, spec.Kind)
	}
	return nil
}

func isRange(spec bayesopt.Spec) bool {
	return spec.Kind == bayesopt.FloatKind || spec.Kind == bayesopt.IntKind
}

// joinRanges keeps a step only if it leads to the values of both.
func joinRanges(a, b bayesopt.Spec) bayesopt.Spec {
	joined := bayesopt.Spec{Name: a.Name, Kind: a.Kind, Min: min(a.Min, b.Min), Max: max(a.Max, b.Max)}
	joined.Log = a.Log && b.Log && joined.Min > 0
	if a.Kind != b.Kind {
		joined.Kind = bayesopt.FloatKind
	}
	if a.Step > 0 && a.Step == b.Step {
		steps := (a.Min - b.Min) / a.Step
		if math.Abs(steps-math.Round(steps)) <= stepTolerance {
			joined.Step = a.Step
		}
	}
	return joined
}

func joinChoices(a, b bayesopt.Spec) bayesopt.Spec {
	joined := bayesopt.Spec{Name: a.Name, Kind: bayesopt.ChoiceKind}
	for _, spec := range []bayesopt.Spec{a, b} {
		for _, level := range spec.Levels() {
			joined = withChoice(joined, level, spec.Format(level))
		}
	}
	return joined
}

// withChoice adds a value to a choice, unless it has that.
func withChoice(spec bayesopt.Spec, value any, spelling string) bayesopt.Spec {
	if !spec.Contains(value) {
		spec.Values = append(spec.Values, value)
		spec.Spellings = append(spec.Spellings, spelling)
	}
	return spec
}

// asConfigured gives a parameter the form that config.yaml would: true and false are a bool, and numbers are ordered.
func asConfigured(spec bayesopt.Spec) bayesopt.Spec {
	if spec.Kind != bayesopt.ChoiceKind {
		return spec
	}
	if len(spec.Values) == 2 && slices.Contains(spec.Values, any(true)) && slices.Contains(spec.Values, any(false)) {
		return bayesopt.Spec{Name: spec.Name, Kind: bayesopt.BoolKind}
	}
	spec.Ordered = spec.Numeric()
	return spec
}
