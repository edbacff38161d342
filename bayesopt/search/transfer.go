package search

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
)

// fittedSources are the models of a definition's sources, which a process makes once.
type fittedSources struct {
	sources []*model.Source
	fits    model.SourceFits
}

// learnFromSources judges the study's sources by its results, and lets the most trusted inform the models.
func (s *step) learnFromSources(ctx context.Context, study *history.Snapshot, m *memo) error {
	fitted, err := history.Cached(study.Cache, func() (f fittedSources, err error) {
		f.sources, f.fits, err = model.FitSources(ctx, study, m.Sources)
		return f, err
	})
	if err != nil {
		return err
	}
	m.Sources = fitted.fits
	s.sources = s.Judge(fitted.sources, s.Window(m.Global.Incumbent).Done)
	s.Informants = model.MostTrusted(s.sources)
	return nil
}

// doubtOfSources is the share that is left of the beliefs which stand in for knowledge: that the middle of the space is
// good, and the unknown bad. It is 1 without sources, and 0 for one that explains the results.
func (s step) doubtOfSources() float64 {
	const convincing = 0.7 // an agreement that explains half of the variance
	trust := 0.0
	for _, in := range s.Informants {
		if in.Outcome < s.Objectives {
			trust = max(trust, math.Abs(in.Trust))
		}
	}
	return max(0, 1-trust/convincing)
}

const (
	// contrastTrial is the index of an initial trial that ignores the sources. Among their favourites alone,
	// it would not show that they mislead.
	contrastTrial = 2
	// diversity is the normal score that a distance of the whole space from the earlier trials is worth.
	// A campaign's best trials are much alike.
	diversity = 3
	// sourceCandidates of the sources' own settings are scored for a suggestion.
	sourceCandidates = 72
)

// bySources chooses an initial trial that the sources expect to be good, or returns nil. The first is their common
// favourite. For each further one, a source in turn has half of the say.
func (s step) bySources() []float64 {
	turn := len(s.Observations)
	advisers := s.advisersOn(turn % s.Objectives)
	if turn == contrastTrial || turn >= s.config.InitialTrials+s.pendingCount() || len(advisers) == 0 {
		return nil
	}
	candidates := slices.DeleteFunc(s.aboutSourceBests(advisers), s.tried)
	if len(candidates) == 0 {
		return nil
	}
	costs := make([]float64, len(candidates))
	for k, adviser := range advisers {
		say := 1 / float64(len(advisers))
		if turn > 0 {
			say /= 2
		}
		if turn > 0 && k == (turn-1)%len(advisers) {
			say += 0.5
		}
		for i, score := range adviser.Scores(candidates, nil) {
			loss, _ := adviser.Loss(score)
			costs[i] += say * loss
		}
	}
	for i, u := range candidates {
		costs[i] -= diversity * s.distanceFromTrials(u)
	}
	return candidates[floats.MinIdx(costs)]
}

func (s step) pendingCount() int { return len(s.All().Pending) }

// advisersOn lists the sources of an objective that have not been found to mislead.
func (s step) advisersOn(objective int) []model.Informant {
	return slices.DeleteFunc(slices.Clone(s.sources), func(in model.Informant) bool {
		return in.Outcome != objective || in.Trust <= 0
	})
}

// distanceFromTrials is the root mean square gap to the nearest trial, or 1 if there is none.
func (s step) distanceFromTrials(u []float64) float64 {
	nearest := 1.0
	for _, o := range s.Observations {
		nearest = min(nearest, s.Region.SquaredDistance(u, o.X)/float64(len(u)))
	}
	return math.Sqrt(nearest)
}

// aboutSourceBests gives the allowed settings nearest to those that did best in some sources, and some near the first.
func (s step) aboutSourceBests(sources []model.Informant) [][]float64 {
	var bests [][]float64
	for rank := range max(sourceCandidates/len(sources), 1) {
		for _, source := range sources {
			if rank >= min(len(source.Best), sourceCandidates/3) || source.Outcome >= s.Objectives {
				continue
			}
			if u := s.nearestAllowed(source.Best[rank]); u != nil {
				bests = append(bests, u)
			}
		}
	}
	if len(bests) == 0 {
		return nil
	}
	leaders := bests[:min(len(bests), max(len(sources), mostLeaders))]
	return append(bests, s.nearCandidates(leaders, s.config.FarCandidates)...)
}

// nearestAllowed returns nil if the rules forbid a point, and it cannot be repaired.
func (s step) nearestAllowed(point []float64) []float64 {
	u := slices.Clone(point)
	if s.Region.Snap(u, s.rng) {
		return u
	}
	if s.Region.Guides == nil {
		return nil
	}
	return s.walker().Repair(u)
}

// sourcePrior favours what the trusted sources expect to be good. Like the centre prior, it fades with the trials.
func (s step) sourcePrior() acquisition.Surface {
	const halvedAfter = 5 // trials
	strength := s.config.SourcePrior * halvedAfter / float64(len(s.Observations)+halvedAfter)
	own := len(s.Region.Embedding.Inputs())
	weights := make([]float64, len(s.Informants))
	for k, in := range s.Informants {
		// A source that has a measurement backwards tells nothing of where it matches.
		if in.Outcome < s.Objectives && (in.Aim == nil || in.Weight > 0) {
			weights[k] = -strength * in.Weight / float64(s.Objectives)
		}
	}
	return func(scores []float64, gradients, x [][]float64) {
		clear(scores)
		for _, gradient := range gradients {
			clear(gradient)
		}
		for k, in := range s.Informants {
			for i := range x {
				loss, slope := in.Loss(x[i][own+k])
				scores[i] += weights[k] * loss
				if gradients != nil {
					gradients[i][own+k] = weights[k] * slope
				}
			}
		}
	}
}
