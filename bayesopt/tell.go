package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/prune"
)

// A Result is what came of running a setting.
type Result struct {
	// Metrics must hold each objective and constraint. One that is not finite fails the trial.
	// Further metrics are kept too, where they are finite.
	Metrics Metrics
	// StdErrs holds the standard errors that are known.
	StdErrs Metrics
	// Err fails the trial, and becomes its reason. ErrStopped marks it as stopped early instead.
	Err error
	// Point holds the parameters that were set otherwise than suggested.
	Point Point
	// Units names the units of metrics, where an Evaluator may meet several. A run in other units than the
	// earlier ones does not count.
	Units map[string]string
}

var (
	// ErrFinished reports a result for a trial that already has another one. Amend replaces it.
	ErrFinished = errors.New("it already has another result")
	// ErrIncomplete reports a result that has no error, and lacks an objective or a constrained metric.
	ErrIncomplete = errors.New("a metric is missing")
)

// Tell is Record for a study of one metric.
func (s *Study) Tell(ctx context.Context, number int, value float64) error {
	metrics, err := s.schema.soleMetric(value)
	if err != nil {
		return err
	}
	return s.Record(ctx, number, Result{Metrics: metrics})
}

// Record stores a trial's result. Recording the same result again does nothing.
func (s *Study) Record(ctx context.Context, number int, result Result) error {
	t, err := s.replica.change(ctx, number, func(l *ledger, t *Trial) (bool, error) { return record(l, t, result) })
	if err == nil {
		s.noteCost(ctx, t)
	}
	return err
}

// Amend corrects a trial. Metrics and parameters that the result leaves out stay as they are,
// and the trial keeps the old outcome among its Changes.
func (s *Study) Amend(ctx context.Context, number int, result Result) error {
	_, err := s.replica.change(ctx, number, func(l *ledger, t *Trial) (bool, error) { return amend(l, t, result) })
	return err
}

// Exclude hides a trial from the model and from recommendations, or brings it back.
func (s *Study) Exclude(ctx context.Context, number int, excluded bool) error {
	cause := "included"
	if excluded {
		cause = "excluded"
	}
	_, err := s.replica.change(ctx, number, func(l *ledger, t *Trial) (bool, error) {
		if t.Excluded == excluded {
			return false, nil
		}
		t.Keep(cause, l.now)
		t.Excluded = excluded
		return true, nil
	})
	return err
}

// causeAmended marks the changes that an import knows as a trial's former results.
const causeAmended = "amended"

// record gives a trial its first result, and reports whether that has changed anything.
func record(l *ledger, t *Trial, result Result) (bool, error) {
	finished := t.State.Finished()
	changed, err := overwrite(l, t, result)
	if finished && (changed || errors.Is(err, ErrIncomplete)) {
		return false, fmt.Errorf("trial %d: %w", t.Number, ErrFinished)
	}
	return changed, err
}

// amend corrects a trial, and reports whether that has changed anything.
func amend(l *ledger, t *Trial, result Result) (bool, error) {
	if result.Err != nil {
		return overwrite(l, t, result)
	}
	result.Metrics = merged(t.Metrics, result.Metrics)
	result.StdErrs = merged(t.StdErrs, result.StdErrs)
	onlySetting := len(result.Point) > 0 && maps.Equal(result.Metrics, t.Metrics)
	if onlySetting && t.State != Complete {
		return amendSetting(l, t, result.Point)
	}
	return overwrite(l, t, result)
}

// amendSetting leaves a trial's state as it is.
func amendSetting(l *ledger, t *Trial, changes Point) (bool, error) {
	p, err := l.schema.setting(t.Point, changes)
	if err != nil || maps.Equal(p, t.Point) {
		return false, err
	}
	t.Keep(causeAmended, l.now)
	t.Point = p
	return true, nil
}

// overwrite gives a trial a result that a user has told, and keeps what that replaces.
func overwrite(l *ledger, t *Trial, result Result) (bool, error) {
	if err := l.schema.checkComplete(t.Number, result); err != nil {
		return false, err
	}
	outcome, err := l.schema.outcome(t.Point, result)
	if err != nil {
		return false, err
	}
	outcome.Excluded = t.Excluded
	switch {
	case t.Equal(outcome):
		return false, nil
	case t.State.Finished():
		t.Keep(causeAmended, l.now)
	case !maps.Equal(t.Point, outcome.Point):
		t.Keep("run with another setting", l.now)
	}
	finish(l, t, outcome)
	return true, nil
}

// finish ends a trial with an outcome.
func finish(l *ledger, t *Trial, outcome Outcome) {
	outcome.Excluded = t.Excluded
	t.Outcome = outcome
	t.Finished = l.now
	t.Lease = nil
	t.Round = history.Round{}
	t.Forecast = nil
	if t.State == Stopped {
		t.Forecast = prune.Forecast(l.snapshotOfResults(), t.Point, t.Curves)
	}
}
