package service

import (
	"context"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xmath"
)

// reportedSteps are what a client has reported of one run. Unlike its stored curves, they have every step.
type reportedSteps struct {
	lastStep float64
	values   map[string][]float64 // the finite ones, by metric
}

// newReportedSteps is for a trial that has just taken a client's first step, perhaps after an interruption.
func newReportedSteps(
	trial bayesopt.Trial, earlier []program.Step, step float64, metrics bayesopt.Metrics,
) *reportedSteps {
	r := &reportedSteps{lastStep: step, values: map[string][]float64{}}
	if trial.State != bayesopt.Pending {
		for _, e := range earlier {
			if e.Position < step {
				r.add(e.Position, bayesopt.Metrics{e.Metric: e.Value})
			}
		}
		r.add(step, metrics)
		return r
	}
	for name, curve := range trial.Curves { // these have the step, after any from an earlier client
		if len(curve.Values) > 0 {
			r.values[name] = slices.Clone(curve.Values)
		}
	}
	return r
}

func (r *reportedSteps) add(step float64, metrics bayesopt.Metrics) {
	r.lastStep = step
	for name, value := range metrics {
		if xmath.IsFinite(value) {
			r.values[name] = append(r.values[name], value)
		}
	}
}

// taken gives each metric the value that its take selects, which by default is the last.
func (r *reportedSteps) taken(specs []metric.Spec) bayesopt.Metrics {
	takes := map[string]metric.Take{}
	for _, spec := range specs {
		takes[spec.Name] = spec.Take
	}
	metrics := bayesopt.Metrics{}
	for name, values := range r.values {
		metrics[name] = takes[name].Of(values)
	}
	return metrics
}

// Report adds a step to a run's learning curves. If the run is to stop, its trial has been recorded as ended.
func (s *Session) Report(ctx context.Context, trial int, step float64, measured Measurement) (stop bool, _ error) {
	metrics, err := s.named(measured)
	if err != nil {
		return false, err
	}
	if len(metrics) == 0 {
		return false, Usagef("trial %d: the step has no metrics", trial)
	}
	earlier, hasReported := s.reports[trial]
	if hasReported && step <= earlier.lastStep {
		return false, Usagef("trial %d: step %v does not come after step %v", trial, step, earlier.lastStep)
	}
	verdict, err := s.worker.Report(ctx, trial, step, metrics)
	if err != nil {
		return false, markRefusal(err)
	}
	s.keepStep(trial, step, metrics)
	if hasReported {
		earlier.add(step, metrics)
	} else {
		stored, _ := s.study.ledger.Trial(trial) // it has just taken the step
		s.reports[trial] = newReportedSteps(stored, s.earlierSteps(trial), step, metrics)
	}
	if verdict == nil {
		return false, nil
	}
	return true, s.Tell(ctx, trial, Telling{Result: bayesopt.Result{Err: verdict}})
}
