package optuna

import (
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// Results are a study's trials in the terms of a definition.
type Results struct {
	// Trials are the finished ones, for Study.ImportTrials. Each has the number that Optuna gave it, from 0.
	Trials []bayesopt.Trial
	// Objectives has the name that each of Optuna's objectives was given.
	Objectives []string
	// Unfinished counts the trials that are running or waiting, and Blank those that ended without any parameter.
	Unfinished, Blank int
	// Excluded counts the trials that are marked so, as they broke a constraint that the definition lacks.
	Excluded int
	// Ignored names the parameters that vary between the trials, and that the definition lacks.
	Ignored []string
	// Assumed names the parameters that a complete trial lacks, and that it is taken to have had at their defaults.
	Assumed []string
}

var reasons = map[bayesopt.State]string{
	bayesopt.Failed:  "it failed in Optuna",
	bayesopt.Stopped: "it was pruned in Optuna",
}

// Trials gives the study's trials under a definition: its own, or one whose names and directions agree with it.
func (s *Study) Trials(d bayesopt.Definition) (Results, error) {
	names, err := s.nameMetrics(d)
	if err != nil {
		return Results{}, err
	}
	results := Results{Objectives: names.values, Ignored: s.ignoredBy(d)}
	for _, t := range s.trials {
		switch {
		case !t.state.Finished():
			results.Unfinished++
		case t.state != bayesopt.Complete && len(t.point) == 0:
			results.Blank++
		default:
			if err := results.add(t, d, names); err != nil {
				return Results{}, inTrial(t.number, err)
			}
		}
	}
	results.Assumed = assumedIn(results.Trials, d)
	return results, nil
}

// Blame names the trial that an error is about, by its index.
func (r Results) Blame(index int, err error) error { return inTrial(r.Trials[index].Number, err) }

func (r *Results) add(t *trial, d bayesopt.Definition, names naming) error {
	point, err := setting(t.point, d.Params)
	if err != nil {
		return err
	}
	result := bayesopt.Trial{
		Number:   t.number,
		Outcome:  bayesopt.Outcome{State: t.state, Point: point, Metrics: names.metrics(t), Reason: reasons[t.state]},
		Started:  t.started,
		Finished: t.finished,
	}
	if t.curve.Length() > 0 {
		result.Curves = map[string]bayesopt.Curve{names.values[0]: t.curve}
	}
	if t.state == bayesopt.Complete && t.breaksFurtherConstraint(d) && !isInfeasible(result, d) {
		result.Excluded = true
		r.Excluded++
	}
	r.Trials = append(r.Trials, result)
	return nil
}

// breaksFurtherConstraint reports whether a trial is infeasible by a constraint that a definition does not bound.
func (t *trial) breaksFurtherConstraint(d bayesopt.Definition) bool {
	for i, value := range t.constraints {
		if value > 0 && !slices.Contains(d.Metrics(), constraintName(i)) {
			return true
		}
	}
	return false
}

// isInfeasible reports whether a complete trial is known to break one of a definition's constraints.
func isInfeasible(t bayesopt.Trial, d bayesopt.Definition) bool {
	return d.Measured(t) && !d.Feasible(t)
}

// setting gives the values of some parameters as those have them, such as the text "3" for Optuna's number 3.
func setting(own bayesopt.Point, params []bayesopt.Spec) (bayesopt.Point, error) {
	point := make(bayesopt.Point, len(own))
	for _, spec := range params {
		value := own[spec.Name]
		switch {
		case value == nil:
		case spec.Contains(value):
			point[spec.Name] = value
		case noneIn(spec, value) != nil:
			point[spec.Name] = noneIn(spec, value)
		default:
			parsed, err := spec.Parse(bayesopt.Spec{}.Format(value))
			if err != nil {
				return nil, fmt.Errorf("parameter %s: %w", spec.Name, err)
			}
			point[spec.Name] = parsed
		}
	}
	return point, nil
}

// ignoredBy names the parameters that a definition lacks, and that had more than one value in the finished trials.
func (s *Study) ignoredBy(d bayesopt.Definition) []string {
	var names []string
	for _, spec := range s.params {
		if _, has := d.Param(spec.Name); has {
			continue
		}
		values := map[any]bool{}
		for _, t := range s.trials {
			if t.state.Finished() && t.point[spec.Name] != nil {
				values[t.point[spec.Name]] = true
			}
		}
		if len(values) > 1 {
			names = append(names, spec.Name)
		}
	}
	return names
}

func assumedIn(trials []bayesopt.Trial, d bayesopt.Definition) []string {
	var names []string
	for _, axis := range d.Encoding().Axes {
		lacks := func(t bayesopt.Trial) bool { return t.State == bayesopt.Complete && axis.Lacks(t.Point) }
		if axis.Default != nil && slices.ContainsFunc(trials, lacks) {
			names = append(names, axis.Name)
		}
	}
	return names
}
