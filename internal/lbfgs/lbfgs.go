// Package lbfgs minimizes a smooth function in a box, by projected L-BFGS.
//
// The caller evaluates the function, so several searches can share one batched evaluation.
// Sections and algorithms are cited from Nocedal and Wright, Numerical Optimization, second edition.
package lbfgs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
)

const (
	// memory is the number of corrections that are kept. It is generous, as they cost little beside an evaluation.
	memory = 20

	// The usual constants of the Wolfe conditions (section 3.1).
	sufficientDecrease = 1e-4
	curvatureCondition = 0.9

	// A rejected step shrinks by a factor between these, so that backtracking neither stalls nor collapses.
	minShrink = 0.1
	maxShrink = 0.5
	// blindShrink is the factor where there is nothing to interpolate.
	blindShrink = 0.2
	// Backtracking ends when the step promises this many times less than the tolerance.
	backtrackMargin = 10

	// expansion lengthens steps for as long as the function falls without curving upward.
	expansion = 3
)

// Settings bound a search.
type Settings struct {
	Lower, Upper []float64
	// FirstStep and MaxStep limit how far a coordinate moves in the first step and in any step.
	FirstStep, MaxStep float64
	// The search ends when a step has gained, and the next promises, less than Tolerance.
	Tolerance float64
}

// A Search descends from one start. Call Tell with the value at Next until Next is nil.
type Search struct {
	Settings

	// The best point so far. The gradient is nil until the first Tell.
	x        []float64
	value    float64
	gradient []float64

	// The line search tries next, which is x + step·direction projected onto the box.
	direction []float64
	step      float64
	next      []float64

	initialStep float64      // of each line search: 1, unless it has been expanded
	history     []correction // oldest first
	done        bool
}

// A correction is what one step showed of the curvature: the textbook's pair (s, y).
type correction struct {
	move           []float64
	gradientChange []float64
}

// New starts a search at the point of the box nearest to start.
func New(start []float64, settings Settings) *Search {
	s := &Search{
		Settings:    settings,
		x:           slices.Clone(start),
		value:       math.Inf(1),
		direction:   make([]float64, len(start)),
		next:        make([]float64, len(start)),
		initialStep: 1,
	}
	s.project()
	copy(s.x, s.next)
	return s
}

// Next is the point to evaluate, or nil when the search has ended.
func (s *Search) Next() []float64 {
	if s.done {
		return nil
	}
	return s.next
}

// Best is the lowest point so far. Its value is +Inf if no evaluation was finite.
func (s *Search) Best() (x []float64, value float64) { return s.x, s.value }

// Tell takes the value and gradient at Next. A value that is not finite turns the search back.
func (s *Search) Tell(value float64, gradient []float64) {
	finite := xmath.IsFinite(value + floats.Sum(gradient))
	if s.gradient == nil { // the start
		if !finite {
			s.done = true
			return
		}
		s.value = value
		s.gradient = slices.Clone(gradient)
		s.startLineSearch(math.Inf(1))
		return
	}

	move := floats.SubTo(make([]float64, len(s.x)), s.next, s.x)
	slope := floats.Dot(move, s.gradient) // along the whole move
	switch {
	case !finite:
		s.backtrack(blindShrink, slope)
	case value > s.value+sufficientDecrease*min(slope, 0):
		s.backtrack(s.interpolate(value, slope), slope)
	default:
		s.updateCurvature(move, gradient, slope)
		s.accept(value, gradient)
	}
}

// interpolate fits a parabola to a rejected step, and returns the share of the step at its lowest point (section 3.5).
func (s *Search) interpolate(value, slope float64) float64 {
	if !(slope < 0) { // the projection has turned the move uphill
		return blindShrink
	}
	lowest := slope / (2 * (s.value + slope - value))
	return xmath.Clamp(lowest, minShrink, maxShrink)
}

// backtrack shortens the step by a factor.
func (s *Search) backtrack(shrink, slope float64) {
	s.step *= shrink
	s.done = math.Abs(slope)*shrink <= s.Tolerance/backtrackMargin
	s.project()
}

