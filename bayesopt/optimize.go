package bayesopt

import (
	"context"
	"errors"
	"slices"
)

// A Run is one call of the objective.
type Run struct {
	Trial int
	Point Point
	// Seed is the trial's, and another for each further repeat.
	Seed   int
	Repeat int // from 0
	Worker int // from 0, and under Options.Parallel
	// Workload is one of Options.Workloads, or empty if there are none. The workloads of a repeat share its seed.
	Workload string
	// Limit, unless it is 0, is the cost past which the run cannot win. The run should end there,
	// with ErrStopped and what it has cost.
	Limit float64
}

// An Evaluator measures a run. It should return soon after its context ends.
type Evaluator func(ctx context.Context, run Run) Result

var (
	// ErrInterrupted in a Result's Err tells Optimize that the run was cut short through no fault of
	// its setting. The trial runs again.
	ErrInterrupted = errors.New("interrupted")
	// ErrAbort in a Result's Err tells Optimize that the set-up is broken. It stops and returns that error.
	ErrAbort = errors.New("the campaign cannot go on")
	// ErrUnstored reports a result that the store did not take. The error's text gives the result.
	ErrUnstored = errors.New("it could not be stored")
	// ErrTooManyFailures reports that Options.MaxFailures trials failed in a row.
	ErrTooManyFailures = errors.New("too many failures")
)

// Optimize runs trials until the budget, the time or the space is used up, or the target is reached. Each
// result is stored before its worker starts another trial. Trials that were interrupted, here or in a
// worker that was lost, run again first. If the context ends, so do the running trials.
// If another process changes the study meanwhile, the running trials finish, and the error is ErrRedefined.
func (s *Study) Optimize(ctx context.Context, evaluate Evaluator) error {
	return s.OptimizeIn(ctx, nil, evaluate)
}

// OptimizeIn is Optimize with values for the context parameters, which each new trial gets. Only trials of that
// context run again, or reach the target. The budget counts those of all contexts.
func (s *Study) OptimizeIn(ctx context.Context, given Point, evaluate Evaluator) error {
	if err := CheckContext(s.schema.Definition, given); err != nil {
		return err
	}
	c := newCampaign(s, evaluate)
	c.given = s.schema.encoding.ContextOf(given)
	if err := c.outbox.flush(ctx); err != nil {
		return err
	}
	if err := s.replica.update(ctx, s.requeueFailures); err != nil {
		return err
	}
	s.noteNoCutOff(ctx)
	return c.run(ctx)
}

// requeueFailures keeps the failures of a broken set-up from counting against their settings.
func (s *Study) requeueFailures(l *ledger) (Edit, error) {
	// A worker that joins a campaign is no restart.
	busy := slices.ContainsFunc(l.unfinishedTrials(), func(t *Trial) bool { return !s.holder.isAbandoned(t, l.now) })
	mayBeBroken := !busy && !l.hasSucceeded()
	isBlameless := func(t *Trial) bool {
		return mayBeBroken || s.options.RetryFailed || !busy && l.failedForUnknownMetric(t)
	}
	var edit Edit
	if s.options.RetryFailed {
		edit.Trials = withoutFailedReruns(l)
	}
	for _, failed := range l.trials {
		if failed.Origin != FromOptimize || failed.State != Failed || failed.Excluded || !isBlameless(failed) {
			continue
		}
		t := failed.Clone()
		t.Keep("run again", l.now)
		t.Reset(Interrupted)
		t.Interruptions = 0
		if mayBeBroken {
			t.Units = nil
		}
		edit.Trials = append(edit.Trials, t)
	}
	return edit, nil
}

// failedForUnknownMetric reports whether a trial failed for want of a metric that no trial has given, as when a
// constraint is added before the objective measures it.
func (l *ledger) failedForUnknownMetric(failed *Trial) bool {
	return slices.ContainsFunc(l.schema.Metrics(), func(name string) bool {
		gives := func(t *Trial) bool { return t.Origin == FromOptimize && t.Metrics.HasAll(name) }
		return failed.Reason == noValueFor(name) && !slices.ContainsFunc(l.trials, gives)
	})
}
