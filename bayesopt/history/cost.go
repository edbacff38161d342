package history

import (
	"math"
	"slices"
)

// CostInputs names what must be measured to know a trial's cost, if the study has one.
func (d Definition) CostInputs() []string {
	if d.Cost == "" {
		return nil
	}
	return d.Measurements(d.Cost)
}

// Wanted names all that a run should measure: what is required, and what the cost and the other formulas need.
func (d Definition) Wanted() []string {
	wanted := d.Measurements(slices.Concat(d.Metrics(), d.Derived())...)
	for _, name := range d.CostInputs() {
		if !slices.Contains(wanted, name) {
			wanted = append(wanted, name)
		}
	}
	return wanted
}

// CostOf is what a trial has cost, or 0 if that is not known: its cost metric is missing, or is not positive.
// For one that did not run to its end, it is less than the whole would have cost.
func (d Definition) CostOf(t *Trial) float64 { return d.costIn(t.Metrics) }

// costIn adds up the cost on the workloads.
func (d Definition) costIn(metrics Metrics) float64 {
	cost := 0.0
	for _, name := range d.PerWorkload(d.Cost) {
		cost += max(metrics[name], 0)
	}
	return min(cost, math.MaxFloat64)
}

// Spent adds up what is known of some trials' costs, with each of their repeats.
func (d Definition) Spent(trials []Trial) float64 {
	spent := 0.0
	for _, t := range trials {
		spent += d.costIn(t.Round.Metrics)
		for _, repeat := range t.Repeats {
			spent += d.costIn(repeat)
		}
		if hasMeans := t.State == Complete && len(t.Repeats) > 0; !hasMeans {
			spent += d.CostOf(&t)
		}
	}
	return min(spent, math.MaxFloat64)
}

// CostIsObjective reports whether the cost is all that the study minimizes. A run that has cost more than the best
// can then no longer win. With workloads it is not: the cost is their sum, and the objective their geometric mean.
func (d Definition) CostIsObjective() bool {
	isMinimized := len(d.Objectives) == 1 && d.Objectives[0].SameGoal(Objective{Name: d.Cost})
	return isMinimized && len(d.Workloads) == 0
}

const (
	// A run is cut off at cutOffMargin times the best. That spares a better setting whose run is unlucky, as timings
	// often are by a fifth, and lets those near the best show where the slope leads.
	cutOffMargin = 1.5
	// noisyMargin takes its place if the objective is declared noisy.
	noisyMargin = 2
	// The best also gets the benefit of noiseDeviations of its repeats.
	noiseDeviations = 3
)

// CutOff is the cost past which a run is not worth finishing. It is 0 unless the cost is the objective, and a trial
// that could be recommended has one.
func (s *Snapshot) CutOff() float64 {
	if !s.Definition.CostIsObjective() {
		return 0
	}
	lowest := math.Inf(1)
	for i, t := range s.Trials {
		cost := s.Definition.CostOf(t)
		if cost == 0 || !s.Observations[i].Eligible() {
			continue
		}
		deviation := t.StdErrs[s.Definition.Cost] * math.Sqrt(float64(max(len(t.Repeats), 1)))
		lowest = min(lowest, cost+noiseDeviations*deviation)
	}
	margin := cutOffMargin
	if s.Definition.Objectives[0].Noisy {
		margin = noisyMargin
	}
	if !finite(margin * lowest) {
		return 0
	}
	return margin * lowest
}
