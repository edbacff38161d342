package model

import (
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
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

func (p Problem) hasContext() bool {
	return slices.ContainsFunc(p.Region.Dims, func(d space.Dim) bool { return d.Context })
}
