// Package bayesopt finds good settings of an expensive function in few trials.
//
// [Minimize] and [Maximize] run a whole campaign. A [Study] offers the same search a step at a time,
// with Ask and Tell, and adds constraints and several objectives. With a [Store], a study
// can be resumed, and shared between processes.
package bayesopt

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tune/tune/internal/search"
)

// A Study is a space, objectives, and the trials so far. It is safe for concurrent use.
type Study struct {
	options    Options
	definition Definition
	coder      *coder
	nonce      uint64 // tells this study's leases from those of others in the process

	asking  sync.Mutex // one suggestion at a time, so that each knows of the last
	calling sync.Mutex // guards the callbacks

	mu sync.Mutex // guards the copy of the stored study:
	// revision is the latest that was seen, at the store's time now.
	revision int64
	now      time.Time
	stored   *Definition
	memo     []byte
	trials   []Trial
	// What follows from the trials, kept so that no step has to go through them all:
	history    []*search.Observation // nil where a trial tells the model nothing
	tried      map[uint64]int        // how many trials have each setting
	unfinished map[int]bool          // trials of Optimize that are running or interrupted
	spent      int                   // trials of Optimize
}

// Name is the study's name in its store.
func (s *Study) Name() string { return s.options.Name }

// Definition returns what the study searches, and for what.
func (s *Study) Definition() Definition { return s.definition.clone() }

// Refresh fetches what other processes have stored since the study last read or wrote.
func (s *Study) Refresh(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes, err := s.options.Store.Read(ctx, s.options.Name, s.revision)
	if err != nil {
		return err
	}
	return s.catchUp(changes)
}

// Trials returns every trial, in order of number, as of the study's last read or write.
func (s *Study) Trials() []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	trials := make([]Trial, len(s.trials))
	for i, t := range s.trials {
		trials[i] = s.view(t)
	}
	return trials
}

// Done counts the trials of Optimize that have finished, whoever ran them.
func (s *Study) Done() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.spent - len(s.unfinished)
}

// Trial returns the trial of the given number.
func (s *Study) Trial(number int) (Trial, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t, err := s.find(number)
	return s.view(t), err
}

// view is a trial as callers see it.
func (s *Study) view(t Trial) Trial {
	if t.State == Running && s.abandoned(t) {
		t.State, t.Reason = Interrupted, lostWorker
	}
	return t.clone()
}

// find returns a copy of a trial, to change.
func (s *Study) find(number int) (Trial, error) {
	if number < 1 || number > len(s.trials) {
		return Trial{}, fmt.Errorf("there is no trial %d: the study has %d", number, len(s.trials))
	}
	return s.trials[number-1].clone(), nil
}

