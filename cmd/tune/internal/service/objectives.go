package service

import (
	"slices"

	"github.com/tune/tune/bayesopt"
)

// definitionAsWritten has the objectives in the order of the configuration file, by which users know them.
// The study itself has the minimized ones first.
func (s *Study) definitionAsWritten() bayesopt.Definition {
	d := s.view.Definition
	first := slices.IndexFunc(d.Objectives, func(o bayesopt.Objective) bool { return o.Maximize })
	if first > 0 && s.campaign.WritesBefore("maximize", "minimize") {
		d.Objectives = slices.Concat(d.Objectives[first:], d.Objectives[:first])
	}
	return d
}
