package service

import (
	"context"
	"errors"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/cmd/tune/internal/report"
)

// Best is what a study recommends.
type Best struct {
	// Trials holds the recommended trial or, with several objectives, the Pareto front.
	Trials []Trial
	// Recommendation tells more of a single trial. It is nil with several objectives.
	Recommendation *bayesopt.Recommendation
	// Feasible is false if no trial keeps the constraints. The Trials are then the nearest.
	Feasible bool
	// Faults tell which trials fresh runs have kept off a front. A Recommendation has that in its verdict.
	Faults analysis.Faults
}

// Best returns the recommendation. With bayesopt.ErrInfeasible it returns the nearest, and with other errors nil.
func (s *Study) Best(ctx context.Context) (*Best, error) {
	if len(s.view.Objectives) > 1 {
		return s.front(ctx)
	}
	best, err := s.ledger.Best(ctx)
	if err != nil && !errors.Is(err, bayesopt.ErrInfeasible) {
		return nil, err
	}
	feasible := err == nil
	form := s.recommendedForm(best, feasible)
	if found := s.simplestFound(); found != nil && !s.faults().Has(found.Trial) {
		form.Simplest = found
	}
	return &Best{Trials: []Trial{form}, Recommendation: &best, Feasible: feasible}, err
}

func (s *Study) front(ctx context.Context) (*Best, error) {
	front, err := s.ledger.Front()
	if err != nil && !errors.Is(err, bayesopt.ErrInfeasible) {
		return nil, err
	}
	best := &Best{Feasible: err == nil, Faults: s.faults()}
	outside := s.view.ExcludesAll(front)
	for _, trial := range front {
		recommended := bayesopt.Recommendation{Trial: trial, Outside: outside}
		best.Trials = append(best.Trials, s.recommendedForm(recommended, best.Feasible))
	}
	if !best.Feasible {
		nearest, _ := s.ledger.Best(ctx) // it has the same trial and the same error
		best.Trials[0].Verdict = nearest.Verdict
	}
	return best, err
}

func (s *Study) faults() analysis.Faults { return analysis.FaultsOf(s.ledger.Snapshot()) }

// Status sums up the study.
func (s *Study) Status(ctx context.Context) (Status, error) {
	analysis, err := s.ledger.Analyze(ctx)
	if err != nil {
		return Status{}, err
	}
	return s.statusOf(analysis), nil
}

func (s *Study) statusOf(analysis bayesopt.Analysis) Status {
	trials := s.ledger.Trials()
	tally := report.TallyOf(trials)
	tally.Spent = s.view.Spent(trials)
	status := Status{
		Name:        s.view.Name,
		Objectives:  s.view.Objectives,
		Trials:      tally.Total,
		Counts:      tally.ByState,
		Importances: analysis.Importances,
		Sources:     analysis.Sources,
		Drift:       analysis.Drift,
		Advice:      analysis.Advice,
		Tally:       tally,
		Analysis:    analysis,
	}
	if s.view.Cost != "" {
		status.Cost = s.view.Cost
		status.Spent = &tally.Spent
	}
	if analysis.Best != nil {
		status.Best = new(s.recommendedForm(*analysis.Best, analysis.Feasible))
	}
	return status
}
