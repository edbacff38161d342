package search

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/internal/xslices"
)

// A fantasy is an objective's model, with the trials under way and the failed ones taken into account.
type fantasy struct {
	*model.Model
	// known is the mean at each eligible trial, and then at the pending ones that should be feasible.
	// Under noise these are a fairer bar than the measurements.
	// Of a match, it is the expected distance.
	known []float64
	// apart, unless it is nil, keeps a match's next trial away from the pending and the failed ones.
	apart acquisition.Surface
}

// improvement scores how much a point improves on the eligible trials, in all the objectives.
func (s step) improvement(ctx context.Context, f *fits, w model.Window, eligible []int, p pending) (score, error) {
	if len(eligible) == 0 {
		eligible = w.Done
	}
	pessimism := s.config.Pessimism * s.doubtOfSources()
	var fantasies []fantasy
	for objective := range s.Objectives {
		task := s.ObjectiveTask(w.Done, objective, pessimism)
		if !task.Varies() {
			continue
		}
		m, err := f.Outcomes[objective].Select(ctx, s.Problem, task)
		if err != nil {
			return score{}, err
		}
		fantasy, err := s.fantasize(m, w.Failed, eligible, p)
		if err != nil {
			return score{}, err
		}
		fantasies = append(fantasies, fantasy)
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
			sc.terms, sc.isRough = votes, true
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

// fantasize expects pending trials to come out as predicted, and takes failed ones to be no better than the best.
func (s step) fantasize(m *model.Model, failed, eligible []int, p pending) (fantasy, error) {
	if m.Match != nil {
		return s.fantasizeMatch(m, failed, eligible, p)
	}
	known := m.Means(s.InputsOf(eligible))
	best := floats.Min(known)
	x := slices.Concat(p.x, s.InputsOf(failed))
	values := m.Means(x)
	for i, z := range values {
		if i >= len(p.x) {
			values[i] = max(z, best)
		} else if p.feasible[i] {
			known = append(known, z)
		}
	}
	m, err := m.Fantasize(x, values)
	return fantasy{Model: m, known: known}, err
}

func (s step) singleImprovement(f fantasy, eligible []int) score {
	order := make([]int, len(eligible))
	floats.ArgsortStable(slices.Clone(f.known[:len(eligible)]), order)
	return score{
		terms:   []acquisition.Surface{s.improvementOn(f, floats.Min(f.known))},
		leaders: xslices.Pick(eligible, order[:min(len(order), mostLeaders)]),
	}
}
