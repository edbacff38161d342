package search

import (
	"context"
	"errors"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// weighsCost reports whether the study has a cost that is not its objective. If it is, the improvement favours the
// cheap already.
func (s step) weighsCost() bool { return s.Costs != nil && !s.Outcomes[0].IsCost }

// forCost gives the constants of a search that weighs cost. Cheap trials lie at the edges, which the usual caution
// shuns, and each trial that is chosen blindly may be dear.
func (c Config) forCost() Config {
	const mostPessimism, mostInitialTrials = 0.3, 3
	c.CentrePrior = 0
	c.Pessimism = min(c.Pessimism, mostPessimism)
	c.InitialTrials = min(c.InitialTrials, mostInitialTrials)
	return c
}

// cheapness is minus the logarithm of the expected cost, times its weight. It is nil if that does not count,
// or nothing is known of it.
func (s step) cheapness(ctx context.Context, f *fits, w model.Window) (acquisition.Surface, error) {
	if !s.weighsCost() {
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
	mean := func(scores []float64, gradients, x [][]float64) {
		if gradients == nil {
			m.PredictTo(scores, nil, x)
		} else {
			m.MeanGradientsTo(scores, gradients, x)
		}
	}
	return weighted(-weight*logCostPerUnit, mean), nil
}

// cheapnessAt gives that of some settings, which is the same for all if it is not known.
func (s step) cheapnessAt(ctx context.Context, us [][]float64) []float64 {
	scores := make([]float64, len(us))
	if cheapness, _ := s.cheapness(ctx, &fits{}, s.Window(-1)); cheapness != nil { // a design needs no model
		cheapness(scores, nil, s.Embed(us))
	}
	return scores
}
