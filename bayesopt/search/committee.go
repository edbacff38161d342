package search

import (
	"context"
	"math"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// A vote is a model's part in the committee: the weight of its log expected improvement, and the factor by which
// that widens its deviation.
type vote struct {
	weight   float64
	widening float64
}

// The weights were chosen on tables of measurements and on models that train, where a change of any one by half
// made little difference.
var (
	smoothVote = vote{weight: 0.5, widening: 1.5}
	roughVote  = vote{weight: 0.7, widening: 2}
	rankedVote = vote{weight: 0.3, widening: 1.5}
)

// committee scores a point by three models of one objective, if the objective seems rough. The selected model takes
// every wobble for structure; one that expects roughness, and one that sees only ranks, make other mistakes. A
// product of their expected improvements favours the points that none of them rules out. It returns no terms if the
// selected model is to choose alone.
func (s step) committee(
	ctx context.Context, f *fits, w model.Window, eligible []int, p pending, smooth fantasy,
) ([]acquisition.Surface, error) {
	_, isEI := s.acquisition.(acquisition.EI)
	best, found := bestMeasured(smooth.Data, eligible)
	// Under known noise the best measurement is luck, and the selected model already allows for that.
	// Ranks, and a warp that spreads out the lowest values, serve a match only while all results lie on one side.
	if !s.config.Committee || !isEI || smooth.Noisy || !found || smooth.Brackets() {
		return nil, nil
	}
	rough, err := f.Rough.Select(ctx, s.Problem, model.Rough(smooth.Data))
	if err != nil {
		return nil, err
	}
	if s.rng.Float64() >= s.chanceOfRoughness(rough.Evidence-smooth.Evidence) {
		return nil, nil
	}

	byRough, err := s.improvementOnTrial(rough, best, roughVote, eligible, w.Failed, p)
	if err != nil {
		return nil, err
	}
	ranked, err := f.Ranked.Select(ctx, s.Problem, s.Ranked(smooth.Data, w.Failed))
	if err != nil {
		return nil, err
	}
	byRanks, err := s.improvementOnTrial(ranked, best, rankedVote, eligible, nil, p)
	if err != nil {
		return nil, err
	}
	bySmooth := s.cast(smoothVote, smooth, slices.Min(smooth.known))
	return []acquisition.Surface{bySmooth, byRough, byRanks}, nil
}

// bestMeasured returns where in the data the lowest value of an eligible trial is.
func bestMeasured(d model.Data, eligible []int) (best int, found bool) {
	for k, trial := range d.Trials {
		if (!found || d.Y[k] < d.Y[best]) && slices.Contains(eligible, trial) {
			best, found = k, true
		}
	}
	return best, found
}

const (
	// coarseOdds, in nats, is how much sooner an objective is taken for rough if all its parameters are coarse than
	// if none is. Switches and small counts seldom act smoothly.
	coarseOdds = 6
	// evidenceTemperature softens the evidence, which is too sure as no specification is quite true.
	evidenceTemperature = 2
)

// chanceOfRoughness is the share of trials that the committee gets, given the rough model's lead in evidence.
func (s step) chanceOfRoughness(lead float64) float64 {
	inputs := s.Region.Embedding.Inputs()
	logOdds := lead - s.config.SmoothOdds
	for _, input := range inputs {
		if input.Coarse {
			logOdds += coarseOdds / float64(len(inputs))
		}
	}
	return 1 / (1 + math.Exp(-logOdds/evidenceTemperature))
}

// improvementOnTrial is a model's vote. The bar is a measured value, and not the mean there: an exact program's
// wobble is part of its result.
func (s step) improvementOnTrial(
	m *model.Model, best int, v vote, eligible, failed []int, p pending,
) (acquisition.Surface, error) {
	f, err := s.fantasize(m, failed, m.Trials[best:best+1], p)
	if err != nil {
		return nil, err
	}
	bar := min(m.Loss(m.Warp.Apply(m.Y[best])), s.bestMoved(m, eligible))
	for _, pendingMean := range f.known[1:] {
		bar = min(bar, pendingMean)
	}
	return s.cast(v, f, bar), nil
}

// mixtureWidening multiplies the widening of each vote in a mixture. On tables of measured blends, more was to be
// found far from the best trial than the models expected; on smooth made-up ones, it cost nothing.
const mixtureWidening = 1.6

// cast gives the vote of a model, against a bar.
func (s step) cast(v vote, f fantasy, bar float64) acquisition.Surface {
	if s.Region.HasTies() {
		v.widening *= mixtureWidening
	}
	return weighted(v.weight, acquisition.Over(f, f.expectedImprovement(v.widening, bar), bar))
}
