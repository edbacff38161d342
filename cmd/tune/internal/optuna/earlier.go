package optuna

import (
	"cmp"

	"github.com/tune/tune/bayesopt"
)

// AsSource gives the study as one that a definition's study can learn from. Its space and its goals may differ.
func (s *Study) AsSource(d bayesopt.Definition) bayesopt.Source {
	keys := s.attributeKeys()
	values := s.nameValues(d, keys)
	source := bayesopt.Source{Params: s.params}
	for i, own := range s.objectives {
		if len(s.objectives) == 1 && len(d.Objectives) == 1 && own.name == "" && values[i] == d.Objectives[0].Name {
			values[i] = unnamedValue // so that its own direction counts
		}
		source.Objectives = append(source.Objectives, bayesopt.Objective{Name: values[i], Maximize: own.maximize})
	}
	names, _ := s.nameOthers(d, values, keys)
	for _, t := range s.trials {
		result := bayesopt.Outcome{State: t.state, Point: bayesopt.Point{}, Metrics: names.metrics(t)}
		for name, value := range t.point {
			spec, _ := d.Param(name)
			result.Point[name] = cmp.Or(noneIn(spec, value), value)
		}
		if len(result.Point) > 0 {
			source.Results = append(source.Results, result)
		}
	}
	return source
}

const unnamedValue = "Optuna's value"

// noneIn gives Python's None as a choice spells it in YAML, and is nil for any other value.
func noneIn(spec bayesopt.Spec, value any) any {
	if value == none && !spec.Contains(none) && spec.Contains("null") {
		return "null"
	}
	return nil
}
