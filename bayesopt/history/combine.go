package history

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
)

// ErrNoMean reports an objective whose values on the workloads have no geometric mean.
var ErrNoMean = errors.New("workloads count alike by their ratios, so an objective must be above zero on all, " +
	"below zero on all, or zero on all. Shift it with a formula, such as 'errors + 1'")

// Combine returns metrics with one value, under its own name, for each that every workload has. That of an objective
// is the geometric mean, that of the cost the sum, that of a matched or a constrained metric the worst, and any
// other's the mean. An objective that has no such mean is left out, with ErrNoMean.
func (d Definition) Combine(metrics Metrics) (Metrics, error) {
	combined := maps.Clone(metrics)
	var failure error
	for _, name := range d.measuredOnAll(metrics) {
		values := valuesOf(metrics, d.PerWorkload(name))
		switch {
		case slices.ContainsFunc(values, func(v float64) bool { return !finite(v) }):
			combined[name] = math.NaN()
		case !d.hasGeometricMean(name):
			combined[name] = d.combineOther(name, metrics)
		case haveOneSign(values):
			combined[name] = geometricMean(values)
		default:
			delete(combined, name)
			failure = d.errNoMean(name, values)
		}
	}
	return combined, failure
}

// combineOther is the one value of a metric that is neither minimized nor maximized.
func (d Definition) combineOther(name string, metrics Metrics) float64 {
	if worst, counts := d.worstOf(name, metrics); counts {
		return metrics[worst]
	}
	values := valuesOf(metrics, d.PerWorkload(name))
	slices.Sort(values) // so that their order does not move the last bit
	if name != d.Cost {
		floats.Scale(1/float64(len(values)), values)
	}
	return floats.Sum(values)
}

// CombineStdErrs returns standard errors with those of the values that Combine has given, where each workload has one.
// It takes the workloads' errors to be independent.
func (d Definition) CombineStdErrs(combined, stdErrs Metrics) Metrics {
	all := maps.Clone(stdErrs)
	for _, name := range d.measuredOnAll(stdErrs) {
		names := d.PerWorkload(name)
		parts := valuesOf(stdErrs, names)
		count := float64(len(names))
		worst, worstCounts := d.worstOf(name, combined)
		switch {
		case d.hasGeometricMean(name):
			floats.Div(parts, valuesOf(combined, names))
			all[name] = math.Abs(combined[name]) * floats.Norm(parts, 2) / count
		case worstCounts:
			all[name] = stdErrs[worst]
		case name == d.Cost:
			all[name] = floats.Norm(parts, 2)
		default:
			all[name] = floats.Norm(parts, 2) / count
		}
	}
	return all
}

// measuredOnAll names, in order, the metrics that have a value on each workload.
func (d Definition) measuredOnAll(metrics Metrics) []string {
	if len(d.Workloads) == 0 {
		return nil
	}
	lacks := func(name string) bool {
		_, has := metrics[name]
		return !has
	}
	var names []string
	for key := range metrics {
		name, isOfFirst := strings.CutSuffix(key, OnWorkload("", d.Workloads[0]))
		if isOfFirst && !slices.ContainsFunc(d.PerWorkload(name), lacks) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func valuesOf(metrics Metrics, names []string) []float64 {
	values := make([]float64, len(names))
	for i, name := range names {
		values[i] = metrics[name]
	}
	return values
}

func (d Definition) hasGeometricMean(metric string) bool {
	return slices.ContainsFunc(d.Objectives, func(o Objective) bool { return o.Name == metric && o.Match == nil })
}

// TakesWorst reports whether a metric's value for all the workloads is that on one of them.
func (d Definition) TakesWorst(metric string) bool {
	_, counts := d.worstOf(metric, nil)
	return counts && !d.hasGeometricMean(metric)
}

// worstOf names the value of a metric that is furthest from the one to match, so that misses on either side cannot
// cancel. Of another metric than the cost, it names the one that is furthest over a bound, or nearest to one.
func (d Definition) worstOf(metric string, metrics Metrics) (name string, counts bool) {
	for _, o := range d.Objectives {
		if o.Name == metric && o.Match != nil {
			return o.outcome().worstOn(d.Workloads, metrics), true
		}
	}
	greatest := math.Inf(-1)
	for _, c := range d.Constraints {
		if c.Metric != metric || metric == d.Cost {
			continue
		}
		worst := c.outcome(false).worstOn(d.Workloads, metrics)
		if excess := c.excess(metrics[worst]); excess >= greatest {
			name, greatest = worst, excess
		}
	}
	return name, name != ""
}

// worstOn names the worst of the outcome's values on some workloads. If there is none, that is the metric's own name.
func (o OutcomeSpec) worstOn(workloads []string, metrics Metrics) string {
	worst, greatest := o.Metric, math.Inf(-1)
	for _, workload := range workloads {
		name := OnWorkload(o.Metric, workload)
		value, has := metrics[name]
		if !has {
			return o.Metric
		}
		if outcome := o.FromMetric(value); outcome > greatest {
			worst, greatest = name, outcome
		}
	}
	return worst
}

func haveOneSign(values []float64) bool {
	least, most := slices.Min(values), slices.Max(values)
	return least > 0 || most < 0 || least == most
}

// geometricMean is that of the values' sizes, with their sign. The powers of two are kept apart, so nothing overflows,
// and the mean of 2 and 8 is exactly 4.
func geometricMean(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values)) // so that their order does not move the last bit
	product, exponent, carry := 1.0, 0, 0
	for _, value := range sorted {
		fraction, power := math.Frexp(math.Abs(value))
		product, carry = math.Frexp(product * fraction)
		exponent += power + carry
	}
	n := len(sorted)
	root := math.Pow(math.Ldexp(product, exponent%n), 1/float64(n))
	mean := math.Copysign(math.Ldexp(root, exponent/n), sorted[0])
	return min(max(mean, sorted[0]), sorted[n-1])
}

func (d Definition) errNoMean(objective string, values []float64) error {
	least, most := floats.MinIdx(values), floats.MaxIdx(values)
	return fmt.Errorf("%s is %v on the workload %s and %v on %s, but %w",
		objective, values[least], d.Workloads[least], values[most], d.Workloads[most], ErrNoMean)
}
