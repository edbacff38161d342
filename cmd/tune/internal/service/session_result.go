package service

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// This file records the results of a client's runs.

// Tell records what came of a run. One that has an Err also keeps the metrics that it has reported.
func (s *Session) Tell(ctx context.Context, trial int, told Telling) error {
	if reported, hasReported := s.reports[trial]; hasReported && told.Result.Err != nil {
		metrics := reported.taken(s.study.view.Program.Metrics)
		maps.Copy(metrics, told.Result.Metrics)
		told.Result.Metrics = metrics
	}
	if told.Excluded == nil || !isEmpty(told.Result) {
		if err := s.record(ctx, trial, told); err != nil {
			return markRefusal(err)
		}
		s.conclude(trial)
	}
	if told.Excluded == nil {
		return nil
	}
	return markRefusal(s.study.ledger.Exclude(ctx, trial, *told.Excluded))
}

// Failure is the reason for which a trial has failed, and is empty for any other trial.
func (s *Session) Failure(number int) string {
	trial, err := s.study.ledger.Trial(number)
	if err != nil || trial.State != bayesopt.Failed {
		return ""
	}
	return trial.Reason
}

func (s *Session) record(ctx context.Context, trial int, told Telling) error {
	isPlain := !told.Amend && len(told.Result.Point) == 0
	if isPlain || s.worker.Holds(trial) {
		if err := s.worker.Finish(ctx, trial, told.Result); err != nil {
			return err
		}
		s.study.noteOutside(trial, told.Result.Point)
		return nil
	}
	study, err := s.Study(ctx)
	if err != nil {
		return err
	}
	_, err = study.Tell(ctx, trial, Telling{Result: told.Result, Amend: told.Amend})
	return err
}

// A Measurement is a result as a client gives it.
type Measurement struct {
	// Metrics may have names that end in .stderr, for standard errors.
	Metrics bayesopt.Metrics
	// Value, if set, is that of the study's only objective.
	Value *float64
	// Params has the JSON of parameters' values.
	Params map[string]json.RawMessage
	// Cause is nil for a run that went to its end, and else ErrMarkedFailed, bayesopt.ErrStopped or the like.
	Cause error
}

// Result reads a measurement by the study's definition.
func (s *Session) Result(m Measurement) (bayesopt.Result, error) {
	point, err := s.study.ParseParams(m.Params)
	if err != nil {
		return bayesopt.Result{}, err
	}
	metrics, err := s.named(m)
	if err != nil {
		return bayesopt.Result{}, err
	}
	result := bayesopt.Result{Point: point, Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}, Err: m.Cause}
	for name, value := range metrics {
		if metric, isStdErr := strings.CutSuffix(name, sheet.StdErrSuffix); isStdErr {
			result.StdErrs[metric] = value
		} else {
			result.Metrics[name] = value
		}
	}
	return result, nil
}

// named returns a measurement's metrics, or its value under the objective's name.
func (s *Session) named(m Measurement) (bayesopt.Metrics, error) {
	objectives := s.study.view.Objectives
	switch {
	case m.Value == nil:
		return m.Metrics, nil
	case len(m.Metrics) > 0:
		return nil, Usagef("give value or metrics, and not both")
	case len(objectives) > 1:
		return nil, Usagef("the study has several objectives, so give the metrics by name")
	default:
		return bayesopt.Metrics{objectives[0].Name: *m.Value}, nil
	}
}

// refusals are the ways in which a study refuses a step or a result.
var refusals = []error{
	bayesopt.ErrNoTrial, bayesopt.ErrNotRunning, bayesopt.ErrFinished, bayesopt.ErrIncomplete, bayesopt.ErrBadResult,
	bayesopt.ErrNotBegun,
}

// markRefusal makes a UsageError of a refusal. Other errors stay as they are.
func markRefusal(err error) error {
	for _, refusal := range refusals {
		if errors.Is(err, refusal) {
			return &UsageError{Err: err}
		}
	}
	return err
}

// Add records an earlier result, unless the study has it already.
func (s *Session) Add(ctx context.Context, result bayesopt.Result) (Imported, error) {
	fresh, err := s.study.ledger.Import(ctx, []bayesopt.Entry{{Result: result}})
	if refused, ok := errors.AsType[*bayesopt.EntryError](err); ok {
		return Imported{}, &UsageError{Err: refused.Err}
	}
	return Imported{Fresh: fresh, Known: 1 - fresh}, err
}
