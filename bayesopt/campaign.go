package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/bayesopt/history"
)

// A campaign is one call of Optimize: its workers, and when they stop.
type campaign struct {
	study    *Study
	evaluate Evaluator
	outbox   outbox

	basis    *Definition // as it was stored when the workers began
	given    Point       // the values of the context parameters
	limits   Limits
	deadline time.Time    // zero if there is none
	failures atomic.Int64 // in a row
	noticed  sync.Map     // the texts that were told, as each worker comes upon the same
}

func newCampaign(s *Study, evaluate Evaluator) *campaign {
	return &campaign{
		study:    s,
		evaluate: evaluate,
		outbox:   outbox{replica: s.replica, spool: spool(s.options.Spool), notifier: s.notifier},
	}
}

// run starts the workers, and waits for them.
func (c *campaign) run(ctx context.Context) error {
	options := c.study.options
	c.basis = storedDefinition(c.study.replica)
	c.limit(options.Limits())
	stopHeartbeat := c.startHeartbeat(ctx)
	defer stopHeartbeat()

	// When starting ends, no further trial starts. When running ends, so do the trials that are under way.
	running, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	starting, stop := context.WithCancelCause(running)
	defer stop(nil)

	unstored := make([]error, options.Parallel) // by worker: each tells a result that must not go unseen
	work := func(worker int) {
		err := c.work(running, starting, worker)
		if errors.Is(err, ErrUnstored) {
			unstored[worker] = err
		}
		if errors.Is(err, ErrAbort) {
			abort(err)
		} else if err != nil {
			stop(err)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < options.Parallel; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0) // on the caller's goroutine, where a lone objective's panic belongs
	others.Wait()
	return cmp.Or(errors.Join(unstored...), ctx.Err(), context.Cause(starting))
}

// limit starts the clock, and the count of failures.
func (c *campaign) limit(limits Limits) {
	c.limits = limits
	c.deadline = time.Time{}
	if limits.Time > 0 {
		c.deadline = time.Now().Add(limits.Time)
	}
	c.failures.Store(0)
	c.noticed.Clear()
}

// startHeartbeat renews the leases until stop is called, also after ctx ends: trials take time to wind down.
func (c *campaign) startHeartbeat(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var beating sync.WaitGroup
	beating.Go(func() { c.study.holder.heartbeat(ctx, c.study.replica) })
	return func() {
		cancel()
		beating.Wait()
	}
}

// A worker with nothing to start looks again after a pause, which doubles: others' trials may take any time.
const (
	firstPause   = time.Millisecond
	longestPause = time.Second
)

// work runs one trial after another.
func (c *campaign) work(running, starting context.Context, worker int) error {
	pause := firstPause
	for starting.Err() == nil && !c.isSatisfied(starting) {
		t, err := c.study.reserver.reserve(starting, order{origin: FromOptimize, basis: c.basis, fixed: c.given})
		switch {
		case err == nil:
			if err := c.runTrial(running, t, worker); err != nil {
				return err
			}
			continue
		case errors.Is(err, ErrExhausted):
			c.noticeOnce(starting, "every setting has been tried")
		case !errors.Is(err, errBudgetSpent):
			return err
		}
		// There is nothing to start, but the trials of others are ours if their workers are lost.
		if !read(c.study.replica, c.mayTakeOver) {
			return nil
		}
		c.wait(starting, pause)
		pause = min(2*pause, longestPause)
	}
	return nil
}

// mayTakeOver reports whether another worker runs a trial that would be this campaign's if that worker were lost.
// One of another context never is, and may stay marked as running for good.
func (c *campaign) mayTakeOver(l *ledger) bool {
	holder := c.study.holder
	isOfThisContext := func(t *Trial) bool {
		return !t.Excluded && !holder.holds(t) && l.schema.encoding.IsInContext(t.Point, c.given)
	}
	return holder.othersAreRunning(l) && slices.ContainsFunc(l.unfinishedOf(FromOptimize), isOfThisContext)
}

const waitingForOthers = "waiting for the trials of other workers"

func (c *campaign) wait(ctx context.Context, pause time.Duration) {
	if pause > longestPause/2 { // by now a person would wonder
		c.noticeOnce(ctx, waitingForOthers)
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}

func (c *campaign) noticeOnce(ctx context.Context, text string) {
	if _, told := c.noticed.LoadOrStore(text, true); !told {
		c.study.notifier.notice(ctx, slog.LevelInfo, text)
	}
}

// isSatisfied reports whether the time is up or the target is reached.
func (c *campaign) isSatisfied(ctx context.Context) bool {
	if !c.deadline.IsZero() && time.Now().After(c.deadline) {
		c.noticeOnce(ctx, "the time is up")
		return true
	}
	if c.limits.Target != nil && read(c.study.replica, c.hasReachedTarget) {
		c.noticeOnce(ctx, "the target is reached")
		return true
	}
	return false
}

func (c *campaign) hasReachedTarget(l *ledger) bool {
	target := l.schema.outcomes[0].FromMetric(*c.limits.Target)
	reaches := func(o *history.Observation) bool { return o.Eligible() && o.Outcomes[0] <= target }
	if !slices.ContainsFunc(l.observations, reaches) { // as is usual, and that needs no snapshot
		return false
	}
	study := l.snapshotOfResults()
	faults := analysis.FaultsOf(study)
	if len(c.given) > 0 {
		study = study.InContextOf(c.given)
	}
	for i, o := range study.Observations {
		if reaches(o) && !faults.Has(study.Trials[i].Number) {
			return true
		}
	}
	return false
}

// countFailures returns ErrTooManyFailures after too many in a row. cause is the run's own error, if it had one.
func (c *campaign) countFailures(t Trial, cause error) error {
	if t.State != Failed {
		c.failures.Store(0)
		return nil
	}
	if errors.Is(cause, ErrNoMean) {
		return fmt.Errorf("%w: in trial %d, %w", ErrAbort, t.Number, cause)
	}
	n := int(c.failures.Add(1))
	if n != c.limits.MaxFailures {
		return nil
	}
	if cause == nil {
		cause = errors.New(t.Reason)
	}
	return fmt.Errorf("%w: %d in a row, and the last was trial %d: %w", ErrTooManyFailures, n, t.Number, cause)
}
