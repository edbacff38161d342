package service

import (
	"context"
	"errors"

	"github.com/tune/tune/cmd/tune/internal/optuna"
)

// An OptunaSampler chooses the values for a study that Optuna runs and stores. It is for one goroutine at a time.
type OptunaSampler struct{ sampler *optuna.Sampler }

// NewOptunaSampler takes the study's directions, each MINIMIZE or MAXIMIZE.
func (s *Service) NewOptunaSampler(directions []string, seed uint64) (*OptunaSampler, error) {
	sampler, err := optuna.NewSampler(directions, seed, s.notify)
	if err != nil {
		return nil, &UsageError{Err: err}
	}
	return &OptunaSampler{sampler: sampler}, nil
}

// Tell takes in what has become of a trial.
func (s *OptunaSampler) Tell(news optuna.News) error {
	if err := s.sampler.Tell(news); err != nil {
		return &UsageError{Err: err}
	}
	return nil
}

// Suggest answers a running trial that asks for a value.
func (s *OptunaSampler) Suggest(ctx context.Context, question optuna.Question) (optuna.Answer, error) {
	answer, err := s.sampler.Suggest(ctx, question)
	if errors.Is(err, optuna.ErrBadQuestion) {
		return optuna.Answer{}, &UsageError{Err: err}
	}
	return answer, err
}
