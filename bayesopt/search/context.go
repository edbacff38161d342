package search

// This file makes the search improve on the best that is to be had in the given context. The best of all trials may
// owe its lead to its own context, and so be out of reach or too easy to beat.

import (
	"math"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

// isGiven reports whether a parameter is of the context, and has its value.
func isGiven(dim space.Dim) bool { return dim.Context && dim.Held }

func (s step) hasContext() bool { return slices.ContainsFunc(s.Region.Dims, isGiven) }

// contextGap is the squared distance of a trial's context from the given one.
func (s step) contextGap(trial int) (sum float64) {
	for k, dim := range s.Region.Dims {
		if u := s.Observations[trial].X[k]; isGiven(dim) && !math.IsNaN(u) {
			gap := dim.Gap(u, dim.At(0))
			sum += gap * gap
		}
	}
	return sum
}

// incumbentInContext replaces an incumbent from another context by the best trial of the nearest one.
func (s step) incumbentInContext(incumbent int) int {
	isKnown := 0 <= incumbent && incumbent < len(s.Observations)
	if !s.hasContext() || isKnown && s.contextGap(incumbent) == 0 {
		return incumbent
	}
	eligible := xslices.Filter(s.All().Done, func(i int) bool { return s.Observations[i].Eligible() })
	if len(eligible) == 0 {
		return incumbent
	}
	leastGap := s.contextGap(model.Least(eligible, 1, s.contextGap)[0])
	nearest := xslices.Filter(eligible, func(i int) bool { return s.contextGap(i) == leastGap })
	return model.Least(nearest, 1, func(i int) float64 { return s.Observations[i].Outcomes[0] })[0]
}

// rivals are what a suggestion is to improve on.
type rivals struct {
	// step has an observation for each rival. Those past the study's own are trials that have been moved.
	step
	eligible []int
}

// rivalsAmong gives the feasible trials of the given context. Each trial of another context stands for its setting
// in this one, if the rules allow that, and the log probabilities of the constraints expect it to keep them.
func (s step) rivalsAmong(done []int, feasibility []acquisition.Surface) rivals {
	r := rivals{step: s}
	r.origins = map[int]int{}
	r.Observations = slices.Clip(s.Observations)
	var moved []int
	for _, i := range done {
		o := *s.Observations[i]
		if s.contextGap(i) == 0 {
			if o.Feasible && !o.Outside {
				r.eligible = append(r.eligible, i)
			}
			continue
		}
		o.X = slices.Clone(o.X)
		if s.Region.Snap(o.X, s.rng) {
			r.origins[len(r.Observations)] = i
			moved = append(moved, len(r.Observations))
			r.Observations = append(r.Observations, &o)
		}
	}
	if len(moved) == 0 {
		return r
	}
	for k, isFeasible := range isLikely(s.sum(feasibility), r.InputsOf(moved)) {
		if isFeasible {
			r.eligible = append(r.eligible, moved[k])
		}
	}
	return r
}

// isLikely reports of each input whether a log probability there is that of a half or more.
func isLikely(logProbability acquisition.Surface, x [][]float64) []bool {
	logs := make([]float64, len(x))
	logProbability(logs, nil, x)
	likely := make([]bool, len(x))
	for i, v := range logs {
		likely[i] = v >= -math.Ln2
	}
	return likely
}

// trialsOf gives the study's own trials for some rivals. Candidates about those are moved into the context anyway.
func (r rivals) trialsOf(indexes []int) []int {
	trials := slices.Clone(indexes)
	for k, i := range indexes {
		if origin, isMoved := r.origins[i]; isMoved {
			trials[k] = origin
		}
	}
	return trials
}

// bestMoved is a model's least expected loss at the settings of other contexts in this one, or +Inf without any.
func (s step) bestMoved(m *model.Model, eligible []int) float64 {
	moved := xslices.Filter(eligible, func(i int) bool {
		_, isMoved := s.origins[i]
		return isMoved
	})
	if len(moved) == 0 {
		return math.Inf(1)
	}
	return slices.Min(m.ExpectedLosses(s.InputsOf(moved)))
}
