package bayesopt

import (
	"context"
	"fmt"
)

// Add records an earlier result of a study of one metric. Its numbers may lie outside the ranges:
// it then teaches the model, though nothing is suggested there. Each call adds a trial; Import does so only once.
func (s *Study) Add(ctx context.Context, p Point, value float64) error {
	metrics, err := s.schema.soleMetric(value)
	if err != nil {
		return err
	}
	outcome, err := s.schema.outcome(nil, Result{Point: p, Metrics: metrics})
	if err != nil {
		return err
	}
	return s.replica.update(ctx, func(l *ledger) (Edit, error) {
		return Edit{Trials: []Trial{addedTrial(l, l.nextNumber(), outcome)}}, nil
	})
}

// addedTrial holds an earlier result. Even if that was stopped, it has no learning curve to forecast from.
func addedTrial(l *ledger, number int, outcome Outcome) Trial {
	t := l.schema.newTrial(number, FromAdd, outcome.Point, l.now)
	t.Outcome = outcome
	t.Finished = l.now
	return t
}

// An Entry is a result to import. An earlier result whose Err is ErrStopped is kept with its metrics, but
// teaches the model nothing, as they are not final.
type Entry struct {
	// Number is the trial that the result belongs to. It is 0 for an earlier result, whose Point is the whole setting.
	Number int
	// Amend has the result correct the trial, as Study.Amend does, unless the trial has had that result before.
	Amend bool
	// RunID is kept with an earlier result. Results with different ones are never taken for the same.
	RunID string
	Result
}

// An EntryError tells which entry an import failed on.
type EntryError struct {
	Index int
	Err   error
}

func (e *EntryError) Error() string { return fmt.Sprintf("entry %d: %v", e.Index, e.Err) }
func (e *EntryError) Unwrap() error { return e.Err }

// Import records results for trials and adds earlier ones: all of them or, on an error, none. It returns how
// many were new. Importing the same entries again adds nothing, though repeats among them all count.
func (s *Study) Import(ctx context.Context, entries []Entry) (fresh int, err error) {
	return s.ImportFunc(ctx, len(entries), func(i int) Entry { return entries[i] })
}

// ImportFunc is Import for entries that would take too much memory together. entryAt may be asked for each
// more than once, and must not use the study.
func (s *Study) ImportFunc(ctx context.Context, count int, entryAt func(index int) Entry) (fresh int, err error) {
	err = s.replica.update(ctx, func(l *ledger) (Edit, error) {
		batch := newImporter(l, count, entryAt)
		for i := range count {
			if err := batch.enter(i); err != nil {
				return Edit{}, &EntryError{Index: i, Err: err}
			}
		}
		trials := batch.trials()
		fresh = len(trials)
		return Edit{Trials: trials}, nil
	})
	return fresh, err
}
