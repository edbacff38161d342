package model

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/internal/xmath"
)

const (
	// imputations are made in turn, as each bound's neighbours may be bounds too.
	imputations = 2
	// headroom is how far above all the values an imputed one may lie, as a share of their range. Where there are
	// only bounds, the guesses would else push each other up without end.
	headroom = 0.3
)

// imputed replaces each lower bound in a task's data by what the other trials expect there, given that it is at least
// the bound (Schmee and Hahn, 1979). It uses the hyperparameters as they are.
func (p Problem) imputed(ctx context.Context, task Task, spec Spec, logs []float64) (Data, error) {
	if !slices.Contains(task.AtLeast, true) {
		return task.Data, nil
	}
	bounds := task.Y
	task.Y = slices.Clone(bounds)
	highest := slices.Max(bounds)
	ceiling := highest + headroom*(highest-slices.Min(bounds))
	for range imputations {
		m, err := p.fit(ctx, task, spec, &logs, 0)
		if err != nil {
			return Data{}, err
		}
		means, stds := m.LeaveOneOut()
		for i, isBound := range task.AtLeast {
			if isBound {
				expected := m.Warp.Invert(meanAbove(m.Warp.Apply(bounds[i]), means[i], stds[i]))
				task.Y[i] = xmath.Clamp(expected, bounds[i], ceiling)
			}
		}
	}
	task.AtLeast = make([]bool, len(bounds))
	return task.Data, nil
}

// meanAbove is the mean of a normal distribution that is truncated below a bound.
func meanAbove(bound, mean, std float64) float64 {
	const farTail = 6 // deviations, past which the tail's mass is lost in rounding
	z := (bound - mean) / std
	if !(z < farTail) {
		return bound
	}
	return mean + std*distuv.UnitNormal.Prob(z)/(math.Erfc(z/math.Sqrt2)/2)
}
