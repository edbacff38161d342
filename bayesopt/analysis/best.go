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

// A Recommendation is the trial whose setting is best to use.
type Recommendation struct {
	history.Trial
	// Verdict says what has been shown of it.
	Verdict Verdict
	// Noise is what is known of the objective's noise.
	Noise Noise
	// Estimate is the model's, which is a better guide than a lucky measurement. It is nil unless noise is known.
	Estimate *Estimate
	// Luckier is the trial that measured best, if that is put down to noise.
	Luckier *history.Trial
	// Challenger is the most promising other trial, if this one has the defaults and the objective may be noisy.
	Challenger *history.Trial
	// Baseline is the first complete trial at the defaults, if there is one.
	Baseline *history.Trial
	// Confirmed is the latest of the trial's Confirmations that is of today's defaults and program, if there is one.
	Confirmed *history.Confirmation
	// Workloads has its value and its gain on each workload, if there are any.
	Workloads []WorkloadResult
	// Outside tells that today's ranges and rules exclude this trial, and every other that could be recommended.
	Outside bool
}

// Contender is the trial that a confirmation should set against the defaults.
func (r Recommendation) Contender() history.Trial {
	if r.Challenger != nil {
		return *r.Challenger
	}
	return r.Trial
}

// Best recommends a complete, feasible trial by the first objective: the best measured or, where noise is known, one
// that fresh runs have confirmed, or else the one that the model is surest is good. If the defaults are as good, it
// is they. Trials outside today's space come into question only if none is inside.
func Best(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Recommendation, error) {
	return recommend(ctx, newSubject(ctx, study, kernel, firstObjective))
}

func recommend(ctx context.Context, objective *subject) (Recommendation, error) {
	study := objective.study
	indexes, err := candidates(study)
	if len(indexes) == 0 {
		return Recommendation{}, err
	}
	c := newContest(study, objective.noise)
	if err != nil {
		return c.describe(indexes[0]), err
	}
	if c.noise.Kind == Noisy {
		c.model, _ = objective.fitted() // a model that fails must not cost the user the result
	}
	c.admit(indexes)
	return c.decide(), ctx.Err()
}

// none stands for the index of no trial.
const none = -1

// A contest chooses between the feasible trials.
type contest struct {
	study    *history.Snapshot
	noise    Noise
	evidence evidence
	model    *posterior // nil unless the objective is noisy

	entrants []int // the indexes of those that may be recommended
	defaults int   // the first of them at the defaults, or none
}

func newContest(study *history.Snapshot, noise Noise) *contest {
	return &contest{study: study, noise: noise, evidence: gatherEvidence(study)}
}

// admit leaves out the settings that fresh runs have found unfit, unless that would leave none.
func (c *contest) admit(feasible []int) {
	c.entrants = xslices.Filter(feasible, func(i int) bool { return !c.evidence.isUnfit(i) })
	if len(c.entrants) == 0 {
		c.entrants = feasible
	}
	c.defaults = none
	if k := slices.IndexFunc(c.entrants, c.isAtDefaults); k >= 0 {
		c.defaults = c.entrants[k]
	}
	if len(c.study.Definition.Objectives) > 1 {
		c.entrants = undominated(c.study, c.entrants)
		if !slices.Contains(c.entrants, c.defaults) {
			c.defaults = none
		}
	}
}

func (c *contest) isAtDefaults(i int) bool {
	return c.study.Trials[i].IsAt(c.study.Encoding.Baseline())
}

// measured is a trial's objective, such that lower is better.
func (c *contest) measured(i int) float64 { return c.study.Observations[i].Outcomes[firstObjective] }

// modelled is the model's estimate at a trial. Its Loss compares with what measured gives.
func (c *contest) modelled(i int) model.Estimate {
	return c.model.Estimates([][]float64{c.study.Observations[i].X})[0]
}

// A favourite is the best trial but for the defaults, before any fresh runs are heeded.
type favourite struct {
	index    int
	estimate model.Estimate // if there is a model
}

