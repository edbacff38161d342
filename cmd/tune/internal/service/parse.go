package service

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// An Assignment gives a parameter or a metric a value, as a person writes it.
type Assignment struct{ Name, Value string }

// ParsePoint reads values of parameters.
func (s *Study) ParsePoint(assignments []Assignment) (bayesopt.Point, error) {
	point := bayesopt.Point{}
	for _, a := range assignments {
		spec, known := s.view.Param(a.Name)
		if !known {
			return nil, Usagef("%s: there is no such parameter: %s", a.Name, text.Suggest(a.Name, s.paramNames()))
		}
		value, err := spec.Parse(a.Value)
		if err != nil {
			return nil, Usagef("%s: %w", a.Name, err)
		}
		point[a.Name] = value
	}
	return point, nil
}

// ParseParams is ParsePoint for values in JSON, as a trial's form has them.
func (s *Study) ParseParams(params map[string]json.RawMessage) (bayesopt.Point, error) {
	var assignments []Assignment
	for _, name := range slices.Sorted(maps.Keys(params)) {
		value := string(params[name])
		_ = json.Unmarshal(params[name], &value) // what is no string is read as it is written
		assignments = append(assignments, Assignment{Name: name, Value: value})
	}
	return s.ParsePoint(assignments)
}

// ParseResult reads metrics, their standard errors, and parameters that were set otherwise than suggested.
func (s *Study) ParseResult(assignments []Assignment) (bayesopt.Result, error) {
	result := bayesopt.Result{Point: bayesopt.Point{}, Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}}
	scales := sheet.Scales(asTold(s.view.Definition), s.ledger.Trial)
	for _, a := range assignments {
		if err := s.assign(&result, a, scales); err != nil {
			return bayesopt.Result{}, Usagef("%s: %w", a.Name, err)
		}
	}
	return result, nil
}

func (s *Study) assign(result *bayesopt.Result, a Assignment, scales map[string]sheet.Scale) error {
	if spec, isParam := s.view.Param(a.Name); isParam {
		value, err := spec.Parse(a.Value)
		result.Point[a.Name] = value
		return err
	}

	metric, isStdErr := strings.CutSuffix(a.Name, sheet.StdErrSuffix)
	own, workload := s.view.SplitWorkload(metric)
	inputs := strings.Join(s.view.PerWorkload(s.view.Measurements(own)...), ", ")
	if slices.Contains(s.view.Derived(), own) {
		return fmt.Errorf("it has a formula: give %s", inputs)
	}
	if len(s.view.Workloads) > 0 && workload == "" && slices.Contains(s.view.Wanted(), own) {
		return fmt.Errorf("the study has workloads: give %s", inputs)
	}
	known := slices.Concat(s.view.PerWorkload(s.view.Required()...), s.optionalMetrics(), s.paramNames())
	if !slices.Contains(known, metric) {
		return fmt.Errorf("there is no such parameter or metric (list further metrics under metrics in %s): %s",
			config.DefaultFile, text.Suggest(metric, known))
	}
	value, err := sheet.ParseMetric(a.Value)
	if err != nil {
		return err
	}
	if isStdErr {
		result.StdErrs[metric] = value
		return nil
	}
	result.Metrics[metric] = value
	return scales[metric].Check(value, strings.HasSuffix(a.Value, "%"))
}

// optionalMetrics names those that a study keeps, though it does not need them.
func (s *Study) optionalMetrics() []string {
	names := slices.Concat(launch.Measured, s.view.Program.MetricNames())
	names = xslices.AppendNew(names, s.view.CostInputs()...) // a study that was made in Go has no program
	needed := s.view.Required()
	names = slices.DeleteFunc(names, func(name string) bool {
		_, isParam := s.view.Param(name)
		return isParam || slices.Contains(needed, name)
	})
	return s.view.PerWorkload(names...)
}
