package search

// This file finds the settings that the models expect to be best, with no thought of what a trial would teach.

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/errs"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

const (
	// optimumEffort multiplies the candidates and the steps of a suggestion. An optimum is sought only once.
	optimumEffort = 5
	// tradeOffs is how many random weightings of several objectives are solved, besides each objective alone.
	tradeOffs = 12
)

// barrierWeights weigh the log probability of keeping the constraints against the objective, in its deviations. Each
// is tried in turn, until the setting is likelier to keep them than not.
var barrierWeights = []float64{0.3, 3, 100, 1e5}

// errNoVariety is model.ErrTooFew, also for many results that are all the same.
var errNoVariety = errs.Mark(
	errors.New("there are too few results to model: at least two different ones are needed"), model.ErrTooFew)

// Optima gives the allowed setting with the best posterior mean or, with several objectives, one for each of several
// weightings. They keep clear of where constraints are expected to break, or trials to fail, if any setting does.
// The kernel is nil for the default.
func Optima(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) ([]space.Point, error) {
	config := DefaultConfig()
	config.FarCandidates *= optimumEffort
	config.NearCandidates *= optimumEffort
	config.ClimbSteps *= optimumEffort
	config.Sweeps *= optimumEffort
	s, err := GP{Kernel: kernel, Config: &config}.newStep(ctx, Request{
		Snapshot: study,
		Random:   rand.New(rand.NewPCG(study.Definition.Seed, 0)),
		Tried:    func(space.Point) bool { return false },
	})
	if err != nil {
		return nil, err
	}
	e, err := s.expectations(ctx, study)
	if err != nil {
		return nil, err
	}
	e.allowed, err = s.finder().Untried(ctx, 1, 1)
	if err != nil {
		return nil, err
	}
	var points []space.Point
	var found [][]float64
	for _, weights := range s.weightings(len(e.merits)) {
		u := e.optimum(weights)
		if !slices.ContainsFunc(found, func(other []float64) bool { return s.Region.Near(u, other) }) {
			found = append(found, u)
			points = append(points, study.Encoding.Decode(u))
		}
	}
	return points, cmp.Or(s.Region.Err(), ctx.Err())
}

// expectations are what the models expect of a setting.
type expectations struct {
	step
	// merits are the objectives that vary, such that higher is better.
	merits []acquisition.Surface
	// barriers are the log probabilities of keeping each constraint, and of not failing.
	barriers []acquisition.Surface
	allowed  [][]float64 // at least one setting
}

func (s step) expectations(ctx context.Context, study *history.Snapshot) (expectations, error) {
	e := expectations{step: s}
	for outcome := range s.Outcomes {
		posterior, err := model.FitPosterior(ctx, study, s.Kernel, outcome)
		if errors.Is(err, model.ErrTooFew) {
			continue
		}
		if err != nil {
			return e, err
		}
		if m := posterior.Model(); outcome < s.Objectives {
			e.merits = append(e.merits, acquisition.Over(m, meritOf(m), 0))
		} else {
			e.barriers = append(e.barriers, probabilityBelow(m, 0))
		}
	}
	if len(e.merits) == 0 {
		return e, errNoVariety
	}
	if w := s.Window(-1); len(w.Failed) > 0 {
		success, err := s.success(ctx, &model.Selection{}, w)
		e.barriers = append(e.barriers, success)
		return e, err
	}
	return e, nil
}

// weightings gives each objective alone, and then random mixtures of several.
func (s step) weightings(objectives int) [][]float64 {
	if objectives == 1 {
		return [][]float64{{1}}
	}
	const tieBreak = 1e-3 // the weight of the others
	all := xslices.Matrix(objectives+tradeOffs, objectives)
	for i, weights := range all {
		for j := range weights {
			switch {
			case i >= objectives:
				weights[j] = s.rng.ExpFloat64()
			case i == j:
				weights[j] = 1
			default:
				weights[j] = tieBreak
			}
		}
		floats.Scale(1/floats.Sum(weights), weights)
	}
	return all
}

// optimum maximizes a weighted sum of the merits, within the barriers.
func (e expectations) optimum(weights []float64) (u []float64) {
	var merits []acquisition.Surface
	for j, merit := range e.merits {
		merits = append(merits, weighted(weights[j], merit))
	}
	for _, weight := range barrierWeights {
		terms := append(slices.Clip(merits), weighted(weight, e.sum(e.barriers)))
		u = e.maximize(score{terms: terms, leaders: e.leadersBy(terms)})
		if u == nil { // the rules allow so few that no candidate was among them
			return e.allowed[0]
		}
		x := e.Embed([][]float64{u})
		isLikelyBroken := func(barrier acquisition.Surface) bool { return !isLikely(barrier, x)[0] }
		if !slices.ContainsFunc(e.barriers, isLikelyBroken) {
			break
		}
	}
	return u
}

// leadersBy gives the trials whose settings score highest, once they have the values that are held.
func (e expectations) leadersBy(terms []acquisition.Surface) []int {
	done := e.Window(e.incumbentInContext(-1)).Done
	us := make([][]float64, len(done))
	for k, i := range done {
		us[k] = slices.Clone(e.Observations[i].X)
		e.Region.Snap(us[k], e.rng) // one that the rules forbid may still lie near the best
	}
	scores := make([]float64, len(us))
	e.sum(terms)(scores, nil, e.Embed(us))
	highest := model.Least(xslices.Indexes(len(done)), mostLeaders, func(k int) float64 { return -scores[k] })
	return xslices.Pick(done, highest)
}

// lowMean scores a point by its mean alone.
type lowMean struct{}

func (lowMean) Score(mean, _, _ float64) float64 { return -mean }

func (lowMean) Slopes(mean, _, _ float64) (score, byMean, byStd float64) { return -mean, -1, 0 }
