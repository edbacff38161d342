// Package bayesopt finds good settings of an expensive function in few trials.
//
// [Minimize] and [Maximize] run a whole campaign. A [Study] offers the same search a step at a time,
// with Ask and Tell, and adds constraints and several objectives. With a [Store], a study
// can be resumed, and shared between processes. A [Sampler] chooses the settings, and a [Pruner] ends runs early.
package bayesopt

import (
	"context"
	"maps"
	"sync/atomic"
)

// A Study is a space, objectives, and the trials so far. It is safe for concurrent use.
type Study struct {
	options  Options     // with their defaults
	schema   *schema     // what this process takes the study to search, and for what
	replica  *replica    // its copy of the stored study
	holder   leaseholder // its claim to the trials that it runs
	reserver *reserver   // chooses and stores the next trial
	pruner   Pruner      // nil if no run is stopped early
	notifier *notifier

	toldOfCost atomic.Bool
}

// Name is the study's name in its store.
func (s *Study) Name() string { return s.options.Name }

// Definition returns what the study searches, and for what.
func (s *Study) Definition() Definition { return s.schema.Clone() }

// Baseline is the setting of the defaults, or nil if there is none.
func (s *Study) Baseline() Point { return maps.Clone(s.schema.encoding.Baseline()) }

// Refresh fetches what other processes have stored since the study last read or wrote.
func (s *Study) Refresh(ctx context.Context) error { return s.replica.refresh(ctx) }

// Snapshot returns the study as of its last read or write. Unlike Trials, it copies no trial.
func (s *Study) Snapshot() *Snapshot { return read(s.replica, (*ledger).snapshot) }

// Trials returns every trial, in order of number, as of the study's last read or write.
func (s *Study) Trials() []Trial {
	return read(s.replica, func(l *ledger) []Trial {
		trials := make([]Trial, len(l.trials))
		for i, t := range l.trials {
			trials[i] = s.holder.present(t, l.now)
		}
		return trials
	})
}

// Trial returns the trial of the given number.
func (s *Study) Trial(number int) (Trial, error) {
	l := s.replica.lock()
	defer s.replica.unlock()
	t, err := l.find(number)
	if err != nil {
		return Trial{}, err
	}
	return s.holder.present(t, l.now), nil
}

// Progress counts the trials of Optimize that have finished, whoever ran them, and gives the budget.
func (s *Study) Progress() (done, budget int) {
	l := s.replica.lock()
	defer s.replica.unlock()
	return l.spent - len(l.unfinishedOf(FromOptimize)), s.options.Trials
}
