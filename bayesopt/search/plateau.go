package search

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// fewestTies with the best value show that it lies on a plateau.
const fewestTies = 3

// offPlateau is the weighted log probability that a trial does not just give the best value again. Sources lead onto
// such a plateau at once, and a model of smooth functions then expects a small gain all over it. It is nil if there
// is no plateau, or no source.
func (s step) offPlateau(ctx context.Context, f *fits, w model.Window) (acquisition.Surface, error) {
	d := s.Data(w.Done, 0)
	if len(s.Informants) == 0 || s.Objectives > 1 || s.hasConstraints() || d.Noisy || !d.Varies() {
		return nil, nil
	}
	var sides model.Window
	best := slices.Min(d.Y)
	for k, trial := range d.Trials {
		if d.Y[k] == best {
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
	return func(scores []float64, gradients, x [][]float64) {
		untied(scores, gradients, x)
		floats.Scale(s.config.PlateauWeight, scores)
		for _, gradient := range gradients {
			floats.Scale(s.config.PlateauWeight, gradient)
		}
	}, nil
}
