package service

import (
	"context"
	"errors"

	"github.com/tune/tune/bayesopt"
)

// A Summary is what a run has come to.
type Summary struct {
	// Best is nil if no trial has succeeded.
	Best *Best
	// InContext takes its place in a study with context parameters.
	InContext *BestInContext
}

func (r *Run) summary(ctx context.Context) (Summary, error) {
	if r.HasContext() {
		return r.summaryInContext(ctx)
	}
	best, err := r.Best(ctx)
	return Summary{Best: best}, err
}

func (r *Run) summarize(ctx context.Context, runErr error) (Summary, error) {
	summary, err := r.summary(ctx)
	switch {
	case errors.Is(runErr, bayesopt.ErrAbort), errors.Is(runErr, bayesopt.ErrTooManyFailures):
		return summary, r.blameProgram(runErr)
	case runErr != nil:
		return summary, runErr
	case errors.Is(err, bayesopt.ErrNoResult) && r.tracker.ranAny():
		return summary, r.blameProgram(err)
	case errors.Is(err, bayesopt.ErrInfeasible):
		return summary, nil // the campaign has done its work, and Best says what came of it
	default:
		return summary, err
	}
}

// blamedLines is how much of a broken program's output comes with the error: enough for a short stack trace.
const blamedLines = 15

// blameProgram adds the end of the last failed trial's output to an error, unless that is a conflict.
func (r *Run) blameProgram(err error) error {
	if KindOf(err) == Conflict {
		return err
	}
	trial := r.tracker.lastFailed()
	return &ProgramError{Err: err, Trial: trial, Output: r.lastOutput(trial, blamedLines)}
}

func (s *Study) lastOutput(trial, lines int) Output {
	return s.view.Program.LastLines(s.view.Params, trial, lines)
}

// summaryInContext has the model's best setting in the run's context, if there are results enough for a model.
func (r *Run) summaryInContext(ctx context.Context) (Summary, error) {
	best, err := r.BestIn(ctx, r.given)
	if !errors.Is(err, bayesopt.ErrTooFew) {
		return Summary{InContext: best}, err
	}
	if !hasState(r.ledger.Trials(), bayesopt.Complete) {
		return Summary{}, bayesopt.ErrNoResult
	}
	r.service.notifyf("No setting is recommended yet, as %v.", err)
	return Summary{}, nil
}
