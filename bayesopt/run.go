package bayesopt

import (
	"context"
	"errors"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// runTrial runs a trial's repeats and workloads, and stores each. An error ends the campaign.
func (c *campaign) runTrial(ctx context.Context, t Trial, worker int) error {
	storing := context.WithoutCancel(ctx) // a result outlives the campaign's context
	d := newDelivery(t, c.study.holder)
	for {
		repeat := len(d.Repeats)
		result, curves := c.runOnce(ctx, t, d, worker)
		var abort error
		if errors.Is(result.Err, ErrAbort) {
			abort = result.Err
		}
		if c.isBlameless(ctx, result.Err) {
			return errors.Join(abort, c.release(storing, t.Number, result))
		}
		if repeat == 0 {
			d.Curves = curves
		}
		c.addRun(&d, t.Point, result)
		stored, err := c.outbox.send(storing, d)
		if err != nil {
			return err
		}
		if !d.Partial {
			c.announce(ctx, stored)
			return errors.Join(abort, c.countFailures(stored, result.Err))
		}
		if ctx.Err() != nil {
			return c.release(storing, t.Number, Result{Err: ErrInterrupted})
		}
	}
}

// announce tells of a trial whose last run has been stored.
func (c *campaign) announce(ctx context.Context, t Trial) {
	c.study.notifier.finished(t)
	c.study.noteCost(ctx, t)
}

// runOnce calls the objective. Only a trial's first run may be stopped early.
func (c *campaign) runOnce(ctx context.Context, t Trial, d delivery, worker int) (Result, map[string]Curve) {
	run := c.study.newRun(t, d)
	run.Worker = worker
	recorder := &curveRecorder{study: c.study, trial: t, judged: run.Repeat == 0}
	result, curves := recorder.record(ctx, c.evaluate, run)
	run.Point = t.Point // the objective may have changed its copy
	return c.study.schema.gather(d.Round, run, result), curves
}

// addRun makes a run's result, as gather gives it, part of what is delivered.
func (c *campaign) addRun(d *delivery, p Point, result Result) {
	d.Units = merged(d.Units, result.Units)
	d.Round = history.Round{}
	d.Partial = c.study.schema.isMidRound(result)
	if d.Partial {
		d.Round = history.Round{Metrics: result.Metrics, StdErrs: result.StdErrs}
		d.Outcome = Outcome{State: Running, Point: p, Metrics: result.Metrics}
		return
	}
	outcome, err := c.study.schema.outcome(p, result)
	if err != nil {
		outcome = Outcome{State: Failed, Point: p, Reason: err.Error()}
	}
	d.Outcome = outcome
	if repeats := c.study.options.Repeats; repeats > 1 && outcome.State == Complete {
		d.Repeats = append(slices.Clone(d.Repeats), outcome.Metrics)
		d.Metrics, d.StdErrs = c.study.schema.averageRepeats(d.Repeats)
		d.Partial = len(d.Repeats) < repeats
	}
}

// isBlameless reports whether a run ended in an error that says nothing about its setting.
func (c *campaign) isBlameless(ctx context.Context, err error) bool {
	switch {
	case err == nil || errors.Is(err, ErrStopped):
		return false
	case ctx.Err() != nil || errors.Is(err, ErrInterrupted):
		return true
	default:
		// While nothing has succeeded, a broken set-up counts as a failure, for the user to see.
		// A restart runs it again.
		return errors.Is(err, ErrAbort) && read(c.study.replica, (*ledger).hasSucceeded)
	}
}

// release hands a trial back, to run again. What a run measured before the campaign broke stays on record.
func (c *campaign) release(ctx context.Context, number int, result Result) error {
	t, err := c.study.replica.change(ctx, number, func(l *ledger, t *Trial) (bool, error) {
		if !c.study.holder.holds(t) {
			return false, nil
		}
		if errors.Is(result.Err, ErrAbort) && len(result.Metrics) > 0 {
			measured := Outcome{Point: t.Point, Metrics: finiteOnly(result.Metrics), Reason: result.Err.Error()}
			t.Changes = append(t.Changes, Change{Time: l.now, Cause: "the campaign broke", Outcome: measured})
		}
		t.Interrupt(result.Err.Error())
		return true, nil
	})
	if err == nil && t.State == Interrupted {
		c.study.notifier.finished(t)
	}
	return err
}
