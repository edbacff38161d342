package search

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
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

// fantasies has one for each objective that varies.
func (s step) fantasies(ctx context.Context, f *fits, w model.Window, eligible []int, p pending) ([]fantasy, error) {
	pessimism := s.config.Pessimism * s.doubtOfSources()
	var all []fantasy
	for objective := range s.Objectives {
		task := s.ObjectiveTask(w.Done, objective, pessimism)
		if !task.Varies() {
			continue
		}
		m, err := f.Outcomes[objective].Select(ctx, s.Problem, task)
		if err != nil {
			return nil, err
		}
		fantasy, err := s.fantasize(m, w.Failed, eligible, p)
		if err != nil {
			return nil, err
		}
		all = append(all, fantasy)
	}
	return all, nil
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
