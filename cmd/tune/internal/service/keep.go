package service

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/simplify"
)

// To learn which trial is recommended takes a model, which in a large study may cost more than a trial.
// So a sweeper spends at most sweepAllowance, and 1/sweepShare of the time since, on choosing between trials.
const (
	sweepAllowance = 2 * time.Second
	sweepShare     = 50
)

// A sweeper removes the files of all but a study's best trials. It is safe for concurrent use.
type sweeper struct {
	study *Study
	began time.Time

	mu    sync.Mutex
	spent time.Duration
	swept map[int]time.Time // when each trial whose files are dealt with had finished: it may run again
}

func newSweeper(study *Study) *sweeper {
	return &sweeper{study: study, began: time.Now(), swept: map[int]time.Time{}}
}

// before returns an evaluator that first sweeps, if that is due. So room is made before a trial takes more.
func (s *sweeper) before(evaluate bayesopt.Evaluator) bayesopt.Evaluator {
	return func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
		if run.Repeat == 0 && s.mu.TryLock() { // no worker waits for another's sweep
			if s.spent <= sweepAllowance+time.Since(s.began)/sweepShare {
				s.sweep(ctx)
			}
			s.mu.Unlock()
		}
		return evaluate(ctx, run)
	}
}

// sweep needs mu, or that no trial is running here.
func (s *sweeper) sweep(ctx context.Context) {
	study := s.study
	if study.view.Program.Keep == 0 || study.ledger.Refresh(ctx) != nil {
		return
	}
	start := time.Now()
	removable := s.choose(ctx)
	s.spent += time.Since(start)

	for _, trial := range removable {
		mayRemove := true
		err := study.view.Program.RemoveFiles(trial.Number, func() bool {
			mayRemove = mayRemove && s.isAsItWas(ctx, trial)
			return mayRemove
		})
		if err != nil {
			study.service.notifyf("Some files of trial %d could not be removed: %v", trial.Number, err)
		}
		if mayRemove {
			s.swept[trial.Number] = trial.Finished
		}
	}
}

// choose lists the finished trials whose files are to go, and have not gone yet.
func (s *sweeper) choose(ctx context.Context) []bayesopt.Trial {
	view := s.study.view
	var finished []bayesopt.Trial
	for _, trial := range s.study.ledger.Snapshot().Trials {
		if trial.Origin.RunsProgram() && trial.State.Finished() { // no other has files to take a place
			finished = append(finished, *trial)
		}
	}
	var removable []bayesopt.Trial
	for _, peers := range s.study.byContext(finished) {
		// A trial that broke a constraint only in fresh runs keeps its place, as further runs may clear it.
		ranked, others := rank(peers, view.Objectives[0], view.Feasible)
		removable = append(removable, slices.Concat(others, ranked[min(view.Program.Keep, len(ranked)):])...)
	}
	removable = slices.DeleteFunc(removable, func(t bayesopt.Trial) bool {
		when, isSwept := s.swept[t.Number]
		return isSwept && when.Equal(t.Finished)
	})
	if !hasState(removable, bayesopt.Complete) { // none could be recommended
		return removable
	}
	recommended := s.recommended(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return slices.DeleteFunc(removable, func(t bayesopt.Trial) bool { return recommended[t.Number] })
}

// recommended has the numbers of the front and of the recommendation or, if no trial is feasible, of the nearest.
func (s *sweeper) recommended(ctx context.Context) map[int]bool {
	numbers := map[int]bool{}
	front, _ := s.study.ledger.Front()
	objectives := s.study.view.Objectives
	if len(objectives) == 1 {
		front = front[:min(1, len(front))] // the others tie with it
	}
	for _, trial := range front {
		numbers[trial.Number] = true
	}
	if !objectives[0].Exact || len(objectives) > 1 { // otherwise that is the recommendation, and needs no model
		best, _ := s.study.ledger.Best(ctx)
		numbers[best.Number] = true
	}
	for _, number := range simplify.Contenders(s.study.ledger.Snapshot()) {
		numbers[number] = true
	}
	return numbers
}

// isAsItWas reports whether no process has changed a trial since it was chosen, or started it again.
func (s *sweeper) isAsItWas(ctx context.Context, chosen bayesopt.Trial) bool {
	if s.study.ledger.Refresh(ctx) != nil {
		return false
	}
	now, _ := s.study.ledger.Trial(chosen.Number) // no trial goes away
	return now.Equal(chosen.Outcome) && now.Finished.Equal(chosen.Finished)
}
