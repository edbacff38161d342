package rpc

// This file has the methods behind the Python package's sampler for Optuna. docs/reference/optuna.md describes them.

import (
	"context"

	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (s *server) openOptuna(_ context.Context, params object) (any, error) {
	var directions []string
	var seed uint64
	err := params.read(
		required("directions", "a list of strings", &directions),
		required("seed", "an integer from 0 to 2^64-1", &seed),
	)
	if err != nil {
		return nil, err
	}
	s.sampler, err = s.service.NewOptunaSampler(directions, seed)
	return done{}, err
}

func (s *server) tellOptuna(_ context.Context, params object) (any, error) {
	_, err := s.takeNews(params)
	return done{}, err
}

func (s *server) suggestOptuna(ctx context.Context, params object) (any, error) {
	var question optuna.Question
	var err error
	question.Trial, err = s.takeNews(params,
		required("name", aString, &question.Name),
		required("distribution", aString, &question.Distribution),
	)
	if err != nil {
		return nil, err
	}
	return s.sampler.Suggest(ctx, question)
}

// takeNews reads the params of a method that takes news of a trial besides the given members, and tells that.
func (s *server) takeNews(params object, members ...member) (trial int, _ error) {
	const draws = "a list of objects with a name, a distribution and a value"
	var news optuna.News
	err := params.read(append(members,
		required("trial", anInteger, &news.Number),
		required("state", aString, &news.State),
		optional("params", draws, &news.Params),
		optional("enqueued", draws, &news.Enqueued),
		optional("claim", "an object of numbers", &news.Claim),
		optional("values", "a list of numbers", &news.Values),
		optional("curve", "a list of pairs of numbers", &news.Curve),
		optional("constraints", "an object of numbers", &news.Constraints),
	)...)
	if err != nil {
		return 0, err
	}
	if s.sampler == nil {
		return 0, service.Usagef("optuna.open must come first")
	}
	return news.Number, s.sampler.Tell(news)
}