func (c *contest) decide() Recommendation {
	others := xslices.Filter(c.entrants, func(i int) bool { return !c.isAtDefaults(i) })
	if len(others) == 0 {
		return c.conclude(c.defaults, favourite{index: none})
	}
	f := c.favourite(others)
	winner := f.index
	if c.defaults != none && c.areDefaultsAsGood(f) {
		winner = c.defaults
	}
	if confirmed := c.evidence.bestConfirmed(others); confirmed != none && !c.outclasses(f, confirmed) {
		winner = confirmed
	}
	return c.conclude(winner, f)
}

func (c *contest) favourite(among []int) favourite {
	if c.model == nil {
		return favourite{index: bestMeasured(c.study, among)}
	}
	reach := c.measured(bestMeasured(c.study, among)) + c.noise.widestLuck()
	index, estimate := c.model.Surest(xslices.Filter(among, func(i int) bool { return c.measured(i) <= reach }))
	return favourite{index: index, estimate: estimate}
}

// widestLuck is the largest lead that the measured noise could give one trial over another. It keeps a model that
// takes a sharp peak for noise from passing over that peak.
func (n Noise) widestLuck() float64 {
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

func (c *contest) areDefaultsAsGood(f favourite) bool {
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

// refuter is the trial whose fresh runs speak against another's gain, or none. Under noise, a favourite that has
// shown no gain stands for all those that it was chosen from.
func (c *contest) refuter(i int) int {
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

// outclasses reports whether the favourite is clearly better than a trial that has been confirmed.
func (c *contest) outclasses(f favourite, confirmed int) bool {
	if c.noise.Kind == Exact {
		return c.measured(f.index) < c.measured(confirmed) && c.refuter(f.index) == none
	}
	if c.model == nil || c.evidence.latest(f.index) != nil || c.refuter(f.index) != none {
		return false
	}
	return c.model.Loss(f.estimate).High < c.model.Loss(c.modelled(confirmed)).Low
}

// conclude describes the winner, and what has been shown of it.
func (c *contest) conclude(winner int, f favourite) Recommendation {
	r := c.describe(winner)
	if c.model != nil {
		estimate := f.estimate
		if winner != f.index {
			estimate = c.modelled(winner)
		}
		r.Estimate = new(c.model.asMetric(estimate))
	}
	luckiest := bestMeasured(c.study, c.entrants)
	if c.noise.Kind == Noisy && c.measured(luckiest) < c.measured(winner) {
		r.Luckier = new(c.study.Trials[luckiest].Clone())
	}
	if winner == c.defaults && f.index != none && c.noise.Kind != Exact {
		challenger := c.refuter(f.index)
		if !slices.Contains(c.entrants, challenger) {
			challenger = f.index
		}
		r.Challenger = new(c.study.Trials[challenger].Clone())
	}
	r.Verdict = c.verdict(r)
	return r
}

// describe tells of a trial what needs no choice and no model.
func (c *contest) describe(index int) Recommendation {
	study := c.study
	r := Recommendation{
		Trial:    study.Trials[index].Clone(),
		Verdict:  Verdict{Kind: NotCompared},
		Noise:    c.noise,
		Baseline: baselineTrial(study),
	}
	r.Workloads = ByWorkload(study.Definition, r.Trial, r.Baseline)

	// The chosen trial is infeasible only if all are. Then any that was measured could have been chosen.
	feasible := study.Observations[index].Feasible
	r.Outside = !slices.ContainsFunc(study.Observations, func(o *history.Observation) bool {
		return o.Measured && o.Feasible == feasible && !o.Outside
	})

	if confirmations := study.ConfirmationsOf(&r.Trial); len(confirmations) > 0 {
		r.Confirmed = &confirmations[len(confirmations)-1]
	}
	return r
}

// baselineTrial is a copy of the first complete trial at the defaults, or nil.
func baselineTrial(study *history.Snapshot) *history.Trial {
	for _, t := range study.Trials {
		if t.State == history.Complete && !t.Excluded && t.IsAt(study.Encoding.Baseline()) {
			return new(t.Clone())
		}
	}
	return nil
}
