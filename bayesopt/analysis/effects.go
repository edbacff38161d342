package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

// An Importance holds a parameter's Sobol indices: shares of the model's variance over the space.
type Importance struct {
	Param string `json:"param"`
	// Main is the share that it explains alone, and Total that in which it has any part.
	Main  float64 `json:"main"`
	Total float64 `json:"total"`
}

// An Effect is a metric as one parameter varies, with the others as in one trial. Those that an
// equality ties to it give way, and the values that they cannot make up for are left out.
type Effect struct {
	Param string
	// Trial is the number of that trial: the anchor or, if the parameter is inactive there, the best that has it.
	Trial     int
	Values    []any
	Estimates []Estimate
	// Forbidden tells of each value whether a rule forbids it with the others as they are.
	Forbidden []bool
}

// A Contour is a metric as the two most important parameters vary, with the others as in the anchor.
type Contour struct {
	Params [2]string
	Values [2][]any
	// Objective is the metric, indexed by the first parameter's value, and then the second's. It is NaN where the
	// others cannot make up for them in an equality.
	Objective [][]float64
	// Forbidden is indexed likewise. It is set at those places, and wherever else a rule forbids the setting.
	Forbidden [][]bool
}

// These many values of a parameter make a plot look smooth. A contour costs the square of its number.
const (
	effectResolution  = 48
	contourResolution = 36
)

// importances ranks the parameters that have more than one value.
func importances(study *history.Snapshot, fitted *posterior) []Importance {
	main, total := fitted.Sensitivities()
	var ranked []Importance
	for k, axis := range study.Encoding.Axes {
		if axis.Dim().Levels != 1 {
			ranked = append(ranked, Importance{Param: axis.Name, Main: main[k], Total: total[k]})
		}
	}
	slices.SortStableFunc(ranked, func(a, b Importance) int { return cmp.Compare(b.Total, a.Total) })
	return ranked
}

// effects varies each parameter about the anchor or, if it is inactive there, about the best trial that has it.
func (s *analyzer) effects(fitted *posterior, anchor int, ranked []Importance) []Effect {
	study := s.study
	measured := measuredTrials(study)
	var all []Effect
	for _, importance := range ranked {
		k := study.Encoding.Index(importance.Param)
		trial := anchor
		if !isActive(study, anchor, k) {
			having := xslices.Filter(measured, func(i int) bool { return isActive(study, i, k) })
			if len(having) == 0 {
				continue
			}
			trial = s.bestOf(having)
		}
		line := newSweeper(study, trial).sweep(study.Encoding.Axes[k].Sweep(effectResolution), k)
		if len(line.values) > 0 {
			all = append(all, Effect{
				Param:     importance.Param,
				Trial:     trial + 1,
				Values:    line.values,
				Estimates: fitted.metricAt(line.settings),
				Forbidden: line.forbidden,
			})
		}
	}
	return all
}

// contour varies the two most important parameters that the anchor has. It is nil if there are fewer, or if
// equalities leave them no area.
func contour(study *history.Snapshot, fitted *posterior, anchor int, ranked []Importance) *Contour {
	var active []int
	for _, importance := range ranked {
		if k := study.Encoding.Index(importance.Param); isActive(study, anchor, k) {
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
	sweeper := newSweeper(study, anchor)
	hasArea := false
	for _, value := range c.Values[0] {
		sweeper.start[active[0]] = first.Encode(value)
		column := slices.Repeat([]float64{math.NaN()}, len(c.Values[1]))
		forbidden := slices.Repeat([]bool{true}, len(c.Values[1]))
		line := sweeper.sweep(c.Values[1], active[1], active[0])
		for i, estimate := range fitted.metricAt(line.settings) {
			place := slices.Index(c.Values[1], line.values[i])
			column[place] = estimate.Value
			forbidden[place] = line.forbidden[i]
		}
		hasArea = hasArea || len(line.values) > 1
		c.Objective = append(c.Objective, column)
		c.Forbidden = append(c.Forbidden, forbidden)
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
