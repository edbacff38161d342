package search

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// cheapness is minus the logarithm of the expected cost, times its weight. It is nil if nothing is known of costs,
// or if they are the objective, whose improvement favours the cheap already.
func (s step) cheapness(ctx context.Context, f *fits, w model.Window) (acquisition.Surface, error) {
	if s.Costs == nil || s.Outcomes[0].IsCost {
		return nil, nil
	}
	m, err := s.FitCost(ctx, &f.Cost, w)
	if errors.Is(err, model.ErrTooFew) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	weight := s.config.CostWeight * min(1, float64(s.config.CostCooling)/float64(len(s.Observations)))
	logCostPerUnit := m.Warp.Invert(1) - m.Warp.Invert(0) // the warp is linear
	return func(scores []float64, gradients, x [][]float64) {
		if gradients == nil {
			m.PredictTo(scores, nil, x)
		} else {
			m.MeanGradientsTo(scores, gradients, x)
		}
		floats.Scale(-weight*logCostPerUnit, scores)
		for _, gradient := range gradients {
			floats.Scale(-weight*logCostPerUnit, gradient)
		}
	}, nil
}

// cheapnessAt gives that of some settings, which is the same for all if it is not known.
func (s step) cheapnessAt(ctx context.Context, us [][]float64) []float64 {
	scores := make([]float64, len(us))
	if cheapness, _ := s.cheapness(ctx, &fits{}, s.Window(-1)); cheapness != nil { // a design needs no model
		cheapness(scores, nil, s.Embed(us))
	}
	return scores
}
