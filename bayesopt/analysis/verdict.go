package analysis

import (
	"fmt"
	"math"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/numeral"
)

// A Verdict says what has been shown of a recommendation.
type Verdict struct {
	Kind VerdictKind `json:"kind"`
	// Gain is by how much it is better than the defaults, in the objective's units. It is 0 unless that was shown.
	Gain float64 `json:"gain,omitzero"`
	// Share is the Gain as a part of the defaults' value or, for a match, of their distance. It is 0 where that is
	// all but zero.
	Share float64 `json:"share,omitzero"`
	// Text says it in a sentence, if there is anything to compare with. The Notes add what else bears on the choice.
	Text  string   `json:"text,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Confirmable tells that fresh runs might show a gain, and that none have been made yet.
	Confirmable bool `json:"confirmable,omitzero"`
}

// A VerdictKind tells how a recommendation compares with the defaults.
type VerdictKind string

// The kinds of verdict. Only the first two claim a gain.
const (
	ExactGain      VerdictKind = "exact"       // it measured better, and the objective is exact
	ConfirmedGain  VerdictKind = "confirmed"   // fresh runs have shown a gain
	Unconfirmed    VerdictKind = "unconfirmed" // it may owe its lead to luck
	DefaultsAsGood VerdictKind = "defaults"    // it has the defaults
	NotCompared    VerdictKind = "none"        // there are no usable defaults to compare with, or no trial is feasible
)

// ShowsGain reports whether the recommendation has been shown to be better than the defaults.
func (v Verdict) ShowsGain() bool { return v.Kind == ExactGain || v.Kind == ConfirmedGain }

func (c *recommender) verdict(r Recommendation) Verdict {
	v := c.comparison(r)
	v.Notes = c.notes(r)
	v.Confirmable = !v.ShowsGain() && c.isWorthConfirming(r)
	return v
}

func (c *recommender) comparison(r Recommendation) Verdict {
	index := r.Number - 1
	record := c.evidence.latest(index)
	switch {
	case c.isAtDefaults(index):
		return Verdict{Kind: DefaultsAsGood, Text: "These are the defaults: no other setting has shown a gain."}
	case record != nil && record.showsGain():
		return Verdict{
			Kind:  ConfirmedGain,
			Gain:  record.Gain,
			Share: shareOrZero(record.Relative(record.Gain)),
			Text:  Finding(c.study.Definition, r.Trial, record.Confirmation),
		}
	case r.Baseline == nil || math.IsNaN(r.Baseline.Value()):
		return Verdict{Kind: NotCompared}
	}

	before := r.Baseline.Value()
	objective := c.study.Definition.Objectives[firstObjective]
	gain := min(objective.Loss(before)-objective.Loss(r.Value()), math.MaxFloat64)
	beside := fmt.Sprintf("It measured %s, and the defaults %s", numeral.Measured(r.Value()), numeral.Measured(before))
	switch {
	case gain <= 0 && !c.study.Definition.Feasible(*r.Baseline):
		return Verdict{Kind: NotCompared, Text: beside + ", but they do not keep the constraints."}
	case gain <= 0:
		return Verdict{Kind: NotCompared, Text: beside + "."}
	case c.noise.Kind == Exact && record == nil:
		share := gain / math.Abs(objective.Loss(before))
		size := numeral.WithPercentage(gain, share)
		if objective.Match != nil {
			size += fmt.Sprintf(" nearer to %v, and so", *objective.Match)
		}
		text := fmt.Sprintf("That is %s better than the defaults (%s).", size, numeral.Measured(before))
		return Verdict{Kind: ExactGain, Gain: gain, Share: shareOrZero(share), Text: text}
	default:
		return Verdict{Kind: Unconfirmed, Text: beside + ". That may be luck: it is not confirmed by fresh runs."}
	}
}

func (c *recommender) isWorthConfirming(r Recommendation) bool {
	contender := r.Contender().Number - 1
	if c.study.Encoding.Baseline() == nil || c.noise.Kind == Exact || c.isAtDefaults(contender) {
		return false
	}
	if c.evidence.latest(contender) != nil || c.refuter(contender) != none {
		return false
	}
	hasDrifted := c.model != nil && c.model.Drift != nil // so that measured values do not compare
	return r.Baseline == nil || hasDrifted || !(c.measured(r.Baseline.Number-1) <= c.measured(contender))
}

// mostSetbacks is how many confirmations without a gain are noted: the latest.
const mostSetbacks = 3

func (c *recommender) notes(r Recommendation) []string {
	var notes []string
	for _, record := range c.evidence.records {
		if !record.showsGain() {
			notes = append(notes, Finding(c.study.Definition, *c.study.Trials[record.index], record.Confirmation))
		}
	}
	notes = notes[max(0, len(notes)-mostSetbacks):]
	if c.evidence.defaultsFault != "" {
		notes = append(notes, "The defaults "+c.evidence.defaultsFault+".")
	}
	if r.Luckier != nil && c.evidence.latest(r.Luckier.Number-1) == nil {
		notes = append(notes, fmt.Sprintf("Trial %d measured better (%s), which is put down to noise.",
			r.Luckier.Number, numeral.Measured(r.Luckier.Value())))
	}
	notes = append(notes, c.failedReruns()...)
	if c.noise.Kind == Unsettled {
		notes = append(notes, "It is not known whether the results are noisy, so this is the best as measured.")
	}
	return notes
}

func (c *recommender) failedReruns() []string {
	var notes []string
	for _, t := range c.study.Trials {
		for _, rerun := range c.study.Definition.RerunsOf(t) {
			if rerun.Failed() {
				const failed = "Trial %d failed when it was run again (%s)."
				notes = append(notes, fmt.Sprintf(failed, t.Number, rerun.Failure))
				break
			}
		}
	}
	return notes
}

// Finding says in a sentence what a confirmation of a trial has shown.
func Finding(d history.Definition, t history.Trial, c history.Confirmation) string {
	if fault := fault(d, c); fault != "" {
		return fmt.Sprintf("Trial %d %s.", t.Number, fault)
	}
	if c.BaselineFailure != "" {
		return "The defaults " + baselineFault(d, c) + "."
	}
	bounds := fmt.Sprintf("95%% interval %s to %s, from %d fresh runs of each.",
		numeral.Estimated(c.Low), numeral.Estimated(c.High), c.Runs)
	size := numeral.WithPercentage(math.Abs(c.Gain), c.Relative(math.Abs(c.Gain)))
	objective := d.Objectives[0].Name
	if c.Match != nil {
		objective = fmt.Sprintf("the nearness of %s to %v", objective, *c.Match)
	}
	switch {
	case c.Low > 0 && !t.IsAt(d.Encoding().Baseline()):
		return fmt.Sprintf("Confirmed: a gain of %s in %s, so trial %d is better than the defaults; %s",
			size, objective, t.Number, bounds)
	case c.High < 0:
		return fmt.Sprintf("Trial %d showed a loss of %s in %s against the defaults; %s",
			t.Number, size, objective, bounds)
	default:
		return fmt.Sprintf("No gain over the defaults was shown for trial %d: %s", t.Number, bounds)
	}
}

func shareOrZero(share float64) float64 {
	if numeral.IsMeaningful(share) {
		return share
	}
	return 0
}
