package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/storage"
)

// OpenToConfirm opens a study that exists, to run its program: the configuration's or, if that defines no study,
// the stored one.
func (s Service) OpenToConfirm(ctx context.Context) (*Study, error) {
	campaign, err := s.Config.Load()
	if err != nil {
		return nil, err
	}
	if campaign.Params == nil {
		stored, err := s.OpenToTell(ctx)
		if err != nil {
			return nil, err
		}
		if err := errors.Join(stored.restoreInto(campaign), stored.Close()); err != nil {
			return nil, err
		}
	}
	if campaign.Command == nil {
		return nil, Usagef("the study has no command to run")
	}
	return s.openDefined(ctx, campaign, storage.OpenExisting, toRun)
}

// restoreInto gives a campaign the stored study's definition and program.
func (s *Study) restoreInto(campaign *config.Campaign) error {
	recipe, err := config.RecipeOf(s.view.Definition)
	if err != nil {
		return err
	}
	recipe.Program, err = s.view.Program.Restored()
	if err != nil {
		return &WithheldError{error: &UsageError{Err: err}}
	}
	campaign.Recipe = recipe
	campaign.Options.Name = s.view.Name
	return campaign.Follow(s.view.Definition)
}

// The limits on a confirmation's runs of each setting.
const (
	fewestRuns = 4 // a 95% interval needs so many
	mostRuns   = 1000
)

// DefaultRuns is how many runs of each setting a confirmation makes, unless it is told.
const DefaultRuns = 10

// CheckRuns tells whether Confirm takes so many runs. The error's text goes after the argument's name.
func CheckRuns(runs int) error {
	if runs < fewestRuns || runs > mostRuns {
		return Usagef("must be from %d to %d", fewestRuns, mostRuns)
	}
	return nil
}

// A ConfirmRequest tells what to set against the defaults. Without a trial or changes, that is the recommendation
// or, if that has the defaults, its challenger.
type ConfirmRequest struct {
	Trial int
	// Changes are made to the recommendation.
	Changes bayesopt.Point
	// Runs counts those of each setting.
	Runs int
}

// Confirm runs a setting and the defaults afresh. The study must come from OpenToConfirm.
func (s *Study) Confirm(ctx context.Context, request ConfirmRequest) (Confirmation, error) {
	runner := s.newRunner(s.service.notify)
	started := false
	c, err := s.ConfirmBy(ctx, request, func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
		if !started {
			started = true
			s.service.notifyf("Running trial %d's setting and the defaults in turns, to see whether there is a gain...",
				run.Trial)
		}
		return runner.EvaluateAside(ctx, run)
	})
	err = markConflict(err)
	switch {
	case err == nil:
		s.noteRecommended(ctx, c.Trial)
		return c, nil
	case !started, KindOf(err) == Conflict, ctx.Err() != nil:
		return Confirmation{}, err
	default:
		return Confirmation{}, s.blameRun(runner, err)
	}
}

// blameRun adds the end of the failed run's output to a confirmation's error.
func (s *Study) blameRun(runner *program.Runner, err error) error {
	folder, lines := runner.FailedAside(blamedLines)
	if len(lines) > 0 {
		err = fmt.Errorf("%w\nIts output ended with:%s", err, Output(lines).Quoted())
	}
	return &ConfirmError{error: err, Folder: cmp.Or(folder, s.view.Program.AsideFolder())}
}

// noteRecommended names the recommended trial, if it is not the one that was confirmed. With several objectives
// there is no such trial, and a gain in the first may have been paid for in the others.
func (s *Study) noteRecommended(ctx context.Context, confirmed int) {
	if objectives := s.view.Objectives; len(objectives) > 1 {
		s.service.notifyf("Only the first objective, %s, is compared. In the others, trial %d may be worse.",
			objectives[0].Name, confirmed)
		return
	}
	best, err := s.ledger.Best(ctx)
	switch {
	case best.Breached:
		s.service.notify("No trial keeps the constraints now.")
	case err != nil, best.Number == confirmed:
	case best.Verdict.Kind == bayesopt.DefaultsAsGood:
		s.service.notifyf("The recommendation is the defaults, trial %d.", best.Number)
	default:
		s.service.notifyf("The recommendation is trial %d.", best.Number)
	}
}

// ConfirmBy is Confirm for a caller that makes the runs itself.
func (s *Study) ConfirmBy(
	ctx context.Context, request ConfirmRequest, evaluate bayesopt.Evaluator,
) (Confirmation, error) {
	if err := CheckRuns(request.Runs); err != nil {
		return Confirmation{}, fmt.Errorf("the number of runs %w", err)
	}
	if err := bayesopt.CheckBaseline(s.view.Definition); err != nil {
		return Confirmation{}, &UsageError{Err: err}
	}
	number, c, err := s.confirm(ctx, request, evaluate)
	if errors.Is(err, bayesopt.ErrBadChange) || errors.Is(err, bayesopt.ErrNoTrial) {
		err = &UsageError{Err: err}
	}
	if err != nil {
		return Confirmation{}, err
	}
	trial, err := s.ledger.Trial(number)
	return Confirmation{Trial: number, Confirmation: c, Text: analysis.Finding(s.view.Definition, trial, c)}, err
}

func (s *Study) confirm(
	ctx context.Context, request ConfirmRequest, evaluate bayesopt.Evaluator,
) (int, bayesopt.Confirmation, error) {
	number := request.Trial
	switch {
	case number != 0 && len(request.Changes) > 0:
		return 0, bayesopt.Confirmation{}, Usagef("give a trial or changes to the recommendation, and not both")
	case len(request.Changes) > 0:
		return s.ledger.ConfirmChanged(ctx, request.Changes, request.Runs, evaluate)
	case number == 0:
		best, err := s.ledger.Best(ctx)
		if err != nil && !best.Breached {
			return 0, bayesopt.Confirmation{}, err
		}
		number = best.Contender().Number
	}
	c, err := s.ledger.Confirm(ctx, number, request.Runs, evaluate)
	return number, c, err
}

// SettleBy finds out whether the objective is noisy, with at most two runs that the caller makes.
func (s *Study) SettleBy(ctx context.Context, evaluate bayesopt.Evaluator) (bayesopt.Noise, error) {
	return s.ledger.Settle(ctx, evaluate)
}
