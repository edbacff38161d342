package history

import (
	"math"
	"math/bits"
	"slices"
	"sort"
)

// A Curve is a metric's course during a run. It keeps the first 128 steps, 64 more for each
// doubling of their number, and the last. It leaves out values that are not finite.
type Curve struct {
	Steps  []int     `json:"steps"` // from 1
	Values []float64 `json:"values"`
	// Positions places each step on the run's own axis, such as its epoch. It is nil while that is the step's number.
	Positions []float64 `json:"positions,omitempty"`
	// Diverged counts the steps after the last of Steps. None of them had a finite value.
	Diverged int `json:"diverged,omitzero"`
}

// Extend adds the next step. It may write to the curve's arrays.
func (c Curve) Extend(value float64) Curve { return c.ExtendAt(float64(c.Reported()+1), value) }

// ExtendAt is Extend for a step at a position. If that lies before the curve's end, the run has gone back,
// and the step replaces those from there on.
func (c Curve) ExtendAt(position, value float64) Curve {
	if len(c.Steps) > 0 && position < c.End() {
		c = c.Before(position)
	}
	if !finite(value) {
		c.Diverged++
		return c
	}
	step := c.Reported() + 1
	if c.Length() > 0 && !isKept(c.Length()) { // it was there only for being the last
		c = c.first(len(c.Steps) - 1)
	}
	if c.Positions == nil && position != float64(step) {
		c.Positions = make([]float64, len(c.Steps))
		for i, earlier := range c.Steps {
			c.Positions[i] = float64(earlier)
		}
	}
	if c.Positions != nil {
		c.Positions = append(c.Positions, position)
	}
	return Curve{Steps: append(c.Steps, step), Values: append(c.Values, value), Positions: c.Positions}
}

// Before is the part of the curve that lies before a position. It shares the curve's arrays.
func (c Curve) Before(position float64) Curve { return c.first(c.countBefore(position)) }

func (c Curve) first(count int) Curve {
	part := Curve{Steps: c.Steps[:count], Values: c.Values[:count]}
	if c.Positions != nil {
		part.Positions = c.Positions[:count]
	}
	return part
}

func (c Curve) countBefore(position float64) int {
	return sort.Search(len(c.Steps), func(i int) bool { return c.Position(i) >= position })
}

// Position is where Values[i] lies on the run's axis.
func (c Curve) Position(i int) float64 {
	if c.Positions == nil {
		return float64(c.Steps[i])
	}
	return c.Positions[i]
}

// End is the position of the last finite value, or 0 if there is none.
func (c Curve) End() float64 {
	if len(c.Steps) == 0 {
		return 0
	}
	return c.Position(len(c.Steps) - 1)
}

// StepsTo is how many steps the run takes to get to a position: as it did or, past its end, at its pace so far.
// It is 0 while that cannot be told.
func (c Curve) StepsTo(position float64) int {
	if c.Positions == nil {
		return int(math.Ceil(min(position, math.MaxInt32)))
	}
	if i := c.countBefore(position); i < len(c.Steps) {
		return c.Steps[i]
	}
	if len(c.Steps) == 0 || c.End() == c.Position(0) {
		return 0
	}
	pace := (c.End() - c.Position(0)) / float64(c.Length()-c.Steps[0])
	return c.Length() + int(math.Ceil(min((position-c.End())/pace, math.MaxInt32)))
}

// keptBits makes a curve grow with the logarithm of its steps, and leaves no gap wider than a 64th of the way there.
const keptBits = 7

// isKept reports whether a step stays in a curve: whether it has at most keptBits significant bits.
func isKept(step int) bool {
	stride := 1 << max(bits.Len(uint(step))-keptBits, 0)
	return step%stride == 0
}

// Clone returns a curve with arrays of its own.
func (c Curve) Clone() Curve {
	c.Steps = slices.Clone(c.Steps)
	c.Values = slices.Clone(c.Values)
	c.Positions = slices.Clone(c.Positions)
	return c
}

// Reported counts all the steps, finite or not.
func (c Curve) Reported() int { return c.Length() + c.Diverged }

// Length is the number of the last step with a finite value.
func (c Curve) Length() int {
	if len(c.Steps) == 0 {
		return 0
	}
	return c.Steps[len(c.Steps)-1]
}

// Lowest is the least of sign × value up to a step, and whether the curve got that far.
func (c Curve) Lowest(step int, sign float64) (lowest float64, reached bool) {
	count := sort.SearchInts(c.Steps, step+1)
	if count == 0 || c.Length() < step {
		return 0, false
	}
	if sign < 0 {
		return -slices.Max(c.Values[:count]), true
	}
	return slices.Min(c.Values[:count]), true
}
