package model

// A match is modelled by its measurement, which is smooth where the distance from the value has a crease, and
// which tells on which side a trial has missed.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xmath"
)

// Brackets reports whether there are values on both sides of one to match.
func (d Data) Brackets() bool {
	return d.Match != nil && slices.Min(d.Y) < *d.Match && *d.Match < slices.Max(d.Y)
}

// ObjectiveTask is what the search fits to an objective of some trials.
//
// While the results of a match lie on one side of it, they are turned so that lower is better, and the warps and the
// pessimism are those of any other objective. Once they lie on both, neither side is the bad one.
func (p Problem) ObjectiveTask(trials []int, objective int, pessimism float64) Task {
	d := p.Data(trials, objective)
	switch {
	case d.Match == nil || !d.Varies():
	case len(p.Outcomes[objective].Workloads) > 1: // the furthest of several values jumps from side to side
		for i, y := range d.Y {
			d.Y[i] = d.lossOf(y)
		}
		d.Match = nil
	case d.Brackets():
		pessimism = 0
	case slices.Max(d.Y) <= *d.Match:
		floats.Scale(-1, d.Y)
		d.Match = new(-*d.Match)
	}
	return Task{Data: d, Specs: p.specsFor(d), Pessimism: pessimism}
}

// lossOf turns a value into one for which lower is better.
func (d Data) lossOf(y float64) float64 { return history.Objective{Match: d.Match}.Loss(y) }

// Loss turns a value on the model's scale into one for which lower is better. For a match it is the measurement's
// distance, in the units that the scale has at the value to match.
func (m *Model) Loss(z float64) float64 {
	if m.Match == nil {
		return z
	}
	return m.Warp.stretch(*m.Match, m.lossOf(m.Warp.Invert(z)))
}

// expectedLoss is that of a normal belief on the model's scale. For a match it is the mean of a folded normal
// distribution, with the warp taken to be straight over the width of the belief.
func (m *Model) expectedLoss(mean, std float64) float64 {
	if m.Match == nil || !(std > 0) {
		return m.Loss(mean)
	}
	z := math.Abs(mean-m.Warp.Apply(*m.Match)) / std
	beyond := distuv.UnitNormal.Prob(z) - z*distuv.UnitNormal.CDF(-z) // the expected overshoot, in deviations
	return m.Loss(mean) + 2*std*beyond
}

// ExpectedLosses is expectedLoss at some inputs.
func (m *Model) ExpectedLosses(x [][]float64) []float64 {
	if m.Match == nil {
		return m.Means(x)
	}
	losses, stds := make([]float64, len(x)), make([]float64, len(x))
	m.PredictTo(losses, stds, x)
	for i, mean := range losses {
		losses[i] = m.expectedLoss(mean, stds[i])
	}
	return losses
}

// Band gives, on the model's scale, the value to match and the two that have some Loss.
func (m *Model) Band(loss float64) (low, middle, high float64) {
	distance := 2 * (loss / m.Warp.Slope(*m.Match) * m.Warp.unit)
	return m.Warp.Apply(*m.Match - distance), m.Warp.Apply(*m.Match), m.Warp.Apply(*m.Match + distance)
}

// Loss turns an estimate into that of a value for which lower is better.
func (p *Posterior) Loss(e Estimate) Estimate {
	m := p.model
	if m.Match == nil {
		return e
	}
	return Estimate{
		Value: m.lossOf(e.Value),
		Low:   m.lossOf(xmath.Clamp(*m.Match, e.Low, e.High)),
		High:  max(m.lossOf(e.Low), m.lossOf(e.High)),
	}
}

// scoreOfValue is where a value lies on the scale of a model of the normal scores of some others.
func scoreOfValue(m *Model, others []float64, value float64) float64 {
	return m.Warp.Apply(normalScores(append(slices.Clone(others), value))[len(others)])
}

// Loss turns a source's score into one for which lower is better, and gives the slope.
func (s *Source) Loss(score float64) (loss, slope float64) {
	const rounding = 0.3 // a source is about so far off the study's own scores, so its aim is no sharper
	if s.Aim == nil {
		return score, 1
	}
	loss = math.Hypot(score-*s.Aim, rounding)
	return loss, (score - *s.Aim) / loss
}
