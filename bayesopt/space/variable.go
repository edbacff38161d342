package space

import (
	"math"
	"math/big"
	"slices"
	"sort"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

// A variable is a parameter that linear rules read. While they are solved, it may lie between its values.
type variable struct {
	*Axis
	k         int // the place of its coordinate
	low, high float64
	// step divides the differences of a discrete one's values.
	step *big.Rat
	// numbers holds those of a list, in rising order.
	numbers []float64
}

func newVariable(a *Axis, k int) *variable {
	v := &variable{Axis: a, k: k, low: a.Min, high: a.Max}
	if a.isContinuous() {
		return v
	}
	v.step = decimal.Of(a.Step)
	for _, value := range a.values {
		v.numbers = append(v.numbers, asFloat(value))
		v.step = commonStep(v.step, new(big.Rat).Sub(decimal.Of(asFloat(value)), decimal.Of(v.numbers[0])))
	}
	slices.Sort(v.numbers)
	v.low, v.high = v.number(0), v.number(a.levels-1)
	return v
}

// number counts a discrete variable's values from the lowest. Past the ends it is infinite.
func (v *variable) number(rank int) float64 {
	switch {
	case rank < 0 || rank >= v.levels:
		return math.Inf(rank)
	case v.isList():
		return v.numbers[rank]
	default:
		return v.stepAt(rank)
	}
}

// Around implements polytope.Lattice.
func (v *variable) Around(x float64) (below, nearest, above float64) {
	var rank int
	if v.isList() {
		rank = sort.Search(v.levels-1, func(i int) bool { return x-v.numbers[i] <= v.numbers[i+1]-x })
	} else {
		rank = int(xmath.Clamp(math.Round((x-v.low)/v.Step), 0, float64(v.levels-1)))
	}
	return v.number(rank - 1), v.number(rank), v.number(rank + 1)
}

// meanStep is negative for a continuous variable.
func (v *variable) meanStep() float64 {
	if v.isContinuous() {
		return -1
	}
	return (v.high - v.low) / float64(max(v.levels-1, 1))
}

// isEven reports whether the coordinate is linear in the value, or as good as.
func (v *variable) isEven() bool { return !v.Log && !v.isList() }

// at gives the number at a coordinate, without rounding. On an even scale it goes on past the ends.
func (v *variable) at(u float64) float64 {
	switch {
	case v.isEven():
		return v.scale.number(u)
	case !v.isList():
		return v.scale.number(xmath.Clamp(u, 0, 1))
	case !v.Ordered || v.levels == 1:
		return asFloat(v.Decode(u))
	}
	place := xmath.Clamp(u*float64(v.levels)-0.5, 0, float64(v.levels-1))
	below := min(int(place), v.levels-2)
	return v.numbers[below] + (place-float64(below))*(v.numbers[below+1]-v.numbers[below])
}

// place is the inverse of at.
func (v *variable) place(x float64) float64 {
	switch {
	case !v.isList():
		return v.coordinate(xmath.Clamp(x, v.low, v.high))
	case v.Ordered && v.levels > 1:
		return v.interpolate(x)
	}
	_, nearest, _ := v.Around(x)
	return v.Encode(nearest)
}

// leastRate keeps the lowest values of a log scale movable, as a share of the range.
const leastRate = 1e-6

// rate is how fast the number grows with the coordinate. It is above zero.
func (v *variable) rate(u float64) float64 {
	width := v.high - v.low
	switch {
	case width == 0:
		return 1
	case v.isEven() || v.isList() && !v.Ordered:
		return width
	}
	reach := finiteDifference
	if v.isList() {
		reach = 1 / float64(v.levels)
	}
	u = xmath.Clamp(u, 0, 1)
	return max((v.at(u+reach)-v.at(u-reach))/(2*reach), leastRate*width)
}
