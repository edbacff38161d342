package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/internal/xslices"
	"github.com/tune/tune/kernels"
)

// Best recommends a complete, feasible trial by the first objective: the best measured or, where noise is known, one
// that fresh runs have confirmed, or else the one that the model is surest is good. If the defaults are as good, it
// is they. Trials outside today's space come into question only if none is inside.
func Best(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Recommendation, error) {
	return recommend(ctx, newAnalyzer(ctx, study, kernel, firstObjective))
}

func recommend(ctx context.Context, objective *analyzer) (Recommendation, error) {
	c := newRecommender(objective.study, objective.noise)
	indexes, err := c.evidence.candidates()
	if len(indexes) == 0 {
		return Recommendation{}, err
	}
	if err != nil {
		return c.describeNearest(indexes[0]), err
	}
	if c.noise.Kind == Noisy {
		c.model, _ = objective.fitted() // a model that fails must not cost the user the result
	}
	c.admit(indexes)
	return c.decide(), ctx.Err()
}

// none stands for the index of no trial.
const none = -1

// A recommender chooses between the feasible trials.
type recommender struct {
	study    *history.Snapshot
	noise    Noise
	evidence evidence
	model    *posterior // nil unless the objective is noisy

	eligible []int // the indexes of those that may be recommended
	defaults int   // the first of them at the defaults, or none
}

func newRecommender(study *history.Snapshot, noise Noise) *recommender {
	return &recommender{study: study, noise: noise, evidence: gatherEvidence(study)}
}

// admit takes the candidates or, with several objectives, their front.
func (c *recommender) admit(candidates []int) {
	c.eligible = candidates
	c.defaults = none
	if k := slices.IndexFunc(c.eligible, c.isAtDefaults); k >= 0 {
		c.defaults = c.eligible[k]
	}
	if len(c.study.Definition.Objectives) > 1 {
		c.eligible = undominated(c.study, c.eligible)
		if !slices.Contains(c.eligible, c.defaults) {
			c.defaults = none
		}
	}
}

func (c *recommender) isAtDefaults(i int) bool {
	return c.study.Trials[i].IsAt(c.study.Encoding.Baseline())
}

// measured is a trial's objective, such that lower is better.
func (c *recommender) measured(i int) float64 {
	return c.study.Observations[i].Outcomes[firstObjective]
}

// modelled is the model's estimate at a trial. Its Loss compares with what measured gives.
func (c *recommender) modelled(i int) model.Estimate {
	return c.model.Estimates([][]float64{c.study.Observations[i].X})[0]
}

// An incumbent is the best trial but for the defaults, before any fresh runs are heeded.
type incumbent struct {
	index    int
	estimate model.Estimate // if there is a model
}

func (c *recommender) decide() Recommendation {
	others := xslices.Filter(c.eligible, func(i int) bool { return !c.isAtDefaults(i) })
	if len(others) == 0 {
		return c.conclude(c.defaults, incumbent{index: none})
	}
	f := c.incumbent(others)
	chosen := f.index
	if c.defaults != none && c.areDefaultsAsGood(f) {
		chosen = c.defaults
	}
	if confirmed := c.evidence.bestConfirmed(others); confirmed != none && !c.isClearlyBetter(f, confirmed) {
		chosen = confirmed
	}
	return c.conclude(chosen, f)
}

func (c *recommender) incumbent(among []int) incumbent {
	if c.model == nil {
		return incumbent{index: bestMeasured(c.study, among)}
	}
	reach := c.measured(bestMeasured(c.study, among)) + c.noise.largestChanceLead()
	index, estimate := c.model.Surest(xslices.Filter(among, func(i int) bool { return c.measured(i) <= reach }))
	return incumbent{index: index, estimate: estimate}
}

// largestChanceLead is the largest lead that the measured noise could give one trial over another. It keeps a model
// that takes a sharp peak for noise from passing over that peak.
func (n Noise) largestChanceLead() float64 {
	if n.Deviation == 0 || n.Repeats == 0 {
		return math.Inf(1)
	}
	const (
		confidence = 0.999 // in each of the two measurements
		margin     = 4     // both may be off, and the noise there may be twice the average
	)
	deviate := distuv.StudentsT{Sigma: 1, Nu: float64(n.Repeats)}.Quantile(confidence)
	return margin * deviate * n.Deviation
}

func (c *recommender) areDefaultsAsGood(f incumbent) bool {
	if c.measured(c.defaults) <= c.measured(f.index) || c.refuter(f.index) != none {
		return true
	}
	if c.model == nil {
		return false
	}
	own, ofDefaults := c.model.Loss(f.estimate), c.model.Loss(c.modelled(c.defaults))
	doubt := (own.High - own.Value) / model.Tail // one standard deviation
	return c.measured(c.defaults) <= own.Value || ofDefaults.Value <= own.Value+doubt
}

// refuter is the trial whose fresh runs speak against another's gain, or none. Under noise, an incumbent that has
// shown no gain stands for all those that it was chosen from.
func (c *recommender) refuter(i int) int {
	if record := c.evidence.latest(i); record != nil {
		if record.isRefutation() {
			return record.index
		}
		return none
	}
	for _, record := range slices.Backward(c.evidence.records) {
		if c.noise.Kind != Exact && record.isRefutation() && c.study.Trials[i].Number <= record.ChosenFrom {
			return record.index
		}
	}
	return none
}

// isClearlyBetter compares the incumbent with a trial that has been confirmed.
func (c *recommender) isClearlyBetter(f incumbent, confirmed int) bool {
	if c.noise.Kind == Exact {
		return c.measured(f.index) < c.measured(confirmed) && c.refuter(f.index) == none
	}
	if c.model == nil || c.evidence.latest(f.index) != nil || c.refuter(f.index) != none {
		return false
	}
	return c.model.Loss(f.estimate).High < c.model.Loss(c.modelled(confirmed)).Low
}

// conclude describes the chosen trial, and what has been shown of it.
func (c *recommender) conclude(chosen int, f incumbent) Recommendation {
	r := c.describe(chosen)
	if c.model != nil {
		estimate := f.estimate
		if chosen != f.index {
			estimate = c.modelled(chosen)
		}
		r.Estimate = new(c.model.asMetric(estimate))
	}
	luckiest := bestMeasured(c.study, c.eligible)
	if c.noise.Kind == Noisy && c.measured(luckiest) < c.measured(chosen) {
		r.Luckier = new(c.study.Trials[luckiest].Clone())
	}
	if chosen == c.defaults && f.index != none && c.noise.Kind != Exact {
		challenger := c.refuter(f.index)
		if !slices.Contains(c.eligible, challenger) {
			challenger = f.index
		}
		r.Challenger = new(c.study.Trials[challenger].Clone())
	}
	r.Verdict = c.verdict(r)
	return r
}