// updateCurvature learns from a move that is about to be accepted, and the gradient at its end.
func (s *Search) updateCurvature(move, gradient []float64, slope float64) {
	change := floats.SubTo(make([]float64, len(s.x)), gradient, s.gradient)
	if floats.Dot(move, change) > 0 {
		if len(s.history) == memory {
			s.history = s.history[1:]
		}
		s.history = append(s.history, correction{move: move, gradientChange: change})
		s.initialStep = 1
	} else if floats.Dot(move, gradient) < curvatureCondition*slope {
		s.initialStep *= expansion
	}
}

// accept moves the search to next.
func (s *Search) accept(value float64, gradient []float64) {
	gain := s.value - value
	s.value = value
	copy(s.x, s.next)
	copy(s.gradient, gradient)
	s.startLineSearch(gain)
}

// startLineSearch chooses a direction among the coordinates that no bound holds, and a first step along it.
// It ends the search if that step promises little, and the last has gained little.
func (s *Search) startLineSearch(lastGain float64) {
	free := make([]int, 0, len(s.x))
	clear(s.direction)
	for i, g := range s.gradient {
		if s.isFree(i) {
			free = append(free, i)
			s.direction[i] = -g
		}
	}
	knowsCurvature := s.applyInverseHessian(free)
	longest := floats.Norm(s.direction, math.Inf(1))
	if !(longest > 0) || math.IsInf(1/longest, 0) {
		s.done = true
		return
	}

	s.step = s.initialStep
	if !knowsCurvature {
		s.step *= s.FirstStep / longest
	}
	s.step = min(s.step, s.MaxStep/longest)
	promisedGain := -s.step * floats.Dot(s.direction, s.gradient)
	s.done = max(lastGain, promisedGain) <= s.Tolerance
	s.project()
}

// isFree tells whether coordinate i is inside its bounds, or on one from which the descent leads inward.
func (s *Search) isFree(i int) bool {
	canFall := s.x[i] > s.Lower[i]
	canRise := s.x[i] < s.Upper[i]
	switch g := s.gradient[i]; {
	case g > 0:
		return canFall
	case g < 0:
		return canRise
	default:
		return canFall && canRise
	}
}

// applyInverseHessian multiplies the direction by the estimate of the inverse Hessian on the free coordinates,
// by the two-loop recursion (algorithm 7.4). It reports whether any curvature was known.
func (s *Search) applyInverseHessian(free []int) bool {
	dot := func(a, b []float64) float64 {
		sum := 0.0
		for _, i := range free {
			sum += a[i] * b[i]
		}
		return sum
	}
	addToDirection := func(factor float64, v []float64) {
		for _, i := range free {
			s.direction[i] += factor * v[i]
		}
	}

	// A correction that does not curve upward on the free coordinates is skipped.
	var curvatures, alphas [memory]float64
	gamma := 0.0 // scales the first estimate, the identity, by the newest correction (equation 7.20)
	for k, c := range slices.Backward(s.history) {
		curvatures[k] = dot(c.move, c.gradientChange)
		if !(curvatures[k] > 0) {
			continue
		}
		alphas[k] = dot(c.move, s.direction) / curvatures[k]
		addToDirection(-alphas[k], c.gradientChange)
		if gamma == 0 {
			gamma = curvatures[k] / dot(c.gradientChange, c.gradientChange)
		}
	}
	if gamma == 0 {
		return false
	}
	floats.Scale(gamma, s.direction)
	for k, c := range s.history {
		if curvatures[k] > 0 {
			beta := dot(c.gradientChange, s.direction) / curvatures[k]
			addToDirection(alphas[k]-beta, c.move)
		}
	}
	return true
}

// project sets next from the step and the direction.
func (s *Search) project() {
	for i, x := range s.x {
		s.next[i] = xmath.Clamp(x+s.step*s.direction[i], s.Lower[i], s.Upper[i])
	}
}
