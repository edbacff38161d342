package service

import (
	"context"
	"errors"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// ErrMarkedFailed is the Err of a result whose setting does not work, where no other reason is given.
var ErrMarkedFailed = errors.New("marked as failed")

// A Telling is what is told of a trial.
type Telling struct {
	// Result may hold only parameters. They then change a trial that is still to be run.
	Result bayesopt.Result
	// Amend lets the result correct a finished trial.
	Amend bool
	// Excluded, if set, hides the trial from the model and from recommendations, or brings it back.
	// The result may then be empty.
	Excluded *bool
}

// Tell records what came of a trial, and returns the trial as it then is.
func (s *Study) Tell(ctx context.Context, number int, told Telling) (Trial, error) {
	before, err := s.Trial(number)
	if err != nil {
		return Trial{}, err
	}
	onlyMarks := told.Excluded != nil && isEmpty(told.Result)
	if !onlyMarks {
		if err := s.record(ctx, before.Trial, told); err != nil {
			return Trial{}, err
		}
	}
	if told.Excluded != nil {
		if err := s.ledger.Exclude(ctx, number, *told.Excluded); err != nil {
			return Trial{}, err
		}
	}
	s.noteOutside(number, told.Result.Point)
	return s.Trial(number)
}

func isEmpty(result bayesopt.Result) bool {
	return result.Err == nil && len(result.Metrics)+len(result.StdErrs)+len(result.Point) == 0
}

func (s *Study) record(ctx context.Context, trial bayesopt.Trial, told Telling) error {
	result := told.Result
	onlyMoves := len(result.Metrics) == 0 && len(result.Point) > 0 && !trial.State.Finished()
	store := s.ledger.Record
	if told.Amend || onlyMoves {
		store = s.ledger.Amend
	}
	err := store(ctx, trial.Number, result)
	switch {
	case errors.Is(err, bayesopt.ErrIncomplete):
		return &UsageError{Err: err}
	case errors.Is(err, bayesopt.ErrFinished):
		return &FinishedError{error: &UsageError{Err: err}, Trial: trial}
	default:
		return err
	}
}

// noteOutside points out numbers beyond their ranges and broken rules, which may be slips, and reports whether there
// were any.
func (s *Study) noteOutside(trial int, point bayesopt.Point) bool {
	noted := false
	for _, spec := range s.view.Params {
		value, active := point[spec.Name]
		if active && !spec.Contains(value) {
			setting := s.view.Setting(bayesopt.Point{spec.Name: value})
			s.service.notifyf("Trial %d has %s, which is outside its range (%v).", trial, setting, spec)
			noted = true
		}
	}
	if noted || len(point) == 0 || len(s.view.Rules) == 0 {
		return noted
	}
	if study := s.ledger.Snapshot(); study.Observations[trial-1].Outside {
		objections := strings.Join(study.Encoding.Objections(study.Trials[trial-1].Point), ", and ")
		s.service.notifyf("Trial %d %s. The model learns from it, but it is not recommended.", trial, objections)
		noted = true
	}
	return noted
}
