package optuna

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
)

// errEmpty reports a study that has no space yet, as no trial has asked for a parameter.
var errEmpty = errors.New("none of the study's trials has a parameter")

// Definition gives the study's parameters, objectives and constraints. Its space holds every complete trial.
func (s *Study) Definition() (bayesopt.Definition, error) {
	return s.Widen(bayesopt.Definition{}, nil)
}

// Widen is Definition for a space that also holds an earlier definition's, and the trials that were made in that.
// The earlier objectives stay.
func (s *Study) Widen(earlier bayesopt.Definition, trials []bayesopt.Trial) (bayesopt.Definition, error) {
	params := newParamSet()
	for _, spec := range slices.Concat(earlier.Params, s.params) {
		if err := params.cover(spec); err != nil {
			return bayesopt.Definition{}, fmt.Errorf("parameter %s: %w", spec.Name, err)
		}
	}
	if len(params.specs) == 0 {
		return bayesopt.Definition{}, errEmpty
	}
	d := bayesopt.Definition{Objectives: earlier.Objectives, Constraints: slices.Clone(earlier.Constraints)}
	for _, spec := range params.specs {
		d.Params = append(d.Params, asConfigured(spec))
	}
	if d.Objectives == nil {
		for i, o := range s.objectives {
			d.Objectives = append(d.Objectives, bayesopt.Objective{Name: s.objectiveName(i), Maximize: o.maximize})
		}
	}
	for i := len(d.Constraints); i < len(s.constraints); i++ {
		d.Constraints = append(d.Constraints, bayesopt.AtMost(constraintName(i), 0))
	}

	var evidence []witness
	for _, t := range trials {
		evidence = append(evidence, newWitness(t.Point, t.State, len(t.Curves) > 0))
	}
	for _, t := range s.trials {
		evidence = append(evidence, newWitness(t.point, t.state, t.curve.Length() > 0))
	}
	deriveConditions(d.Params, evidence)
	return d, d.Validate()
}

// objectiveName is the first of an objective's names that a metric can have.
func (s *Study) objectiveName(index int) string {
	for _, name := range s.objectiveNames(index) {
		isParam := slices.ContainsFunc(s.params, func(spec bayesopt.Spec) bool { return spec.Name == name })
		if space.CheckName(name) == nil && !isReserved(name) && !isParam {
			return name
		}
	}
	return valueName(index)
}

// objectiveNames lists what an objective may be called. Its own name comes first, and may be empty.
func (s *Study) objectiveNames(index int) []string {
	if len(s.objectives) == 1 {
		return []string{s.objectives[index].name, soleValue, valueName(index)}
	}
	return []string{s.objectives[index].name, valueName(index)}
}
