package service

import (
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
)

// definitionAsWritten has the objectives in the order of the configuration file, by which users know them.
// The study itself has the minimized ones first.
func (s *Study) definitionAsWritten() bayesopt.Definition {
	return asWritten(s.view.Definition, s.campaign)
}

func asWritten(d bayesopt.Definition, campaign *config.Campaign) bayesopt.Definition {
	first := slices.IndexFunc(d.Objectives, func(o bayesopt.Objective) bool { return o.Maximize })
	if first > 0 && campaign.WritesBefore("maximize", "minimize") {
		d.Objectives = slices.Concat(d.Objectives[first:], d.Objectives[:first])
	}
	return d
}
