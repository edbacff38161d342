package search

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/internal/xslices"
)

// improvement scores how much a point improves on the eligible trials, in all the objectives.
func (s step) improvement(ctx context.Context, f *fits, w model.Window, eligible []int, p pending) (score, error) {
	if len(eligible) == 0 {
		eligible = w.Done
	}
	fantasies, err := s.fantasies(ctx, f, w, eligible, p)
	if err != nil {
		return score{}, err
	}
	var sc score
	switch len(fantasies) {
	case 0:
		return score{}, model.ErrTooFew
	case 1:
		sc = s.singleImprovement(fantasies[0], eligible)
		votes, err := s.committee(ctx, f, w, eligible, p, fantasies[0])
		if err != nil {
			return score{}, err
		}
		if votes != nil {
			sc.terms = votes
			sc.isRough = true
		}
	default:
		sc = s.frontImprovement(fantasies, eligible)
	}
	for _, fantasy := range fantasies {
		if fantasy.apart != nil {
			sc.terms = append(sc.terms, fantasy.apart)
		}
	}
	return sc, nil
}

func (s step) singleImprovement(f fantasy, eligible []int) score {
	order := make([]int, len(eligible))
	floats.ArgsortStable(slices.Clone(f.known[:len(eligible)]), order)
	return score{
		terms:   []acquisition.Surface{s.improvementOn(f, floats.Min(f.known))},
		leaders: xslices.Pick(eligible, order[:min(len(order), mostLeaders)]),
	}
}
