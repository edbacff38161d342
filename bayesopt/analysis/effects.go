package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// An Importance holds a parameter's Sobol indices: shares of the model's variance over the space.
type Importance struct {
	Param string `json:"param"`
	// Main is the share that it explains alone, and Total that in which it has any part.
	Main  float64 `json:"main"`
	Total float64 `json:"total"`
}

// An Effect is the objective as one parameter varies, with the others as in the best trial. Those that an
// equality ties to it give way, and the values that they cannot make up for are left out.
type Effect struct {
	Param     string
	Values    []any
	Estimates []Estimate
}

// A Contour is the objective as the two most important parameters vary, with the others as in the best trial.
type Contour struct {
	Params [2]string
	Values [2][]any
	// Objective is indexed by the first parameter's value, and then the second's. It is NaN where the others cannot
	// make up for them in an equality.
	Objective [][]float64
}

// These many values of a parameter make a plot look smooth. A contour costs the square of its number.
const (
	effectResolution  = 48
	contourResolution = 36
)

// importances ranks the parameters that have more than one value.
func importances(study *history.Snapshot, objective *posterior) []Importance {
	main, total := objective.Sensitivities()
	var ranked []Importance
	for k, axis := range study.Encoding.Axes {
		if axis.Dim().Levels != 1 {
			ranked = append(ranked, Importance{Param: axis.Name, Main: main[k], Total: total[k]})
		}
	}
	slices.SortStableFunc(ranked, func(a, b Importance) int { return cmp.Compare(b.Total, a.Total) })
	return ranked
}

// effects varies each parameter about the best trial or, if it is inactive there, about the best that has it.
func effects(study *history.Snapshot, objective *posterior, best int, ranked []Importance) []Effect {
	measured := measuredTrials(study)
	var all []Effect
	for _, importance := range ranked {
		k := study.Encoding.Index(importance.Param)
		anchor := best
		if !isActive(study, best, k) {
			having := filter(measured, func(i int) bool { return isActive(study, i, k) })
			if len(having) == 0 {
				continue
			}
			anchor = bestMeasured(study, having)
		}
		values := study.Encoding.Axes[k].Sweep(effectResolution)
		start := filledIn(study.Encoding, study.Observations[anchor].X)
		reached, settings := sweep(study.Encoding, start, values, k)
		if len(reached) > 0 {
			all = append(all, Effect{Param: importance.Param, Values: reached, Estimates: objective.metricAt(settings)})
		}
	}
	return all
}

// contour varies the two most important parameters that the best trial has. It is nil if there are fewer, or if
// equalities leave them no area.
func contour(study *history.Snapshot, objective *posterior, best int, ranked []Importance) *Contour {
	var active []int
	for _, importance := range ranked {
		if k := study.Encoding.Index(importance.Param); isActive(study, best, k) {
			active = append(active, k)
		}
	}
	if len(active) < 2 {
		return nil
	}
	first, second := study.Encoding.Axes[active[0]], study.Encoding.Axes[active[1]]
	c := &Contour{
		Params: [2]string{first.Name, second.Name},
		Values: [2][]any{first.Sweep(contourResolution), second.Sweep(contourResolution)},
	}
	start := filledIn(study.Encoding, study.Observations[best].X)
	hasArea := false
	for _, value := range c.Values[0] {
		start[active[0]] = first.Encode(value)
		column := slices.Repeat([]float64{math.NaN()}, len(c.Values[1]))
		reached, settings := sweep(study.Encoding, start, c.Values[1], active[1], active[0])
		for i, estimate := range objective.metricAt(settings) {
			column[slices.Index(c.Values[1], reached[i])] = estimate.Value
		}
		hasArea = hasArea || len(reached) > 1
		c.Objective = append(c.Objective, column)
	}
	if !hasArea {
		return nil
	}
	return c
}

// isActive reports whether the trial at an index has parameter k.
func isActive(study *history.Snapshot, trial, k int) bool {
	return !math.IsNaN(study.Observations[trial].X[k])
}

// filledIn gives an encoded setting's inactive parameters the middle of their range, for a sweep may activate them.
func filledIn(encoding *space.Encoding, setting []float64) []float64 {
	const middle = 0.5
	filled := slices.Clone(setting)
	for k, axis := range encoding.Axes {
		if math.IsNaN(filled[k]) {
			filled[k] = axis.Encode(axis.Decode(middle))
		}
	}
	return filled
}

// sweep encodes the settings that differ from start in parameter k, each without what is then inactive. Tied
// parameters give way, but for the kept ones. It also returns the values for which they can.
func sweep(encoding *space.Encoding, start []float64, values []any, k int, kept ...int) ([]any, [][]float64) {
	region := encoding.Region()
	kept = append(kept, k)
	isTied := region.HasTies() && slices.ContainsFunc(kept, func(k int) bool { return region.Dims[k].Tied })
	var reached []any
	var settings [][]float64
	for _, value := range values {
		u := slices.Clone(start)
		u[k] = encoding.Axes[k].Encode(value)
		if isTied && !region.Slide(u, kept...) {
			continue
		}
		if region.Settle != nil {
			region.Settle(u)
		}
		reached, settings = append(reached, value), append(settings, u)
	}
	return reached, settings
}
