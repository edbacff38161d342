package optuna

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/xslices"
)

// A naming gives the numbers of Optuna's trials the names that they have under a definition.
type naming struct {
	values     []string          // by the index of Optuna's objective
	attributes map[string]string // by their keys
}

// nameMetrics finds each of a definition's metrics among the study's objectives, constraints and user attributes.
func (s *Study) nameMetrics(d bayesopt.Definition) (naming, error) {
	keys := s.attributeKeys()
	values := s.nameValues(d, keys)
	if err := s.checkDirections(d, values); err != nil {
		return naming{}, err
	}
	n, all := s.nameOthers(d, values, keys)
	for _, name := range d.Required() {
		if !slices.Contains(all, name) {
			return naming{}, fmt.Errorf("it has no metric %s, only %s: use those names, "+
				"or name Optuna's objectives with study.set_metric_names; "+
				"if it is another problem than the study's, import it under a new name",
				name, strings.Join(all, ", "))
		}
	}
	return n, nil
}

// nameOthers names the constraints and the user attributes, once the objectives have their names.
func (s *Study) nameOthers(d bayesopt.Definition, values, keys []string) (n naming, all []string) {
	n = naming{values: values, attributes: map[string]string{}}
	all = slices.Clone(values)
	for i := range len(s.constraints) {
		all = append(all, constraintName(i))
	}
	for _, key := range keys {
		name := key
		if _, isParam := d.Param(key); isParam || isReserved(key) || slices.Contains(all, key) {
			name = attributePrefix + key
		}
		n.attributes[key] = name
		all = append(all, name)
	}
	return n, all
}

func (s *Study) attributeKeys() []string {
	keys := map[string]bool{}
	for _, t := range s.trials {
		for key := range t.attributes {
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// nameValues names Optuna's objectives after the definition's metrics. One that is none of them keeps its own name.
func (s *Study) nameValues(d bayesopt.Definition, attributes []string) []string {
	wanted := slices.Concat(d.Metrics(), d.Required())
	names := make([]string, len(s.objectives))
	for i := range names {
		for _, name := range s.objectiveNames(i) {
			if names[i] == "" && slices.Contains(wanted, name) {
				names[i] = name
			}
		}
	}
	found := slices.Concat(names, attributes, d.Derived())
	isUnmatched := func(o bayesopt.Objective) bool { return !slices.Contains(found, o.Name) }
	s.pairUnnamed(names, xslices.Filter(d.Objectives, isUnmatched))

	for i := range names {
		if names[i] == "" {
			names[i] = s.objectiveName(i)
		}
	}
	return names
}

func (s *Study) checkDirections(d bayesopt.Definition, names []string) error {
	for i, own := range s.objectives {
		was := bayesopt.Objective{Name: names[i], Maximize: own.maximize}
		for _, o := range d.Objectives {
			if o.Name == was.Name && !o.SameGoal(was) {
				return fmt.Errorf("its objective was to %v, and this study's is to %v", was, o)
			}
		}
	}
	return nil
}

// pairUnnamed gives the objectives that Optuna has no names for those of unmatched ones: if one is left on each
// side, and else in order, within each direction that has as many on both.
func (s *Study) pairUnnamed(names []string, unmatched []bayesopt.Objective) {
	var unnamed []int
	for i, own := range s.objectives {
		if names[i] == "" && own.name == "" {
			unnamed = append(unnamed, i)
		}
	}
	if len(unnamed) == 1 && len(unmatched) == 1 {
		names[unnamed[0]] = unmatched[0].Name
		return
	}
	for _, maximize := range []bool{false, true} {
		own := xslices.Filter(unnamed, func(i int) bool { return s.objectives[i].maximize == maximize })
		wanted := xslices.Filter(unmatched, func(o bayesopt.Objective) bool { return o.Maximize == maximize })
		if len(own) != len(wanted) {
			continue
		}
		for k, i := range own {
			names[i] = wanted[k].Name
		}
	}
}

// metrics gives all the numbers that a trial has.
func (n naming) metrics(t *trial) bayesopt.Metrics {
	metrics := bayesopt.Metrics{}
	for key, value := range t.attributes {
		metrics[n.attributes[key]] = value
	}
	for i, value := range t.constraints {
		metrics[constraintName(i)] = value
	}
	for i, name := range n.values {
		if value, has := t.values[i]; has {
			metrics[name] = value
		}
	}
	return metrics
}
