package service

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/report"
)

// pageData returns what the page shows of the study, but for the details of its trials.
func (s *Study) pageData(ctx context.Context, trials []bayesopt.Trial) (page.Study, error) {
	analysis, ofMetrics, err := bayesopt.AnalyzeMetrics(ctx, s.ledger)
	if err != nil {
		return page.Study{}, err
	}
	answer, err := s.answer(ctx, trials)
	if err != nil {
		return page.Study{}, err
	}
	answer.Confirmations = page.ConfirmationsIn(s.ledger.Snapshot())
	return page.NewStudy(page.Findings{
		Study:          s.view,
		Trials:         trials,
		Tally:          s.statusOf(analysis).Tally,
		Analysis:       analysis,
		MetricAnalyses: ofMetrics,
		Faults:         s.faults(),
		Answer:         answer,
		Target:         s.target(),
	}), nil
}

// target is the configuration's, as a study does not store one.
func (s *Study) target() *float64 {
	if edited := s.service.editedCampaign(s.view.Name); edited != nil {
		isSameGoal := slices.EqualFunc(edited.Options.Objectives, s.view.Objectives, bayesopt.Objective.SameGoal)
		if isSameGoal {
			return edited.Options.Target
		}
	}
	return nil
}

// answer is what tune best says.
func (s *Study) answer(ctx context.Context, trials []bayesopt.Trial) (page.Answer, error) {
	if s.HasContext() {
		return s.answerInContexts(ctx, trials)
	}
	best, err := s.Best(ctx)
	switch {
	case errors.Is(err, bayesopt.ErrNoResult):
		return page.NewAnswer(report.Answer{Heading: "No trial has succeeded yet."}, nil, false), nil
	case best == nil:
		return page.Answer{}, err
	case best.Recommendation == nil:
		front := StoredTrials(best.Trials)
		return page.NewAnswer(s.view.FrontAnswer(front, best.Feasible, best.Faults), front, best.Feasible), nil
	}
	answer := page.BestAnswer(s.view, *best.Recommendation, best.Feasible)
	if found := best.Trials[0].Simplest; found != nil {
		whole, _ := s.view.Program.CommandLine(s.view.Params, trials[found.Trial-1])
		answer.Simplest = page.NewSimplest(s.view, found.Simplification, cmp.Or(found.ShortCommand, whole))
	}
	return answer, nil
}
