package service

import (
	"cmp"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
)

// definitionAsWritten has the objectives in the order of the configuration file, by which users know them.
// The study itself has the minimized ones first, and the matched ones last.
func (s *Study) definitionAsWritten() bayesopt.Definition {
	return asWritten(s.view.Definition, s.campaign)
}

func asWritten(d bayesopt.Definition, campaign *config.Campaign) bayesopt.Definition {
	d.Objectives = slices.Clone(d.Objectives)
	isUnwritten := func(o bayesopt.Objective) bool { return campaign.LineOf(keyOf(o)) == 0 }
	if slices.ContainsFunc(d.Objectives, isUnwritten) {
		return d
	}
	slices.SortStableFunc(d.Objectives, func(a, b bayesopt.Objective) int {
		return cmp.Compare(campaign.LineOf(keyOf(a)), campaign.LineOf(keyOf(b)))
	})
	return d
}

// keyOf is the key of the configuration that declares an objective.
func keyOf(o bayesopt.Objective) string {
	switch {
	case o.Match != nil:
		return "match"
	case o.Maximize:
		return "maximize"
	default:
		return "minimize"
	}
}
