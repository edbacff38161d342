package search

import (
	"context"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// feasibility gives the log probability of keeping each constraint.
func (s step) feasibility(ctx context.Context, f *fits, w model.Window, p pending) ([]acquisition.Surface, error) {
	var terms []acquisition.Surface
	for outcome := s.Objectives; outcome < len(s.Outcomes); outcome++ {
		task := model.Task{Data: s.Data(w.Done, outcome), Specs: s.Specs()}
		if !task.Varies() {
			continue
		}
		m, err := f.Outcomes[outcome].Select(ctx, s.Problem, task)
		if err != nil {
			return nil, err
		}
		expected := m.Means(p.x)
		for i, z := range expected {
			p.feasible[i] = p.feasible[i] && z <= m.Warp.Apply(0)
		}
		m, err = m.Fantasize(p.x, expected)
		if err != nil {
			return nil, err
		}
		terms = append(terms, probabilityBelow(m, 0))
	}
	return terms, nil
}

// success is the log probability that a trial does not fail.
func (s step) success(ctx context.Context, fit *model.Selection, w model.Window) (acquisition.Surface, error) {
	const halfway = 0.5 // between a success and a failure
	m, err := fit.Select(ctx, s.Problem, model.Task{Data: s.Failures(w), Specs: []model.Spec{model.Plain}})
	if err != nil {
		return nil, err
	}
	return probabilityBelow(m, halfway), nil
}

func probabilityBelow(m *model.Model, limit float64) acquisition.Surface {
	return acquisition.Over(m, below{noise: m.NoiseVariance()}, m.Warp.Apply(limit))
}
