package bayesopt

// A setting is measured in a round: one run on each workload. gather puts their results together, for Optimize,
// for a Worker and for runs that are no trials alike.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// ErrNoMean reports an objective whose values on the workloads differ in sign, or are zero on only some. It fails the
// trial and ends the campaign, as that setting cannot be ranked and may be the best.
var ErrNoMean = history.ErrNoMean

// OnWorkload is the name under which a trial has a metric's value on one workload, such as loss@small.
func OnWorkload(metric, workload string) string { return history.OnWorkload(metric, workload) }

// ErrStoppingWorkloads reports that a study has both workloads and a way to stop trials early.
var ErrStoppingWorkloads = errors.New("early stopping cannot be used with workloads: " +
	"a run that falls behind on one does not show how the setting does on all")

// oneRun is the schema of a single run's result.
func (s *schema) oneRun() *schema { return cmp.Or(s.ofOneWorkload, s) }

// nextWorkload is the first that a round lacks. It is empty if there is none.
func (s *schema) nextWorkload(measured Metrics) string {
	needed := s.Metrics()
	for _, workload := range s.Workloads {
		for _, metric := range needed {
			if _, has := measured[OnWorkload(metric, workload)]; !has {
				return workload
			}
		}
	}
	return ""
}

// isMidRound reports whether a result of gather still waits for a workload.
func (s *schema) isMidRound(gathered Result) bool {
	return gathered.Err == nil && s.nextWorkload(gathered.Metrics) != ""
}

// gather adds a run's result to its round. Its error names the workload. Without workloads, it is the run's result.
func (s *schema) gather(round history.Round, run Run, result Result) Result {
	if run.Workload == "" {
		return result
	}
	outcome, err := s.workloadOutcome(run, result)
	gathered := Result{
		Metrics: merged(round.Metrics, namedOn(run.Workload, outcome.Metrics)),
		StdErrs: merged(round.StdErrs, namedOn(run.Workload, outcome.StdErrs)),
		Units:   result.Units,
	}
	if err != nil {
		gathered.Err = fmt.Errorf("workload %s: %w", run.Workload, err)
	} else if !s.isMidRound(gathered) {
		_, gathered.Err = s.Combine(gathered.Metrics)
	}
	return gathered
}

// workloadOutcome has an error unless the run is complete.
func (s *schema) workloadOutcome(run Run, result Result) (Outcome, error) {
	if err := s.CheckApartFromWorkloads(slices.Collect(maps.Keys(result.Metrics))); err != nil {
		return Outcome{}, cmp.Or(result.Err, err)
	}
	outcome, err := s.oneRun().outcome(run.Point, result)
	switch {
	case result.Err != nil || err != nil:
		return outcome, cmp.Or(result.Err, err)
	case outcome.State != Complete:
		return outcome, errors.New(outcome.Reason)
	case len(result.Point) > 0 && !outcome.IsAt(run.Point):
		return outcome, errors.New("it was run with another setting than the trial's")
	default:
		return outcome, nil
	}
}

func namedOn(workload string, metrics Metrics) Metrics {
	named := make(Metrics, len(metrics))
	for metric, value := range metrics {
		named[OnWorkload(metric, workload)] = value
	}
	return named
}

// onAllWorkloads returns an evaluator that makes a whole round, for runs that are no trials.
// schema.outcome gives its results the metrics' own names.
func (s *schema) onAllWorkloads(evaluate Evaluator) Evaluator {
	if len(s.Workloads) == 0 {
		return evaluate
	}
	return func(ctx context.Context, run Run) Result {
		var gathered Result
		for s.isMidRound(gathered) {
			if err := ctx.Err(); err != nil {
				return Result{Err: err}
			}
			run.Workload = s.nextWorkload(gathered.Metrics)
			own := run
			own.Point = maps.Clone(run.Point)
			round := history.Round{Metrics: gathered.Metrics, StdErrs: gathered.StdErrs}
			gathered = s.gather(round, run, evaluate(ctx, own))
		}
		return gathered
	}
}

// deriveOnWorkloads is derive for the metrics of a round: it computes the formulas on each workload, and combines them.
func (s *schema) deriveOnWorkloads(p Point, measured Metrics) (Metrics, error) {
	byWorkload := map[string]Metrics{}
	for name, value := range measured {
		metric, workload := s.SplitWorkload(name)
		byWorkload[workload] = merged(byWorkload[workload], Metrics{metric: value})
	}
	metrics := merged(measured, nil)
	var failure error
	for _, workload := range s.Workloads {
		if byWorkload[workload] == nil {
			continue
		}
		derived, err := s.oneRun().derive(p, byWorkload[workload])
		maps.Copy(metrics, namedOn(workload, derived))
		if err != nil && failure == nil {
			failure = fmt.Errorf("workload %s: %w", workload, err)
		}
	}
	metrics, err := s.Combine(metrics)
	return metrics, cmp.Or(failure, err)
}

// combinesAlike reports whether an older definition made the same values of those on the workloads.
func (s *schema) combinesAlike(old *Definition) bool {
	sameGoals := slices.Equal(s.Metrics(), old.Metrics()) && len(s.Objectives) == len(old.Objectives) &&
		slices.Equal(s.Constraints, old.Constraints) && s.Cost == old.Cost
	if s.HasMatch() || old.HasMatch() { // which value is furthest depends on the one to match
		sameGoals = sameGoals && slices.EqualFunc(s.Objectives, old.Objectives, Objective.SameGoal)
	}
	return s.SameWorkloads(*old) && (sameGoals || len(s.Workloads) == 0)
}

// recombine works out again what a trial has for all the workloads, and reports whether it had any results.
// If it did not run on all of today's, it no longer counts, and its former outcome is among its changes.
func (s *schema) recombine(l *ledger, t *Trial) bool {
	*t = t.Clone()
	if t.State.Finished() && !s.SameWorkloads(*l.stored) {
		t.Keep("the workloads changed", l.now)
	}
	var combined []string
	for _, metrics := range append([]Metrics{t.Metrics}, t.Repeats...) {
		for name := range metrics {
			if !isOnWorkload(name, s.Definition, *l.stored) {
				combined = append(combined, name)
			}
		}
	}
	curves := t.Curves
	t.StdErrs = without(t.StdErrs, combined)
	hadResults := s.rederive(t, combined)
	t.Curves = curves
	return hadResults
}

func isOnWorkload(name string, definitions ...Definition) bool {
	return slices.ContainsFunc(definitions, func(d Definition) bool {
		_, workload := d.SplitWorkload(name)
		return workload != ""
	})
}

// noteNoCutOff says why a cost that is the objective gives no run a limit.
func (s *Study) noteNoCutOff(ctx context.Context) {
	if len(s.schema.Workloads) > 0 && s.schema.oneRun().CostIsObjective() {
		const why = "With workloads no run is cut off, as a setting that is slow on one may still win on all."
		s.notifier.notice(ctx, slog.LevelInfo, why)
	}
}
