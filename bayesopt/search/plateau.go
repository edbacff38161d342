package search

import (
	"context"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// fewestTies with the best value show that it lies on a plateau.
const fewestTies = 3

// offPlateau is the weighted log probability that a trial does not just give the best value again. Sources lead onto
// such a plateau at once, and a low cost keeps the search there, where a model of smooth functions expects a small
// gain all over. So does a blend that is measured to few digits. It is nil if there is no plateau, or none of those.
func (s step) offPlateau(ctx context.Context, f *fits, w model.Window) (acquisition.Surface, error) {
	isLed := len(s.Informants) > 0 || s.weighsCost() || s.Region.HasTies()
	if !isLed || s.Objectives > 1 || s.hasConstraints() {
		return nil, nil
	}
	d := s.Data(w.Done, 0)
	if d.Noisy || !d.Varies() {
		return nil, nil
	}
	var sides model.Window
	loss := func(trial int) float64 { return s.Observations[trial].Outcomes[0] }
	best := loss(model.Least(d.Trials, 1, loss)[0])
	for _, trial := range d.Trials {
		if loss(trial) == best {
			sides.Failed = append(sides.Failed, trial)
		} else {
			sides.Done = append(sides.Done, trial)
		}
	}
	if len(sides.Failed) < fewestTies {
		return nil, nil
	}
	untied, err := s.success(ctx, &f.Ties, sides)
	if err != nil {
		return nil, err
	}
	return weighted(s.config.PlateauWeight, untied), nil
}
