package bayesopt

// This file turns a plan into a trial, within the store's lock on the study.

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// claim makes the trial of a plan, if that still holds by the up-to-date ledger.
func (r *reserver) claim(l *ledger, p plan) (Trial, error) {
	if err := checkCompatible(l); err != nil {
		return Trial{}, err
	}
	if p.basis != nil && !searchAlike(l.stored, p.basis) {
		return Trial{}, ErrRedefined
	}
	if p.retake {
		return r.retake(l, p)
	}
	if r.exceedsBudget(l, p.order) || l.started[p.start] || collides(l, p) {
		return Trial{}, errOvertaken
	}
	t := r.schema.newTrial(l.nextNumber(), p.origin, maps.Clone(p.point), l.now)
	t.State = Pending
	t.Start = p.start
	if p.origin == FromOptimize {
		r.start(&t, l.now)
	}
	return t, nil
}

// start makes a trial this process's to run.
func (r *reserver) start(t *Trial, now time.Time) {
	t.State = Running
	t.Reason = ""
	t.Started = now
	t.Setup = r.schema.Setup
	t.Lease = r.holder.lease(now)
}

// patience is how often a worker starts over to keep its distance from others' trials. With many workers,
// there is nearly always a new trial close by.
const patience = 2

// collides reports whether a trial that the plan did not know of has its setting, or one close to it.
func collides(l *ledger, p plan) bool {
	setting := l.schema.encoding.Encode(p.point)
	if l.hasTried(setting) {
		key := space.Key(setting)
		onPurpose := slices.ContainsFunc(p.seen.Observations, func(o *history.Observation) bool {
			return space.Key(o.X) == key
		})
		return !onPurpose
	}
	unseen := l.observations[len(p.seen.Observations):]
	if len(unseen) == 0 || p.attempt >= patience {
		return false
	}
	region := l.schema.encoding.Region()
	return slices.ContainsFunc(unseen, func(o *history.Observation) bool {
		return !o.Excluded && region.Near(setting, o.X)
	})
}

// maxInterruptions is when a trial's own setting becomes the likely cause.
const maxInterruptions = 10

// retake claims an abandoned trial, or fails it if it was interrupted too often.
func (r *reserver) retake(l *ledger, p plan) (Trial, error) {
	t := l.trials[p.number-1].Clone()
	if !r.holder.isAbandoned(&t, l.now) {
		return Trial{}, errOvertaken
	}
	if t.State == Running {
		t.Interrupt(lostWorker)
	}
	if t.Interruptions >= maxInterruptions {
		t.State = Failed
		t.Finished = l.now
		t.Reason = fmt.Sprintf("interrupted %d times; the last time: %s", t.Interruptions, t.Reason)
		return t, nil
	}
	if !t.IsAt(p.point) {
		t.Keep("the setting had left the space", l.now)
		t.Reset(Running)
	}
	if t.Setup != r.schema.Setup && t.HasRuns() {
		t.Metrics, t.StdErrs = average(t.Repeats)
		t.Metrics = merged(t.Round.Metrics, t.Metrics)
		t.Keep("the set-up changed before its last repeat", l.now)
		t.Reset(Running)
	}
	t.Point = maps.Clone(p.point)
	r.start(&t, l.now)
	return t, nil
}
