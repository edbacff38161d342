package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/tune/tune/bayesopt/internal/errs"
	"github.com/tune/tune/bayesopt/simplify"
)

// A Simplification is the trial with the fewest changes from the defaults that keeps the recommendation's gain.
type Simplification = simplify.Finding

// Simplify runs trials to find the fewest changes from the defaults that keep 98% of the recommendation's gain, or
// all that noise lets it tell. They run one at a time and to their ends, and spend no budget. A run that fails or
// breaks a constraint shows that a change is needed. A later call goes on where this one ended, and starts
// anew only if the study has other results or another definition by then.
func (s *Study) Simplify(ctx context.Context, evaluate Evaluator) (Simplification, error) {
	c := newCampaign(s, blamingNoSetting(evaluate))
	if err := c.outbox.flush(ctx); err != nil {
		return Simplification{}, err
	}
	simplifier, err := newSimplifier(ctx, s)
	if err != nil {
		return Simplification{}, err
	}
	defer c.startHeartbeat(ctx)()

	for pause := firstPause; ctx.Err() == nil; {
		t, found, err := simplifier.reserve(ctx)
		switch {
		case errors.Is(err, ErrOthersRunning):
			c.wait(ctx, pause)
			pause = min(2*pause, longestPause)
		case err != nil:
			return Simplification{}, err
		case found != nil:
			return *found, nil
		default:
			if err := c.runTrial(ctx, t, 0); err != nil {
				return Simplification{}, err
			}
		}
	}
	return Simplification{}, ctx.Err()
}

// blamingNoSetting keeps a broken set-up from failing a trial, which would pass for a change that is needed.
func blamingNoSetting(evaluate Evaluator) Evaluator {
	return func(ctx context.Context, run Run) Result {
		result := evaluate(ctx, run)
		if errors.Is(result.Err, ErrAbort) {
			result.Err = errs.Mark(result.Err, ErrInterrupted)
		}
		return result
	}
}

// NextToSimplify is Study.Simplify a run at a time. It returns the run to make and Finish, or else what was found.
// With ErrOthersRunning that run is under way already, and the caller tries again after a pause.
// End hands back a run that is not finished.
func (w *Worker) NextToSimplify(ctx context.Context) (Run, *Simplification, error) {
	if repeated := w.takeWaiting(isToSimplify); repeated != nil {
		return w.start(repeated), nil, nil
	}
	simplifier, err := newSimplifier(ctx, w.study)
	if err != nil {
		return Run{}, nil, err
	}
	t, found, err := simplifier.reserve(ctx)
	if err != nil || found != nil {
		return Run{}, found, err
	}
	leased := w.lease(t)
	leased.inCampaign = true // so that End hands it back
	return w.start(leased), nil, nil
}

func isToSimplify(t *leasedTrial) bool { return t.trial.Origin == FromSimplify }

// A simplifier stores the trials that a plan calls for.
type simplifier struct {
	study *Study
	plan  simplify.Plan
	basis *Definition // as it was stored at the start
}

// newSimplifier takes up the study's plan, or makes and stores one.
func newSimplifier(ctx context.Context, s *Study) (*simplifier, error) {
	if err := s.schema.checkRules(); err != nil {
		return nil, err
	}
	if err := CheckBaseline(s.schema.Definition); err != nil {
		return nil, err
	}
	if err := s.Refresh(ctx); err != nil {
		return nil, err
	}
	basis := storedDefinition(s.replica)
	if plan, isStored := simplify.Stored(s.Snapshot()); isStored {
		return &simplifier{study: s, plan: plan, basis: basis}, nil
	}
	fresh, err := simplify.NewPlan(ctx, s.Snapshot(), s.options.Kernel)
	if err != nil {
		return nil, err
	}
	var plan simplify.Plan
	err = s.replica.update(ctx, func(l *ledger) (Edit, error) {
		var isStored bool
		plan, isStored = simplify.Stored(l.snapshot())
		if isStored { // another process was quicker
			return Edit{}, nil
		}
		plan = fresh
		start := l.trials[plan.From-1].Clone()
		start.SimplifyPlan = &fresh.SimplifyPlan
		return Edit{Trials: []Trial{start}}, nil
	})
	return &simplifier{study: s, plan: plan, basis: basis}, err
}

// reserve returns the trial to run next, or else what was found.
func (s *simplifier) reserve(ctx context.Context) (Trial, *Simplification, error) {
	var t Trial
	var step simplify.Step
	err := s.study.replica.update(ctx, func(l *ledger) (Edit, error) {
		err := checkCompatible(l)
		if err != nil {
			return Edit{}, err
		}
		if !searchAlike(l.stored, s.basis) {
			return Edit{}, ErrRedefined
		}
		step, err = s.plan.Next(l.snapshot())
		if err != nil || step.Run == nil {
			return Edit{}, err
		}
		t, err = s.claim(l, step.Run)
		return Edit{Trials: []Trial{t.Clone()}}, err
	})
	switch {
	case err != nil:
		return Trial{}, nil, err
	case step.Run == nil:
		return Trial{}, &step.Finding, nil
	case t.State == Failed: // it was interrupted too often
		s.study.notifier.finished(t)
		return s.reserve(ctx)
	default:
		return t, nil, nil
	}
}

// claim makes a setting's trial, or takes up the one that was left unfinished.
func (s *simplifier) claim(l *ledger, setting Point) (Trial, error) {
	reserver := s.study.reserver
	for _, t := range l.unfinishedOf(FromSimplify) {
		if t.Number <= s.plan.After || t.Excluded || !t.IsAt(setting) {
			continue
		}
		if !s.study.holder.isAbandoned(t, l.now) {
			return Trial{}, fmt.Errorf("trial %d comes next: %w", t.Number, ErrOthersRunning)
		}
		return reserver.retake(l, plan{number: t.Number, point: setting})
	}
	t := l.schema.newTrial(l.nextNumber(), FromSimplify, maps.Clone(setting), l.now)
	reserver.start(&t, l.now)
	return t, nil
}