// update stores the edit that decide makes of the up-to-date study. The store is locked meanwhile,
// so decide must be quick; and it may run twice, so it must change nothing itself.
func (s *Study) update(ctx context.Context, decide func() (Edit, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var edit Edit
	revision, err := s.options.Store.Update(ctx, s.options.Name, s.revision, func(changes Changes) (_ Edit, err error) {
		if err = s.catchUp(changes); err == nil {
			edit, err = decide()
		}
		return edit, err
	})
	if err != nil {
		return err
	}
	return s.catchUp(Changes{edit, revision, s.now})
}

// change updates one trial. edit reports whether it changed anything.
func (s *Study) change(ctx context.Context, number int, edit func(t *Trial) (bool, error)) (t Trial, err error) {
	err = s.update(ctx, func() (_ Edit, err error) {
		if t, err = s.find(number); err != nil {
			return Edit{}, err
		}
		if changed, err := edit(&t); !changed || err != nil {
			return Edit{}, err
		}
		return Edit{Trials: []Trial{t.clone()}}, nil
	})
	return t, err
}

func (s *Study) catchUp(changes Changes) error {
	if changes.Revision < s.revision {
		return fmt.Errorf("the stored study %q has gone back in time: it was replaced or deleted while in use", s.options.Name)
	}
	if n := len(changes.Definitions); n > 0 {
		s.stored = &changes.Definitions[n-1]
	}
	if changes.Memo != nil {
		s.memo = changes.Memo
	}
	s.trials = slices.Grow(s.trials, len(changes.Trials))
	for _, t := range changes.Trials {
		if t.Number < 1 || t.Number > len(s.trials)+1 {
			return fmt.Errorf("the stored study %q is damaged: it has a trial %d, and no trial %d", s.options.Name, t.Number, len(s.trials)+1)
		}
		if t.Number > len(s.trials) {
			s.trials, s.history = append(s.trials, Trial{}), append(s.history, nil)
		}
		s.put(t)
	}
	s.revision, s.now = changes.Revision, changes.Now
	return nil
}

// adopt sets the definition by which the trials are read.
func (s *Study) adopt(d Definition) {
	s.definition, s.coder = d, newCoder(d)
	s.tried, s.unfinished, s.spent = make(map[uint64]int, len(s.trials)), map[int]bool{}, 0
	for i, t := range s.trials {
		s.trials[i] = Trial{}
		s.put(t)
	}
}

// put replaces a trial, and what follows from it.
func (s *Study) put(t Trial) {
	old := s.trials[t.Number-1]
	if s.trials[t.Number-1] = t; s.coder == nil {
		return
	}
	if old.Number != 0 {
		s.tried[key(s.coder.encode(old.Point))]--
	} else if t.Origin == FromOptimize {
		s.spent++
	}
	t.objective, t.Point = s.definition.Objectives[0].Name, s.typed(t.Point)
	u := s.coder.encode(t.Point)
	s.tried[key(u)]++
	s.trials[t.Number-1], s.history[t.Number-1] = t, s.observation(t, u)
	if delete(s.unfinished, t.Number); t.State == Running || t.State == Interrupted {
		s.unfinished[t.Number] = true
	}
}

// typed gives a stored point's numbers their Go types.
func (s *Study) typed(p Point) Point {
	shared := true
	for _, a := range s.coder.axes {
		if value := a.canonical(p[a.Name]); value != p[a.Name] {
			if shared {
				p, shared = maps.Clone(p), false
			}
			p[a.Name] = value
		}
	}
	return p
}

// observation is a trial as the search sees it.
func (s *Study) observation(t Trial, u []float64) *search.Observation {
	if t.Excluded {
		return nil
	}
	o := &search.Observation{X: u, Pending: !t.State.Finished(), Failed: t.State == Failed}
	if o.Pending || o.Failed {
		return o
	}
	o.Outside, o.Partial = !s.coder.contains(t.Point), t.State == Stopped
	measured := func(metrics Metrics, name string) float64 {
		if value, ok := metrics[name]; ok {
			return value
		}
		return math.NaN()
	}
	for _, objective := range s.definition.Objectives {
		value, stdErr := measured(t.Metrics, objective.Name), t.StdErrs[objective.Name]
		if forecast, ok := t.Forecast[objective.Name]; ok {
			value, stdErr = forecast, math.Abs(forecast/4-value/4)
		}
		o.Outcomes, o.StdErrs = append(o.Outcomes, objective.sign()*value), append(o.StdErrs, stdErr)
	}
	for _, c := range s.definition.Constraints {
		o.Outcomes, o.StdErrs = append(o.Outcomes, c.excess(measured(t.Metrics, c.Metric))), append(o.StdErrs, t.StdErrs[c.Metric])
	}
	return o
}

// problem is the study as the search sees it. It stays valid after the lock is released.
func (s *Study) problem() search.Problem {
	return search.Problem{
		Space: s.coder.space(), History: slices.Clone(s.history), Memo: s.memo,
		Objectives: len(s.definition.Objectives), Constraints: len(s.definition.Constraints),
		Acquisition: s.options.Acquisition, Kernel: s.options.Kernel,
	}
}

func (s *Study) notify(format string, args ...any) {
	if s.options.OnNotice != nil {
		s.calling.Lock()
		defer s.calling.Unlock()
		s.options.OnNotice(fmt.Sprintf(format, args...))
	}
}
