package service

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// largestBatch is far above any batch that is run by hand, and keeps a slip from filling the study.
const largestBatch = 10_000

// CheckBatch tells whether Ask takes such a count. The error's text goes after the argument's name.
func CheckBatch(count int) error {
	if count < 1 || count > largestBatch {
		return Usagef("must be from 1 to %d", largestBatch)
	}
	return nil
}

// Ask reserves a batch: fewer than its count, or none, if the space is used up.
// Those that it returns are reserved even if there is an error too.
func (s *Study) Ask(ctx context.Context, batch bayesopt.Batch) ([]Trial, error) {
	var fitting sync.WaitGroup
	defer fitting.Wait()
	fitting.Go(func() { _, _ = s.ledger.Predict(ctx) }) // the study keeps the models, for the predictions below

	asked, err := reserve(ctx, s, batch, s.ledger.AskBatch)
	if len(asked) == 0 {
		return nil, err
	}
	points := make([]bayesopt.Point, len(asked))
	for i, trial := range asked {
		points[i] = trial.Point
	}
	predictions, _ := s.ledger.Predict(ctx, points...) // there are none before the first results

	forms := s.trialForms(asked)
	for i, predicted := range predictions {
		forms[i].Predicted = predicted
	}
	return forms, err
}

// reserve has fill reserve a batch, and tells if the space is used up.
func reserve[T any](
	ctx context.Context, s *Study, batch bayesopt.Batch, fill func(context.Context, bayesopt.Batch) ([]T, error),
) ([]T, error) {
	if err := CheckBatch(batch.Count); err != nil {
		return nil, fmt.Errorf("the number of settings %w", err)
	}
	for _, name := range batch.Same {
		if _, known := s.view.Param(name); !known {
			return nil, Usagef("%s: there is no such parameter: %s", name, text.Suggest(name, s.paramNames()))
		}
	}
	asked, err := fill(ctx, batch)
	short, isShort := errors.AsType[*bayesopt.ShortBatchError](err)
	switch {
	case isShort:
		const tooFew = "The batch has only %d of %d, as every other setting with %s has been tried, or is pending."
		s.service.notifyf(tooFew, short.Reserved, batch.Count, short.Shared)
	case !errors.Is(err, bayesopt.ErrExhausted):
		return asked, markConflict(err)
	case len(batch.Fixed) > 0:
		s.service.notify("Every setting with those values has been tried, or is pending.")
	default:
		s.service.notify("Every setting has been tried, or is pending.")
	}
	return asked, nil
}
