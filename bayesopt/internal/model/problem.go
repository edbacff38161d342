// Package model fits Gaussian processes to a study's trials, for the search and for the analysis.
//
//	window     which trials a model sees
//	data       one outcome of those trials, at their inputs
//	warp       the scale on which an outcome is modelled
//	spec       a model specification: a warp, a kernel, and the priors of its hyperparameters
//	kernel     its terms on a space's inputs; tie, their shared lengths; relevance, the descriptors that count
//	rough      two more specifications, for outcomes that are not smooth
//	source     the model of an earlier study; trust, how far it counts and how it enters a kernel
//	cost       the model of what a trial costs; censored, of values that are only lower bounds
//	selection  the choice among specifications, by their evidence
//	posterior  the model that is shown to people, with its Sobol indices
//	pool       repeats of a setting as one value; surest, the setting that is best under noise
//	drift      results that move with time; signal, whether the settings move them at all; intime, their models
package model

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// A Problem is a region of the unit cube, and the trials in it. It serves one goroutine.
type Problem struct {
	Region       space.Region
	Observations []*history.Observation
	// Outcomes describes the objectives, and after them the constraints.
	Outcomes   []history.OutcomeSpec
	Objectives int
	// Costs has what each trial cost, or 0. It is nil if the study has no cost.
	Costs []float64

	// Informants each add an input, after those of the region's embedding.
	Informants []Informant

	Config *Config
	Kernel kernels.Kernel // nil for the default
}

// NewProblem takes a study as a whole.
func NewProblem(s *history.Snapshot, config *Config, kernel kernels.Kernel) Problem {
	p := Problem{
		Region:       s.Encoding.Region(),
		Observations: s.Observations,
		Outcomes:     s.Outcomes,
		Objectives:   len(s.Definition.Objectives),
		Config:       config,
		Kernel:       kernel,
	}
	if s.Definition.Cost != "" {
		for _, t := range s.Trials {
			p.Costs = append(p.Costs, s.Definition.CostOf(t))
		}
	}
	return p
}

// Settings gives the coordinates of some trials.
func (p Problem) Settings(trials []int) [][]float64 {
	us := make([][]float64, len(trials))
	for k, i := range trials {
		us[k] = p.Observations[i].X
	}
	return us
}

// Embed gives the models' inputs at some settings.
func (p Problem) Embed(us [][]float64) [][]float64 {
	return p.embed(us, func(k int) []float64 { return p.Informants[k].Scores(us, nil) })
}

// InputsOf gives the models' inputs at some trials.
func (p Problem) InputsOf(trials []int) [][]float64 {
	us := p.Settings(trials)
	return p.embed(us, func(k int) []float64 { return p.Informants[k].scoresAtTrials(us) })
}

// EmbedWithPullback is Embed, and also gives the way from gradients by the inputs to those by the coordinates.
func (p Problem) EmbedWithPullback(us [][]float64) (x [][]float64, pullback func(byCoordinate, byInput [][]float64)) {
	slopes := make([][][]float64, len(p.Informants))
	x = p.embed(us, func(k int) []float64 {
		slopes[k] = xslices.Matrix(len(us), len(p.Region.Dims))
		return p.Informants[k].Scores(us, slopes[k])
	})
	own := len(p.Region.Embedding.Inputs())
	return x, func(byCoordinate, byInput [][]float64) {
		for i, u := range us {
			p.Region.Embedding.Pullback(byCoordinate[i], byInput[i][:own], u)
			for k := range p.Informants {
				floats.AddScaled(byCoordinate[i], byInput[i][own+k], slopes[k][i])
			}
		}
	}
}

func (p Problem) embed(us [][]float64, scoresOf func(informant int) []float64) [][]float64 {
	own := len(p.Region.Embedding.Inputs())
	x := xslices.Matrix(len(us), own+len(p.Informants))
	for i, u := range us {
		p.Region.Embedding.Embed(x[i][:own], u)
	}
	for k := range p.Informants {
		for i, score := range scoresOf(k) {
			x[i][own+k] = score
		}
	}
	return x
}

// mostLatest is enough settings to show the shape of a thin region.
const mostLatest = 64

// LatestSettings returns those of the latest trials in the space, for a walk to start from.
func (p Problem) LatestSettings() (us [][]float64) {
	for _, o := range slices.Backward(p.Observations) {
		if !o.Excluded && !o.Outside {
			us = append(us, o.X)
		}
		if len(us) == mostLatest {
			break
		}
	}
	return us
}
