package space

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
)

// An effort bounds a repair: the boxes that it may judge, and the steps that it may descend.
type effort struct{ boxes, steps int }

var (
	// nearEffort is for a setting that is one move from an allowed one, and farEffort for a random one.
	nearEffort = effort{boxes: 150, steps: 4}
	farEffort  = effort{boxes: 1000, steps: 100}
	// lastEffort is spent when nothing else has found a setting.
	lastEffort = effort{boxes: 30_000, steps: 2000}
)

// Repair returns an allowed setting near a point that is one move from the region, or nil.
func (w Walker) Repair(u []float64) []float64 { return w.repair(u, nearEffort) }

// repair returns an allowed setting near a point, or nil. It solves the linear rules. For the others it backtracks
// for the discrete parameters, and descends on the violation for the continuous ones, or for all if that has failed.
func (w Walker) repair(from []float64, limit effort) []float64 {
	u := slices.Clone(from)
	if w.Project(u, w.rng) {
		return u
	}
	if w.Solver.Covers() && !w.Solver.varies && !w.isFinite() { // descending would do no better
		return nil
	}
	if w.isFinite() {
		w.Solver = nil // backtracking sees the linear rules too
	}
	assigned := w.assignLevels(u, limit.boxes+len(w.read)) // each parameter takes a box, even with no backtracking
	if assigned == nil {
		return w.descend(u, w.read, limit.steps)
	}
	continuous := xslices.Filter(w.read, func(k int) bool { return w.Dims[k].Levels == 0 })
	return w.descend(assigned, continuous, limit.steps)
}

// assignLevels returns the point with its discrete parameters at levels that the rules do not exclude, or nil.
func (w Walker) assignLevels(u []float64, boxes int) []float64 {
	hasSeveralLevels := func(k int) bool { return w.Dims[k].Levels > 1 }
	if !slices.ContainsFunc(w.read, hasSeveralLevels) {
		return nil
	}
	target := slices.Clone(u)
	for k, v := range target {
		if math.IsNaN(v) {
			target[k] = w.rng.Float64()
		}
	}
	var first []float64
	b := w.newBacktracker(target, w.shuffledGroups(), w.rng)
	b.budget = boxes
	b.visit = func(u []float64) bool {
		first = u
		return false
	}
	b.run(context.Background()) // its budget is small
	return first
}

// shuffledGroups draws an order of the rules and of their parameters, since those that come last have to give way.
func (w Walker) shuffledGroups() [][]int {
	var groups [][]int
	for _, i := range w.rng.Perm(len(w.Guides.Groups)) {
		group := w.Guides.Groups[i]
		groups = append(groups, xslices.Pick(group, w.rng.Perm(len(group))))
	}
	return groups
}

// descend follows the slope of the violation in the movable parameters. Where there is none, it changes one
// parameter at random, and keeps that unless it is worse.
func (w Walker) descend(u []float64, movable []int, steps int) []float64 {
	for step := range steps {
		if w.Project(u, w.rng) {
			return u
		}
		violation := w.Guides.Violation(u)
		if w.relax(u, movable, violation, step) {
			continue
		}
		changed := slices.Clone(u)
		k := w.rng.IntN(len(u))
		changed[k] = w.rng.Float64()
		w.Snap(changed, w.rng)
		if w.Guides.Violation(changed) <= violation {
			u = changed
		}
	}
	return nil
}

const (
	// finiteDifference is a thousand times the precision of a continuous parameter's values.
	finiteDifference = 1e-4
	// edgeMargin carries a step over the edge, in spite of that precision.
	edgeMargin = 3e-7
	// longestStep is as far as a slope is trusted.
	longestStep = 0.5
	// The overshoot doubles for overshootCycle steps, up to the length of the step itself, and then starts over.
	overshootCycle = 12
)

// relax moves u to where the violation would end if it were linear, and somewhat beyond (the relaxation method of
// Motzkin and Schoenberg, 1954). A small overshoot finds a thin slab, and a large one gets into a sharp corner.
// It reports whether there was a slope.
func (w Walker) relax(u []float64, movable []int, violation float64, step int) bool {
	gradient := make([]float64, len(u))
	for _, k := range movable {
		gradient[k] = w.slope(u, k, violation)
	}
	steepness := floats.Norm(gradient, 2)
	if steepness == 0 || !xmath.IsFinite(steepness) {
		return false
	}
	halvings := overshootCycle - 1 - step%overshootCycle
	overshoot := math.Ldexp(1, -halvings)
	length := min(violation/steepness*(1+overshoot)+edgeMargin, longestStep)
	for k, slope := range gradient {
		u[k] -= length * slope / steepness
		levels := w.Dims[k].Levels
		if levels > 0 && slope != 0 {
			// Dither by up to half a level, or a short step would always be rounded away.
			u[k] += (w.rng.Float64() - 0.5) / float64(levels)
		}
	}
	return true
}

// slope estimates the derivative of the violation by one coordinate. It is zero where there is none, and where the
// way down leads out of the cube.
func (w Walker) slope(u []float64, k int, violation float64) float64 {
	dim, at := w.Dims[k], u[k]
	switchesOthers := dim.Levels > 0 && dim.Decides
	if math.IsNaN(at) || dim.Unordered || dim.Levels == 1 || switchesOthers {
		return 0
	}
	below, above := dim.neighbours(at)
	beside := above
	if above == at || above == 1 {
		beside = below
	}
	u[k] = beside
	slope := (w.Guides.Violation(u) - violation) / (beside - at)
	u[k] = at

	canDescend := slope > 0 && below < at || slope < 0 && above > at
	if !canDescend {
		return 0
	}
	return slope
}

// neighbours are the nearest coordinates to either side that give other values. They stop at the ends.
func (d Dim) neighbours(at float64) (below, above float64) {
	if d.Levels == 0 {
		return max(at-finiteDifference, 0), min(at+finiteDifference, 1)
	}
	level := d.Level(at)
	return d.At(max(level-1, 0)), d.At(min(level+1, d.Levels-1))
}
