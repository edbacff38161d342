package analysis

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/numeral"
)

// A Fault is what fresh runs have found wrong with a trial that was feasible as measured.
type Fault struct {
	Trial int
	// Breached tells that they broke a constraint. Otherwise one of them failed.
	Breached bool
	// Text says it in a sentence.
	Text string
}

// Faults are those of a study's trials, in their order.
type Faults []Fault

// Has reports whether a trial has a fault.
func (faults Faults) Has(trial int) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool { return f.Trial == trial })
}

// HasBreach reports whether a trial's fresh runs broke a constraint.
func (faults Faults) HasBreach(trial int) bool {
	return slices.ContainsFunc(faults, func(f Fault) bool { return f.Trial == trial && f.Breached })
}

// FaultsOf lists the faults that no later confirmation has cleared.
func FaultsOf(study *history.Snapshot) Faults {
	e := gatherEvidence(study)
	var faults Faults
	for _, i := range measuredTrials(study) {
		if study.Observations[i].Feasible && e.isUnfit(i) {
			faults = append(faults, e.describeFault(i))
		}
	}
	return faults
}

// A breach is a setting whose fresh runs broke a constraint, with their means.
type breach struct {
	setting space.Point
	means   history.Metrics
}

// noteBreaches takes in a confirmation that ran to its end. Only that can clear the earlier breaches of its settings.
func (e *evidence) noteBreaches(r *record) {
	own := breach{setting: e.study.Trials[r.index].Point, means: r.Metrics}
	ofDefaults := breach{setting: e.study.Encoding.Baseline(), means: r.BaselineMetrics}
	e.breaches = slices.DeleteFunc(e.breaches, func(older breach) bool {
		return maps.Equal(older.setting, own.setting) || maps.Equal(older.setting, ofDefaults.setting)
	})
	for _, b := range []breach{own, ofDefaults} {
		if _, isBroken := e.study.Definition.Broken(b.means); isBroken {
			e.breaches = append(e.breaches, b)
		}
	}
}

// breachingMeans are those of the fresh runs in which a trial's setting broke a constraint, or nil.
func (e evidence) breachingMeans(i int) history.Metrics {
	for _, b := range e.breaches {
		if e.study.Trials[i].IsAt(b.setting) {
			return b.means
		}
	}
	return nil
}

func (e evidence) isBreached(i int) bool { return e.breachingMeans(i) != nil }

// isFeasible reports whether a trial has kept the constraints, both as measured and in any fresh runs.
func (e evidence) isFeasible(i int) bool { return e.study.Observations[i].Feasible && !e.isBreached(i) }

// observeAfresh is what a breached trial's observation would be with the means of its fresh runs.
func (e evidence) observeAfresh(i int) *history.Observation {
	fresh := *e.study.Trials[i]
	fresh.Metrics = e.breachingMeans(i)
	return history.Observe(&fresh, e.study.Encoding, e.study.Outcomes)
}

func (e evidence) isUnfit(i int) bool { return e.fault(i) != "" }

// fault says what fresh runs have found wrong with a trial's setting, if anything.
func (e evidence) fault(i int) string {
	if e.isBreached(i) {
		return faultOf(e.study.Definition, "", e.breachingMeans(i))
	}
	if e.defaultsFault != "" && e.study.Trials[i].IsAt(e.study.Encoding.Baseline()) {
		return e.defaultsFault
	}
	if r := e.latest(i); r != nil {
		return fault(e.study.Definition, r.Confirmation)
	}
	return ""
}

// describeFault takes a trial that is unfit.
func (e evidence) describeFault(i int) Fault {
	number := e.study.Trials[i].Number
	return Fault{Trial: number, Breached: e.isBreached(i), Text: fmt.Sprintf("Trial %d %s.", number, e.fault(i))}
}

// fault says what went wrong with a confirmation's runs of its trial's setting, if anything.
func fault(d history.Definition, c history.Confirmation) string {
	return faultOf(d, c.Failure, c.Metrics)
}

// baselineFault says the same of its runs of the defaults.
func baselineFault(d history.Definition, c history.Confirmation) string {
	return faultOf(d, c.BaselineFailure, c.BaselineMetrics)
}

func faultOf(d history.Definition, failure string, means history.Metrics) string {
	if failure != "" {
		return "failed in a fresh run (" + failure + ")"
	}
	if constraint, isBroken := d.Broken(means); isBroken {
		mean, _ := d.Bounded(constraint, means) // it was measured, as it is broken
		const broke = "broke the constraint %s in fresh runs, where it averaged %s"
		return fmt.Sprintf(broke, constraint, numeral.Measured(mean))
	}
	return ""
}
