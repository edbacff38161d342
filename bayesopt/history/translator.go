package history

import (
	"maps"

	"github.com/tune/tune/bayesopt/space"
)

// A translator puts a source's results into a study's terms.
type translator struct {
	source, study Definition
	derivations   []Derivation
}

func newTranslator(s Source, d Definition) translator {
	derivations, _ := d.Derivations() // Validate reports what is wrong with them
	return translator{source: Definition{Params: s.Params}, study: d, derivations: derivations}
}

// point carries values over by their text, as the program got them. A size or a duration stays text, so that it keeps
// its meaning if the study's parameter changes.
func (t translator) point(p space.Point) space.Point {
	carried := space.Point{}
	for name, value := range p.Plain() {
		was, isDeclared := t.source.Param(name)
		is, isShared := t.study.Param(name)
		if isDeclared && isShared {
			value = carry(value, was, is)
		}
		if !isShared {
			is = was
		}
		if _, isNumber := space.Number(value); isNumber && is.Unit != "" {
			value = is.Format(value)
		}
		if value != nil {
			carried[name] = value
		}
	}
	return carried
}

// carry is nil for a value that tells nothing of the study's parameter.
func carry(value any, was, is space.Spec) any {
	switch {
	case was.Measures() == is.Measures() && is.Contains(value):
		return value
	case was.Unit != "" && is.Unit != "" && was.Measures() != is.Measures(): // 5m would be read as either
		return nil
	default:
		return is.ParseForeign(was.Format(value))
	}
}

// metrics adds to a result's metrics those that the study's formulas give.
func (t translator) metrics(r Outcome) Metrics {
	if len(t.derivations) == 0 {
		return r.Metrics
	}
	metrics := Metrics{}
	maps.Copy(metrics, r.Metrics)
	point := t.point(r.Point)
	for _, spec := range t.study.Params {
		if value, has := point[spec.Name]; has {
			point[spec.Name] = spec.Canonical(value)
		}
	}
	for _, f := range t.derivations {
		if value, err := f.Value(point, metrics); err == nil {
			metrics[f.Metric] = value
		}
	}
	return metrics
}
