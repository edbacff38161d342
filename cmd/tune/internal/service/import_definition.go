package service

import (
	"cmp"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/report"
)

// definitionAsWritten has the objectives in the order of the configuration file, by which users know them.
// The study itself has the minimized ones first, and the matched ones last.
func (s *Study) definitionAsWritten() bayesopt.Definition {
	return asWritten(s.view.Definition, s.campaign)
}

func asWritten(d bayesopt.Definition, campaign *config.Campaign) bayesopt.Definition {
	d.Objectives = slices.Clone(d.Objectives)
	lineOf := func(o bayesopt.Objective) int { return campaign.LineOf(report.Direction(o)) }
	isUnwritten := func(o bayesopt.Objective) bool { return lineOf(o) == 0 }
	if slices.ContainsFunc(d.Objectives, isUnwritten) {
		return d
	}
	slices.SortStableFunc(d.Objectives, func(a, b bayesopt.Objective) int { return cmp.Compare(lineOf(a), lineOf(b)) })
	return d
}

// asTold is a definition whose metrics are those that a person gives: with workloads, each one on each of them.
func asTold(d bayesopt.Definition) bayesopt.Definition {
	if len(d.Workloads) == 0 {
		return d
	}
	told := bayesopt.Definition{Params: d.Params, Rules: d.Rules, Metadata: d.Metadata}
	for _, name := range d.PerWorkload(d.Required()...) {
		told.Objectives = append(told.Objectives, bayesopt.Objective{Name: name})
	}
	return told
}
