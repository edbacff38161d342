package search

import (
	"context"
	"errors"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// A score is what a suggestion maximizes.
type score struct {
	// terms are surfaces over the models' inputs. Each is a logarithm, so their sum scores a point: the
	// improvement, times the probability of each constraint (Gardner et al., 2014), times a prior, and so on.
	terms []acquisition.Surface
	// leaders are the trials that the best points probably lie near, the likeliest first.
	leaders []int
	// shunned holds settings that the next should not be much like, whatever the terms say.
	shunned [][]float64
	// isRough tells that the terms are those of the committee.
	isRough bool
}

// mostLeaders is how many of the best trials the candidates are drawn about.
const mostLeaders = 5

func (s step) score(ctx context.Context, f *fits) (sc score, err error) {
	if len(f.Outcomes) != len(s.Outcomes) {
		f.Outcomes = make([]model.Selection, len(s.Outcomes))
	}
	w := s.WithoutOutliers(s.Window(f.Incumbent))
	if len(w.Done) == 0 {
		return sc, model.ErrTooFew
	}
	pending := s.newPending(w.Pending)
	sc.terms, err = s.feasibility(ctx, f, w, pending)
	if err != nil {
		return sc, err
	}

	rivals := s.rivalsAmong(w.Done, sc.terms)
	if len(rivals.eligible) == 0 && len(sc.terms) > 0 { // the first aim is to keep the constraints at all
		worstExcess := func(i int) float64 { return slices.Max(s.Observations[i].Outcomes[s.Objectives:]) }
		sc.leaders = model.Least(w.Done, mostLeaders, worstExcess)
	} else {
		improvement, err := rivals.improvement(ctx, f, w, rivals.eligible, pending)
		if err != nil {
			return sc, err
		}
		sc.terms = append(sc.terms, improvement.terms...)
		sc.leaders = rivals.trialsOf(improvement.leaders)
		sc.isRough = improvement.isRough
		f.Incumbent = sc.leaders[0]
	}
	if s.hasMatch() { // where its model is sure already, a pending trial does not lower the variance
		sc.shunned = s.batchSoFar()
	}

	further, err := s.furtherTerms(ctx, f, w, sc.isRough)
	sc.terms = append(sc.terms, further...)
	return sc, err
}

// furtherTerms are those besides the improvement and the constraints.
func (s step) furtherTerms(ctx context.Context, f *fits, w model.Window, isRough bool) ([]acquisition.Surface, error) {
	terms := []acquisition.Surface{s.centrePrior(isRough)}
	if len(s.Informants) > 0 {
		terms = append(terms, s.sourcePrior())
	}
	offPlateau, plateauErr := s.offPlateau(ctx, f, w)
	cheapness, costErr := s.cheapness(ctx, f, w)
	var success acquisition.Surface
	var failureErr error
	if len(w.Failed) > 0 && s.config.FailureModel {
		success, failureErr = s.success(ctx, &f.Failures, w)
	}
	terms = append(terms, offPlateau, cheapness, success)
	isAbsent := func(term acquisition.Surface) bool { return term == nil }
	return slices.DeleteFunc(terms, isAbsent), errors.Join(plateauErr, costErr, failureErr)
}

// pending are the trials under way.
type pending struct {
	x [][]float64
	// feasible tells of each whether it is expected to keep the constraints, and is in the given context.
	feasible []bool
}

func (s step) newPending(trials []int) pending {
	p := pending{x: s.InputsOf(trials)}
	for _, i := range trials {
		p.feasible = append(p.feasible, s.contextGap(i) == 0)
	}
	return p
}
