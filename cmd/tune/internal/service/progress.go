package service

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/report"
)

// An Observer follows a run.
type Observer interface {
	// Started comes before the first trial. progress may be called at any time, from any goroutine.
	Started(progress func() Progress)
	// Finished is told of each trial that this worker has run.
	Finished(FinishedTrial)
	// Ended comes after the last trial.
	Ended()
}

// Progress is how far a run has come.
type Progress struct {
	// Done counts the finished trials of all workers, and Before those that were finished when this run began.
	Done   int
	Before int
	// Budget may be bayesopt.Unlimited.
	Budget int

	Elapsed time.Duration
	// TimeLimit is zero if there is none.
	TimeLimit time.Duration

	// Slowdown is how many times as long the trials to come are expected to take as those so far, or 0 if there is
	// no model of their times.
	Slowdown float64

	// Best is the feasible trial that has measured best. It is nil with several objectives.
	Best *bayesopt.Trial
}

// TimeLeft is zero only if there is no limit.
func (p Progress) TimeLeft() time.Duration {
	if p.TimeLimit == 0 {
		return 0
	}
	return max(p.TimeLimit-p.Elapsed, time.Nanosecond)
}

// A FinishedTrial is a trial that a run has just stored.
type FinishedTrial struct {
	bayesopt.Trial
	// Study is the one that it ran under.
	Study report.Study
	// IsBest tells that it has measured best so far.
	IsBest bool
	// Output is the end of what it printed, if it is the run's first to fail for its reason, or has failed before any
	// has succeeded. It is left to the run's error if the trial ends the campaign.
	Output Output
}

// firstFailureLines is how much output comes with such a trial: enough for an error's message.
const firstFailureLines = 5

// A tracker keeps the account of one run. It is safe for concurrent use once it has started.
type tracker struct {
	timeLimit time.Duration
	context   bayesopt.Point // only its trials can be the best
	observer  Observer
	began     time.Time
	before    int
	slowdown  slowdown
	isWatched atomic.Bool // the observer has asked for the progress

	mu           sync.Mutex
	study        *Study
	ran          map[int]bool // by the trial's number
	best         *bayesopt.Trial
	lastFailure  int
	hasSucceeded bool
	reasons      map[string]bool // for which trials have failed
	aborting     map[int]bool    // by the trial's number
	failedInARow int             // of the latest trials
}

func newTracker(timeLimit time.Duration) *tracker {
	return &tracker{timeLimit: timeLimit, ran: map[int]bool{}, reasons: map[string]bool{}, aborting: map[int]bool{}}
}

// watch notes the runs that end the campaign, which their trials do not show.
func (t *tracker) watch(evaluate bayesopt.Evaluator) bayesopt.Evaluator {
	return func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
		result := evaluate(ctx, run)
		if errors.Is(result.Err, bayesopt.ErrAbort) {
			t.mu.Lock()
			defer t.mu.Unlock()
			t.aborting[run.Trial] = true
		}
		return result
	}
}

// isSuccess reports whether a trial shows that the program works.
func isSuccess(t bayesopt.Trial) bool {
	return t.Origin == bayesopt.FromOptimize && t.State == bayesopt.Complete
}

func (t *tracker) start(study *Study, observer Observer) Progress {
	t.study = study
	t.observer = observer
	t.began = time.Now()
	t.before, _ = study.ledger.Progress()
	for _, trial := range study.ledger.Trials() {
		t.keepIfBest(trial)
		t.hasSucceeded = t.hasSucceeded || isSuccess(trial)
	}
	return t.progress()
}

// follow goes on with a study that was opened anew.
func (t *tracker) follow(study *Study) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.study = study
}

func (t *tracker) progress() Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	done, budget := t.study.ledger.Progress()
	return Progress{
		Done:      done,
		Before:    t.before,
		Budget:    budget,
		Elapsed:   time.Since(t.began),
		TimeLimit: t.timeLimit,
		Slowdown:  t.slowdown.get(),
		Best:      t.best,
	}
}

// watchedProgress is progress for the observer. No model is fitted for one that never asks.
func (t *tracker) watchedProgress() Progress {
	t.isWatched.Store(true)
	return t.progress()
}

// finished is the study's OnTrial. It holds no lock while the observer works, which may ask for the progress.
func (t *tracker) finished(trial bayesopt.Trial) {
	t.observer.Finished(t.record(trial))
	if t.isWatched.Load() {
		t.slowdown.update(t.currentStudy(), trial, t.progress())
	}
}

func (t *tracker) currentStudy() *Study {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.study
}

func (t *tracker) record(trial bayesopt.Trial) FinishedTrial {
	t.mu.Lock()
	defer t.mu.Unlock()
	finished := FinishedTrial{Trial: trial, Study: t.study.view, IsBest: t.keepIfBest(trial)}
	failed := trial.State == bayesopt.Failed
	t.hasSucceeded = t.hasSucceeded || isSuccess(trial)
	if failed {
		isNews := !t.reasons[trial.Reason] || !t.hasSucceeded
		if isNews && !t.aborting[trial.Number] {
			finished.Output = t.study.lastOutput(trial.Number, firstFailureLines)
		}
		t.reasons[trial.Reason] = true
		t.failedInARow++
	} else if trial.State != bayesopt.Interrupted {
		t.failedInARow = 0
	}
	// When one trial breaks the campaign the others are interrupted, so only the first of those may be to blame.
	if failed || (trial.State == bayesopt.Interrupted && t.lastFailure == 0) {
		t.lastFailure = trial.Number
	}
	t.ran[trial.Number] = true
	return finished
}

// keepIfBest reports whether a trial has measured best so far, and keeps it if so.
func (t *tracker) keepIfBest(trial bayesopt.Trial) bool {
	view := t.study.view
	if len(view.Objectives) > 1 || !view.Feasible(trial) {
		return false
	}
	if len(t.context) > 0 && !t.study.ledger.Snapshot().Encoding.IsInContext(trial.Point, t.context) {
		return false
	}
	loss := view.Objectives[0].Loss
	if t.best != nil && loss(trial.Value()) >= loss(t.best.Value()) {
		return false
	}
	t.best = &trial
	return true
}

func (t *tracker) ranAny() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.ran) > 0
}

func (t *tracker) hasRun(trial int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.ran[trial]
}

// failuresAtEnd counts the trials that have failed since the last that did not. It is 0 if none has ever succeeded.
func (t *tracker) failuresAtEnd() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.hasSucceeded {
		return 0
	}
	return t.failedInARow
}

// lastFailed is the number of the trial to blame for a broken campaign, or 0.
func (t *tracker) lastFailed() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastFailure
}
