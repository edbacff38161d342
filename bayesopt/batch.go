package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// A Batch asks for several trials at once.
type Batch struct {
	Count int
	// Fixed holds values that each trial is to have, as in AskWith.
	Fixed Point
	// Same names parameters for which the sampler chooses one value for the whole batch, as for a plate that has
	// one temperature.
	Same []string
}

// AskBatch reserves a batch. The trials that it returns are reserved even if there is an error too, such as
// ErrExhausted where too few settings are left.
func (s *Study) AskBatch(ctx context.Context, b Batch) ([]Trial, error) {
	var trials []Trial
	err := s.schema.fill(b, func(o order) (Point, error) {
		o.origin = FromAsk
		t, err := s.reserver.reserve(ctx, o)
		if err == nil {
			trials = append(trials, t)
		}
		return t.Point, err
	})
	return trials, err
}

// StartBatch is Start for a batch, as in Study.AskBatch.
func (w *Worker) StartBatch(ctx context.Context, b Batch) ([]Run, error) {
	var runs []Run
	err := w.study.schema.fill(b, func(o order) (Point, error) {
		next, err := w.next(ctx, &w.reserver, o)
		if err != nil {
			return nil, err
		}
		runs = append(runs, w.start(next))
		return next.trial.Point, nil
	})
	return runs, err
}

// fill orders a batch's trials in turn. The first decides the shared values.
func (s *schema) fill(b Batch, reserve func(order) (Point, error)) error {
	o := order{fixed: b.Fixed, shared: b.Same}
	for reserved := range b.Count {
		o.place = reserved
		point, err := reserve(o)
		isUsedUp := errors.Is(err, ErrExhausted) || errors.Is(err, ErrNoSetting)
		if isUsedUp && reserved > 0 && len(b.Same) > 0 {
			return &ShortBatchError{Reserved: reserved, Shared: s.describe(o.fixed, b.Same)}
		}
		if err != nil {
			return err
		}
		if len(o.shared) > 0 {
			o = order{fixed: merged(nil, b.Fixed), fresh: true}
			for _, name := range b.Same {
				if point[name] != nil { // a context parameter may be inactive
					o.fixed[name] = point[name]
				}
			}
		}
	}
	return nil
}

// describe writes some of a setting's values, as in "a=1 b=2".
func (s *schema) describe(p Point, names []string) string {
	var words []string
	for _, name := range names {
		spec, _ := s.Param(name)
		words = append(words, name+"="+spec.Format(p[name]))
	}
	return strings.Join(words, " ")
}

// A ShortBatchError is ErrExhausted for the values that a batch shares. Other values may have settings left.
type ShortBatchError struct {
	Reserved int
	// Shared gives the values, as in "temperature=40".
	Shared string
}

func (e *ShortBatchError) Error() string {
	return fmt.Sprintf("the batch has only %d, as no further untried setting has %s", e.Reserved, e.Shared)
}

func (e *ShortBatchError) Unwrap() error { return ErrExhausted }
