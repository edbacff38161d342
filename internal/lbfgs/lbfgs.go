// Package lbfgs minimizes a smooth function in a box, by projected L-BFGS.
//
// The caller evaluates the function, so several searches can share one batched evaluation.
package lbfgs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	memory = 20
	// The Wolfe conditions (Nocedal and Wright, Numerical Optimization, section 3.1).
	sufficientDecrease, flattening = 1e-4, 0.9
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
	x, gradient     []float64
	value           float64
	next, direction []float64
	step            float64
	boost           float64 // lengthens steps where the function does not curve upward
	history         []pair
	done            bool
}

type pair struct{ move, change []float64 }

// New starts a search at the point of the box nearest to start.
func New(start []float64, settings Settings) *Search {
	s := &Search{
		Settings: settings, x: slices.Clone(start), value: math.Inf(1), boost: 1,
		next: make([]float64, len(start)), direction: make([]float64, len(start)),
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
	check := value + floats.Sum(gradient)
	finite := !math.IsNaN(check) && !math.IsInf(check, 0)
	if s.gradient == nil {
		if s.done = !finite; finite {
			s.value, s.gradient = value, slices.Clone(gradient)
			s.aim(math.Inf(1))
		}
		return
	}
	move := floats.SubTo(make([]float64, len(s.x)), s.next, s.x)
	slope := floats.Dot(move, s.gradient)
	if !finite || value > s.value+sufficientDecrease*min(slope, 0) {
		shrink := 0.2
		if finite && slope < 0 { // to the lowest point of the parabola through what is known
			shrink = min(max(slope/(2*(s.value+slope-value)), 0.1), 0.5)
		}
		s.step *= shrink
		s.done = math.Abs(slope)*shrink <= s.Tolerance/10
		s.project()
		return
	}
	change := floats.SubTo(make([]float64, len(s.x)), gradient, s.gradient)
	if floats.Dot(move, change) > 0 {
		s.history, s.boost = append(s.history[max(0, len(s.history)+1-memory):], pair{move, change}), 1
	} else if floats.Dot(move, gradient) < flattening*slope {
		s.boost *= 3
	}
	gain := s.value - value
	s.value = value
	copy(s.x, s.next)
	copy(s.gradient, gradient)
	s.aim(gain)
}

// aim chooses a direction among the coordinates that no bound holds.
func (s *Search) aim(gain float64) {
	free := make([]int, 0, len(s.x))
	clear(s.direction)
	for i, g := range s.gradient {
		if g > 0 && s.x[i] > s.Lower[i] || g < 0 && s.x[i] < s.Upper[i] || s.Lower[i] < s.x[i] && s.x[i] < s.Upper[i] {
			free, s.direction[i] = append(free, i), -g
		}
	}
	curved := s.applyInverseHessian(free)
	longest := floats.Norm(s.direction, math.Inf(1))
	if !(longest > 0) || math.IsInf(1/longest, 0) {
		s.done = true
		return
	}
	s.step = s.boost
	if !curved {
		s.step *= s.FirstStep / longest
	}
	s.step = min(s.step, s.MaxStep/longest)
	s.done = max(gain, -s.step*floats.Dot(s.direction, s.gradient)) <= s.Tolerance
	s.project()
}

// applyInverseHessian is the two-loop recursion (algorithm 7.4) on the free coordinates. It
// reports whether any curvature was known.
func (s *Search) applyInverseHessian(free []int) bool {
	dot := func(a, b []float64) (sum float64) {
		for _, i := range free {
			sum += a[i] * b[i]
		}
		return sum
	}
	add := func(scale float64, v []float64) {
		for _, i := range free {
			s.direction[i] += scale * v[i]
		}
	}
	var curvatures, weights [memory]float64
	scale := 0.0
	for k, p := range slices.Backward(s.history) {
		if curvatures[k] = dot(p.move, p.change); curvatures[k] > 0 {
			weights[k] = dot(p.move, s.direction) / curvatures[k]
			add(-weights[k], p.change)
			if scale == 0 {
				scale = curvatures[k] / dot(p.change, p.change)
			}
		}
	}
	if scale == 0 {
		return false
	}
	floats.Scale(scale, s.direction)
	for k, p := range s.history {
		if curvatures[k] > 0 {
			add(weights[k]-dot(p.change, s.direction)/curvatures[k], p.move)
		}
	}
	return true
}

func (s *Search) project() {
	for i, x := range s.x {
		s.next[i] = min(max(x+s.step*s.direction[i], s.Lower[i]), s.Upper[i])
	}
}
