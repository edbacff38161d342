package bayesopt

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tune/tune/internal/search"
)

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

// typed gives a stored point's numbers their Go types, and the default to a parameter that it lacks, as
// when it comes from a worker that was started before the parameter was added.
func (s *Study) typed(p Point) Point {
	shared := true
	for _, a := range s.coder.axes {
		value := p[a.Name]
		if a.Default != nil && a.lacks(p) {
			value = a.Default
		}
		if value = a.canonical(value); value != p[a.Name] {
			if shared {
				p, shared = merged(p, nil), false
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
	o.Outside, o.Partial, o.Repeated = !s.coder.contains(t.Point), t.State == Stopped, len(t.Repeats) > 1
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
		o.Outcomes, o.StdErrs = append(o.Outcomes, objective.Sign()*value), append(o.StdErrs, stdErr)
	}
	for _, c := range s.definition.Constraints {
		o.Outcomes, o.StdErrs = append(o.Outcomes, c.excess(measured(t.Metrics, c.Metric))), append(o.StdErrs, t.StdErrs[c.Metric])
	}
	return o
}

// problem is the study as the search sees it. It stays valid after the lock is released.
func (s *Study) problem() search.Problem {
	return search.Problem{
		Space: s.coder.space(), History: slices.Clone(s.history), Memo: s.memo, Noisy: s.definition.Objectives[0].Noisy,
		Objectives: len(s.definition.Objectives), Constraints: len(s.definition.Constraints),
		Acquisition: s.options.Acquisition, Kernel: s.options.Kernel,
	}
}
