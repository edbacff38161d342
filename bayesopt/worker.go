package bayesopt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

var (
	// ErrNotRunning reports a step or a result for a trial of which a Worker has no run under way.
	ErrNotRunning = errors.New("no run of it is under way here")
	// ErrBadResult reports measurements, or a setting, that no trial can have.
	ErrBadResult = errors.New("the result is not valid")
)

// A Worker runs trials as Optimize does, with leases and repeats, for a caller that has a loop of its own.
// With Start, that caller decides when to end. Begin, Next and End decide that as Optimize does.
// A Worker is for one goroutine at a time, and must be closed.
type Worker struct {
	study         *Study
	campaign      *campaign
	reserver      reserver // the study's, with no budget
	stopHeartbeat func()

	running map[int]*leasedTrial // by number
	waiting []*leasedTrial       // for their next repeats
	begun   *begunCampaign       // nil outside Begin and End
}

// A leasedTrial is a trial as its Worker took it, with what has been measured since.
type leasedTrial struct {
	trial      Trial
	measured   delivery
	resumption resumption
	inCampaign bool // Next has started it
}

// extend adds steps to the curves. It returns the trial with them, and names those that are to be judged.
func (l *leasedTrial) extend(s *schema, steps ...progress) (t Trial, toJudge []string) {
	t = l.trial
	t.Curves = cloneCurves(l.measured.Curves)
	toJudge = l.resumption.extend(s, &t, steps...)
	l.measured.Curves = t.Curves
	return t, toJudge
}

// NewWorker first stores the results that earlier workers had to leave in the spool.
func (s *Study) NewWorker(ctx context.Context) (*Worker, error) {
	c := newCampaign(s, nil)
	if err := c.outbox.flush(ctx); err != nil {
		return nil, err
	}
	c.basis = storedDefinition(s.replica)
	w := &Worker{study: s, campaign: c, reserver: *s.reserver, running: map[int]*leasedTrial{}}
	w.reserver.budget = Unlimited
	w.stopHeartbeat = c.startHeartbeat(ctx)
	return w, nil
}

// Start returns the run to make next: a trial's further run, or else an interrupted trial, or else a new one.
// The trial's lease is renewed until its last run is finished, or the Worker is closed.
func (w *Worker) Start(ctx context.Context) (Run, error) { return w.StartWith(ctx, nil) }

// StartWith is Start for a setting that has some given values, as in Study.AskWith.
func (w *Worker) StartWith(ctx context.Context, fixed Point) (Run, error) {
	next, err := w.next(ctx, &w.reserver, order{fixed: fixed})
	if err != nil {
		return Run{}, err
	}
	return w.start(next), nil
}

func (w *Worker) start(next *leasedTrial) Run {
	t := next.trial
	w.running[t.Number] = next
	return w.study.newRun(t, next.measured)
}

func (w *Worker) next(ctx context.Context, from *reserver, o order) (*leasedTrial, error) {
	if err := w.study.schema.encoding.CheckContext(o.fixed); err != nil {
		return nil, err
	}
	suits := func(t *leasedTrial) bool { return o.admits(w.study.schema.encoding, t.trial.Point) }
	if repeated := w.takeWaiting(suits); repeated != nil {
		return repeated, nil
	}
	o.origin = FromOptimize
	o.basis = w.campaign.basis
	t, err := from.reserve(ctx, o)
	if err != nil {
		return nil, err
	}
	return w.lease(t), nil
}

// takeWaiting returns the first suitable trial that waits for its next run, or nil.
func (w *Worker) takeWaiting(suits func(*leasedTrial) bool) *leasedTrial {
	i := slices.IndexFunc(w.waiting, suits)
	if i < 0 {
		return nil
	}
	taken := w.waiting[i]
	w.waiting = slices.Delete(w.waiting, i, i+1)
	return taken
}

// lease takes up a trial that has been reserved.
func (w *Worker) lease(t Trial) *leasedTrial {
	return &leasedTrial{trial: t, measured: newDelivery(t, w.study.holder)}
}

