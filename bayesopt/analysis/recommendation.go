package analysis

import (
	"slices"

	"github.com/tune/tune/bayesopt/history"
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
	// Breached tells that it is only the nearest because its fresh runs broke a constraint, as the Verdict says.
	// Another confirmation may clear it.
	Breached bool
}

// Contender is the trial that a confirmation should set against the defaults.
func (r Recommendation) Contender() history.Trial {
	if r.Challenger != nil {
		return *r.Challenger
	}
	return r.Trial
}

// Describe presents a measured trial that was chosen in another way than by Best. It fits no model.
func Describe(study *history.Snapshot, number int) Recommendation {
	c := newRecommender(study, NoiseOf(study))
	r := c.describe(number - 1)
	r.Verdict = c.comparison(r)
	return r
}

// describeNearest is describe where no trial is feasible.
func (c *recommender) describeNearest(index int) Recommendation {
	r := c.describe(index)
	if c.study.Observations[index].Feasible {
		r.Breached = true
		r.Verdict.Text = c.evidence.describeFault(index).Text
	}
	return r
}

// describe tells of a trial what needs no choice and no model.
func (c *recommender) describe(index int) Recommendation {
	study := c.study
	r := Recommendation{
		Trial:    study.Trials[index].Clone(),
		Verdict:  Verdict{Kind: NotCompared},
		Noise:    c.noise,
		Baseline: baselineTrial(study),
	}
	r.Workloads = ByWorkload(study.Definition, r.Trial, r.Baseline)

	// The chosen trial is infeasible only if all are. Then any that was measured could have been chosen.
	feasible := c.evidence.isFeasible(index)
	r.Outside = !slices.ContainsFunc(measuredTrials(study), func(i int) bool {
		return !study.Observations[i].Outside && c.evidence.isFeasible(i) == feasible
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
