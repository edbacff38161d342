package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

var (
	// ErrDone reports that a Worker's limits let no further trial start.
	ErrDone = errors.New("no further trial is to start")
	// ErrOthersRunning reports that no trial can start now, but that those of other workers must run again
	// if their workers are lost.
	ErrOthersRunning = errors.New("other workers' trials are still running")
	// ErrNotBegun reports a call of Worker.Next outside Begin and End.
	ErrNotBegun = errors.New("no campaign has begun")
)

// Limits tell when a campaign ends, as the Options of the same names do.
type Limits struct {
	Trials      int
	Time        time.Duration
	Target      *float64
	MaxFailures int
}

// Limits returns those of the options.
func (o Options) Limits() Limits {
	return Limits{Trials: o.Trials, Time: o.Time, Target: o.Target, MaxFailures: o.MaxFailures}
}

// budget is Trials, or its default.
func (l Limits) budget() int {
	if l.Trials == 0 && l.Time > 0 {
		return Unlimited
	}
	return cmp.Or(l.Trials, defaultTrials)
}

// A begunCampaign is what a Worker does between Begin and End, which is what one call of Optimize does.
type begunCampaign struct {
	reserver reserver // the study's, with the campaign's budget
	finished int
	broken   error     // ErrTooManyFailures, or nil
	idle     time.Time // since when it has waited for others
}

// count notes a finished trial, with the error that it ends the campaign with, if any.
func (c *begunCampaign) count(broken error) {
	c.finished++
	c.broken = cmp.Or(c.broken, broken)
}

// Begin starts a campaign within limits, in place of any that has not ended, and returns its budget.
// As in Optimize, failed trials will run again if none has succeeded.
func (w *Worker) Begin(ctx context.Context, limits Limits) (budget int, err error) {
	return w.BeginIn(ctx, nil, limits)
}

// BeginIn is Begin for a campaign in a context, as in Study.OptimizeIn.
func (w *Worker) BeginIn(ctx context.Context, given Point, limits Limits) (budget int, err error) {
	if err := CheckContext(w.study.schema.Definition, given); err != nil {
		return 0, err
	}
	if err := w.endCampaign(ctx); err != nil {
		return 0, err
	}
	if err := w.study.replica.update(ctx, w.study.requeueFailures); err != nil {
		return 0, err
	}
	w.campaign.given = w.study.schema.encoding.ContextOf(given)
	w.campaign.limit(limits)
	w.begun = &begunCampaign{reserver: *w.study.reserver}
	w.begun.reserver.budget = limits.budget()
	return limits.budget(), nil
}

// Next is Start within the limits of Begin. With ErrOthersRunning, the caller tries again after a pause.
// With ErrDone, it finishes the runs under way, and calls End.
func (w *Worker) Next(ctx context.Context) (Run, error) {
	if w.begun == nil {
		return Run{}, ErrNotBegun
	}
	hasRepeats := slices.ContainsFunc(w.waiting, isInCampaign) // which no limit cuts short
	if !hasRepeats && (w.begun.broken != nil || w.campaign.isSatisfied(ctx)) {
		return Run{}, ErrDone
	}
	next, err := w.next(ctx, &w.begun.reserver, order{fixed: w.campaign.given})
	switch {
	case err == nil:
		next.inCampaign = true
		w.begun.idle = time.Time{}
		return w.start(next), nil
	case errors.Is(err, ErrExhausted):
		w.campaign.noticeOnce(ctx, "every setting has been tried")
	case !errors.Is(err, errBudgetSpent):
		return Run{}, err
	}
	return Run{}, w.whyIdle(ctx)
}

func (w *Worker) whyIdle(ctx context.Context) error {
	if !read(w.study.replica, w.campaign.mayTakeOver) {
		return ErrDone
	}
	w.begun.idle = cmp.Or(w.begun.idle, time.Now())
	if time.Since(w.begun.idle) > longestPause {
		w.campaign.noticeOnce(ctx, waitingForOthers)
	}
	return ErrOthersRunning
}

// End hands back the unfinished trials of Next, to run again. It returns ErrTooManyFailures if that has ended
// the campaign, and ErrNoResult if trials have run and the study still has no success.
func (w *Worker) End(ctx context.Context) error {
	ended := w.begun
	if err := w.endCampaign(ctx); err != nil || ended == nil {
		return err
	}
	if ended.broken == nil && ended.finished > 0 && !read(w.study.replica, (*ledger).hasSucceeded) {
		return ErrNoResult
	}
	return ended.broken
}

func (w *Worker) endCampaign(ctx context.Context) error {
	w.begun = nil
	return w.release(ctx, isInCampaign)
}

func isInCampaign(t *leasedTrial) bool { return t.inCampaign }