// Report adds a step at a position to the learning curves of a run that Start has returned, or of a pending trial.
// A verdict that is not nil is the Pruner's: the run should end, and be finished with that as its Err.
func (w *Worker) Report(ctx context.Context, number int, position float64, metrics Metrics) (verdict, err error) {
	if err := cmp.Or(w.check(number, Result{Metrics: metrics}), checkPosition(position)); err != nil {
		return nil, err
	}
	var steps []progress
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		steps = append(steps, progress{metric: name, value: metrics[name], position: &position})
	}
	leased, isLeased := w.running[number]
	if !isLeased {
		_, verdict, err = w.study.reportPending(ctx, number, steps)
		return verdict, err
	}
	if len(leased.measured.Repeats) > 0 { // only the first run has curves
		return nil, nil
	}
	t, toJudge := leased.extend(w.study.schema, steps...)
	leased.resumption.noteHeadway(ctx, w.study, t)
	return w.study.judge(t, toJudge), nil
}

// Finish stores the result of a run that Start has returned. After an error, the run is still under way.
// For a trial that the Worker does not hold, Finish is Record.
func (w *Worker) Finish(ctx context.Context, number int, result Result) error {
	if err := w.check(number, result); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // a result outlives its caller's context
	leased, isLeased := w.running[number]
	if !isLeased {
		return w.study.Record(ctx, number, result)
	}
	if len(result.Point) > 0 {
		return w.finishElsewhere(ctx, number, result)
	}
	if err := w.study.schema.oneRun().checkComplete(number, result); err != nil {
		return err
	}

	measured := leased.measured
	run := Run{Point: leased.trial.Point, Workload: w.study.schema.nextWorkload(measured.Round.Metrics)}
	result = w.study.schema.gather(measured.Round, run, result)
	w.campaign.addRun(&measured, leased.trial.Point, result)
	stored, err := w.campaign.outbox.send(ctx, measured)
	if err != nil {
		return err
	}
	delete(w.running, number)
	if measured.Partial {
		leased.measured = measured
		w.waiting = append(w.waiting, leased)
		return nil
	}
	w.campaign.announce(ctx, stored)
	if leased.inCampaign && !isToSimplify(leased) {
		w.begun.count(w.campaign.countFailures(stored, result.Err))
	}
	return nil
}

// finishElsewhere ends a leased trial that was run with another setting than its own.
func (w *Worker) finishElsewhere(ctx context.Context, number int, result Result) error {
	if w.study.options.Repeats > 1 || len(w.study.schema.Workloads) > 0 {
		return fmt.Errorf("%w: the repeats and workloads of trial %d must have its setting", ErrBadResult, number)
	}
	if err := w.study.Record(ctx, number, result); err != nil {
		return err
	}
	delete(w.running, number)
	return nil
}

// Holds reports whether the Worker has started a trial, and not finished it.
func (w *Worker) Holds(number int) bool { return w.running[number] != nil || w.isWaiting(number) }

func (w *Worker) isWaiting(number int) bool {
	return slices.ContainsFunc(w.waiting, func(t *leasedTrial) bool { return t.trial.Number == number })
}

// check refuses measurements that are not valid, or that come between a trial's repeats.
func (w *Worker) check(number int, result Result) error {
	if err := w.study.schema.checkMeasurements(result); err != nil {
		return fmt.Errorf("%w: %w", ErrBadResult, err)
	}
	if w.isWaiting(number) {
		return fmt.Errorf("trial %d waits for its next repeat: %w", number, ErrNotRunning)
	}
	return nil
}

// Close hands back the trials that are not finished, to run again.
func (w *Worker) Close(ctx context.Context) error {
	defer w.stopHeartbeat()
	return w.release(ctx, func(*leasedTrial) bool { return true })
}

// release hands back the chosen ones of the unfinished trials.
func (w *Worker) release(ctx context.Context, isChosen func(*leasedTrial) bool) error {
	unfinished := slices.AppendSeq(slices.Clone(w.waiting), maps.Values(w.running))
	w.waiting = slices.DeleteFunc(w.waiting, isChosen)
	maps.DeleteFunc(w.running, func(_ int, t *leasedTrial) bool { return isChosen(t) })
	for _, leased := range unfinished {
		if !isChosen(leased) {
			continue
		}
		if err := w.campaign.release(ctx, leased.trial.Number, Result{Err: ErrInterrupted}); err != nil {
			return err // the other leases run out
		}
	}
	return nil
}
