package bayesopt

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// derive returns measurements with the metrics that formulas give from them. A formula that lacks an input gives
// nothing. One that fails gives NaN, and its error if the study needs its value.
func (s *schema) derive(p Point, measured Metrics) (metrics Metrics, failure error) {
	if len(s.Workloads) > 0 {
		return s.deriveOnWorkloads(p, measured)
	}
	if len(s.derivations) == 0 {
		return measured, nil
	}
	metrics = merged(measured, nil)
	failures := history.Derive(s.derivations, p, metrics)
	for _, f := range s.derivations {
		if err := failures[f.Metric]; err != nil && slices.Contains(s.Metrics(), f.Metric) {
			return metrics, fmt.Errorf("the formula of %s fails: %w", f.Metric, err)
		}
	}
	return metrics, nil
}

// extendDerived adds a step to the curve of each formula that reads one of the curves that have grown,
// once all of its inputs have got to the same position. It returns the longer list of those that have grown.
func (s *schema) extendDerived(t *Trial, grown []string) []string {
	for _, f := range s.derivations {
		inputs := f.Inputs()
		i := slices.IndexFunc(inputs, func(input string) bool { return slices.Contains(grown, input) })
		if i < 0 {
			continue
		}
		position := t.Curves[inputs[i]].End()
		latest := valuesAt(t.Curves, position)
		if !latest.HasAll(inputs...) {
			continue
		}
		if value, err := f.Value(t.Point, latest); err == nil {
			t.Curves[f.Metric] = t.Curves[f.Metric].ExtendAt(position, value)
			grown = append(grown, f.Metric)
		}
	}
	return grown
}

// valuesAt has the latest values of the curves that end at a position.
func valuesAt(curves map[string]Curve, position float64) Metrics {
	values := lastValues(curves)
	maps.DeleteFunc(values, func(name string, _ float64) bool {
		return curves[name].End() != position || curves[name].Diverged > 0
	})
	return values
}

// changedFormulas names the derived metrics that an older definition did not have, or derived otherwise.
func (s *schema) changedFormulas(old *Definition) []string {
	changed := slices.DeleteFunc(s.Derived(), func(metric string) bool { return s.DerivesAlike(*old, metric) })
	return slices.Concat(changed, s.PerWorkload(changed...))
}

// rederive works out a trial's outdated metrics again, and reports whether it had any results.
// It loses a value whose inputs it did not measure.
func (s *schema) rederive(t *Trial, outdated []string) bool {
	again := func(metrics Metrics) Metrics {
		metrics = without(metrics, outdated)
		metrics, _ = s.derive(s.encoding.Typed(t.Point), metrics) // one that fails is not finite
		return finiteOnly(metrics)
	}
	if !t.State.Finished() && !t.HasRuns() {
		return false
	}
	if len(t.Round.Metrics) > 0 {
		t.Round.Metrics = again(t.Round.Metrics)
	}
	t.Repeats = slices.Clone(t.Repeats)
	for i, run := range t.Repeats {
		t.Repeats[i] = again(run)
	}
	if len(t.Repeats) > 0 && t.State == Complete {
		t.Metrics, t.StdErrs = s.averageRepeats(t.Repeats)
	} else if t.State.Finished() {
		t.Metrics = again(t.Metrics)
		t.StdErrs = finiteOnly(s.CombineStdErrs(t.Metrics, t.StdErrs))
	}
	t.Curves = without(t.Curves, outdated)
	t.Forecast = without(t.Forecast, outdated)
	return true
}

func without[M ~map[string]V, V any](all M, names []string) M {
	rest := maps.Clone(all)
	maps.DeleteFunc(rest, func(name string, _ V) bool { return slices.Contains(names, name) })
	return rest
}
