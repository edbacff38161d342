package service

import (
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xmath"
)

// reports are what a client has reported of one run. Unlike its stored curves, they have every step.
type reports struct {
	lastStep float64
	values   map[string][]float64 // the finite ones, by metric
}

// newReports is for a trial that has just taken a client's first step, perhaps after an interruption.
func newReports(trial bayesopt.Trial, earlier []program.Step, step float64, metrics bayesopt.Metrics) *reports {
	r := &reports{lastStep: step, values: map[string][]float64{}}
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

func (r *reports) add(step float64, metrics bayesopt.Metrics) {
	r.lastStep = step
	for name, value := range metrics {
		if xmath.IsFinite(value) {
			r.values[name] = append(r.values[name], value)
		}
	}
}

// taken gives each metric the value that its take selects, which by default is the last.
func (r *reports) taken(specs []metric.Spec) bayesopt.Metrics {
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
