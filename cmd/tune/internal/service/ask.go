package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/tune/tune/bayesopt"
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

// Ask reserves settings that have the fixed values: fewer than count, or none, if the space is used up.
// Those that it returns are reserved even if there is an error too.
func (s *Study) Ask(ctx context.Context, count int, fixed bayesopt.Point) ([]Trial, error) {
	asked, err := reserve(ctx, s.service, count, fixed, s.ledger.AskWith)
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

// reserve calls next count times, or until the space is used up.
func reserve[T any](
	ctx context.Context, s Service, count int, fixed bayesopt.Point,
	next func(context.Context, bayesopt.Point) (T, error),
) ([]T, error) {
	if err := CheckBatch(count); err != nil {
		return nil, fmt.Errorf("the number of settings %w", err)
	}
	var asked []T
	for range count {
		trial, err := next(ctx, fixed)
		if errors.Is(err, bayesopt.ErrBadSetting) {
			return asked, &UsageError{Err: err}
		}
		if errors.Is(err, bayesopt.ErrExhausted) && len(fixed) > 0 {
			s.notify("Every setting with those values has been tried, or is pending.")
			break
		}
		if errors.Is(err, bayesopt.ErrExhausted) {
			s.notify("Every setting has been tried, or is pending.")
			break
		}
		if err != nil {
			return asked, markConflict(err)
		}
		asked = append(asked, trial)
	}
	return asked, nil
}
