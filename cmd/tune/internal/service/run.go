package service

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/storage"
)

// A Run is a study that is open to run its program.
type Run struct {
	// Study is replaced when another process changes the study's space or goals.
	*Study
	options bayesopt.Options // as they were at the start
	given   bayesopt.Point   // the values of the context parameters
	runner  *program.Runner
	tracker *tracker
}

// OpenToRun creates or updates the study that the configuration defines, with its program.
// With retryFailed, its failed trials will run again.
func (s Service) OpenToRun(ctx context.Context, retryFailed bool) (*Run, error) {
	campaign, err := s.Config.Load()
	switch {
	case err != nil:
		return nil, err
	case campaign.Params == nil:
		return nil, ErrNoParameters
	case campaign.Command == nil:
		return nil, ErrNoCommand
	}
	shared := campaign.Shared(campaign.Params)
	if shared != "" && campaign.Options.Parallel > 1 {
		campaign.Options.Parallel = 1
		s.notifyf("Trials run one at a time, as they share %s. To run them together, put {trial.dir} or {slot} "+
			"in the words of both prepare and the command, in each template's destination and in each metric's file.",
			shared)
	}

	tracker := newTracker(campaign.Options.Time)
	campaign.Options.OnTrial = tracker.finished
	campaign.Options.RetryFailed = retryFailed
	study, err := s.openDefined(ctx, campaign, storage.Open, toRun)
	if err != nil {
		return nil, err
	}
	return &Run{Study: study, options: campaign.Options, tracker: tracker}, nil
}

// Optimize runs trials until the campaign's budget is spent, makes the runs that the answer still needs, and passes on
// any advice as notices. It may be called once. The summary is valid even with an error.
func (r *Run) Optimize(ctx context.Context, observer Observer) (Summary, error) {
	for _, caution := range r.view.Program.Cautions(r.view.Params) {
		r.service.notify(caution)
	}
	start := r.tracker.start(r.Study, observer)
	r.noteStart(start)
	r.noteUnmeasured()
	r.noteSources()
	settlesAgain := r.options.RetryFailed && r.hasFailedRerun()

	observer.Started(r.tracker.watchedProgress)
	err := r.runTrials(ctx)
	observer.Ended()

	isLast := r.ranLastTrial() // one worker concludes and advises for all
	areTrialsDone := err == nil
	if areTrialsDone {
		r.noteFailuresAtEnd()
	}
	if areTrialsDone && (isLast || settlesAgain) && r.mayConclude() {
		err = r.ledger.Conclude(ctx, r.runner.EvaluateAside)
	}
	if err == nil && r.hasFailedRerun() {
		r.service.notify("A run that was to settle the noise failed. If its setting was not to blame, " +
			"mend the cause, and run again with --retry-failed.")
	}
	if ctx.Err() != nil {
		r.noteStopped(areTrialsDone)
	}
	if err == nil && isLast {
		r.advise(ctx)
	}
	err = offerSuccessor(ctx, r.store, r.campaign, markConflict(err))
	return r.summarize(context.WithoutCancel(ctx), err)
}

func (r *Run) hasFailedRerun() bool {
	return slices.ContainsFunc(r.ledger.Trials(), r.view.HasFailedRerun)
}

func hasState(trials []bayesopt.Trial, state bayesopt.State) bool {
	return slices.ContainsFunc(trials, func(t bayesopt.Trial) bool { return t.State == state })
}

// runTrials follows the study where another process changes its space or goals, and not its set-up.
func (r *Run) runTrials(ctx context.Context) error {
	for {
		r.runner = r.newRunner(r.service.notify)
		sweeper := newSweeper(r.Study)
		runErr := r.ledger.OptimizeIn(ctx, r.given, sweeper.before(r.tracker.watch(r.runner.Evaluate)))
		if !errors.Is(runErr, bayesopt.ErrRedefined) {
			sweeper.sweep(ctx)
			return runErr
		}
		followed, err := r.follow(ctx, r.tracker.progress().TimeLeft())
		if err != nil {
			return err
		}
		if followed == nil {
			return runErr
		}
		r.releaseFolder()
		r.Study = followed
		r.tracker.follow(followed)
		r.service.notify("Another process has changed the study's ranges, rules or goals. This one goes on with those.")
	}
}

func (s *Study) newRunner(notify func(string)) *program.Runner {
	runner := program.NewRunner(s.view.Program, s.ledger, s.watch, notify)
	runner.Parallel = s.campaign.Options.Parallel
	runner.Database = s.store.ID()
	return runner
}

// follow opens the study as it is now stored. It returns nil if this worker's program cannot serve that.
func (s *Study) follow(ctx context.Context, timeLeft time.Duration) (*Study, error) {
	stored, err := s.service.readStudy(ctx, s.store, s.campaign, s.view.Name, nil)
	if err != nil {
		return nil, err
	}
	if stored.view.Setup != s.view.Setup || !slices.Equal(stored.paramNames(), s.paramNames()) {
		return nil, nil
	}
	campaign := *s.campaign
	if err := campaign.Follow(stored.view.Definition); err != nil {
		return nil, err
	}
	campaign.Options.KeepHistory = false
	campaign.Options.RetryFailed = false
	campaign.Options.Time = timeLeft
	return s.service.define(ctx, s.store, &campaign, toRun)
}

// ranLastTrial reports whether this worker ran the latest of the campaign's trials to finish.
func (r *Run) ranLastTrial() bool {
	ran := r.campaignTrials()
	if len(ran) == 0 {
		return false
	}
	last := slices.MaxFunc(ran, func(a, b bayesopt.Trial) int { return a.Finished.Compare(b.Finished) })
	return r.tracker.hasRun(last.Number)
}

func (r *Run) campaignTrials() []bayesopt.Trial {
	return xslices.Filter(r.ledger.Trials(), func(t bayesopt.Trial) bool { return t.Origin == bayesopt.FromOptimize })
}

// mayConclude reports whether no trial is running, and this worker has time left.
func (r *Run) mayConclude() bool {
	progress := r.tracker.progress()
	isLate := progress.TimeLimit > 0 && progress.Elapsed > progress.TimeLimit
	return !isLate && !hasState(r.campaignTrials(), bayesopt.Running)
}
