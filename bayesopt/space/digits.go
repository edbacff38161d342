package space

import (
	"math"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/bayesopt/space/rule"
	"github.com/tune/tune/internal/xmath"
)

// This file rounds the values of a continuous range.

// Digits finer than 10^-rangeDigits of a continuous range would only make commands hard to read.
const rangeDigits = 7

// long rounds a number of a continuous range to as many digits as its values may have.
func (a *Axis) long(v float64) float64 {
	if a.tied && a.Min < v && v < a.Max {
		return a.roundedTo(v, a.solvedPlaces)
	}
	return a.short(v)
}

// short rounds a number of a continuous range to the digits that are worth reading.
func (a *Axis) short(v float64) float64 {
	if v <= a.Min || v >= a.Max {
		return xmath.Clamp(v, a.Min, a.Max)
	}
	return a.roundedTo(v, a.shortPlaces(v))
}

// grain is the distance between the short numbers near one.
func (a *Axis) grain(v float64) float64 { return math.Pow10(-a.shortPlaces(v)) * a.unit().size }

func (a *Axis) shortPlaces(v float64) int {
	extent := a.Max - a.Min
	if a.Log {
		extent = min(extent, v) // small values need finer digits
	}
	places := rangeDigits - int(math.Floor(math.Log10(extent/a.unit().size)))
	if a.tied {
		return min(places, a.solvedPlaces)
	}
	return places
}

// roundedTo counts decimal places in the unit that values are passed in.
func (a *Axis) roundedTo(v float64, places int) float64 {
	passedIn := a.unit()
	return xmath.Clamp(passedIn.times(rounded(v/passedIn.size, places)), a.Min, a.Max)
}

// solvedDigits is as many as come through a coordinate and a sum of floats unharmed.
const solvedDigits = 13

// tie marks the axes of an equality. A continuous one may have to take what the others leave, and needs more digits.
func (e *Encoding) tie(linear *rule.Linear) {
	if linear.Relation != rule.Equal {
		return
	}
	weights := map[*Axis]float64{}
	largestTerm := 0.0
	for name, exact := range linear.Weights {
		a := e.axis(name)
		if weight := decimal.Nearest(exact); weight != 0 {
			weights[a] = weight
			largestTerm = max(largestTerm, math.Abs(weight)*a.largest())
		}
	}
	for a, weight := range weights {
		isAlone := len(weights) == 1
		if isAlone && !a.needsDigitsFor(decimal.Nearest(linear.Bound)/weight) {
			return
		}
		wholeDigits := int(math.Ceil(math.Log10(largestTerm / math.Abs(weight) / a.unit().size)))
		places := solvedDigits - wholeDigits
		if !a.tied || places > a.solvedPlaces {
			a.solvedPlaces = places
		}
		a.tied = true
	}
}

func (a *Axis) needsDigitsFor(v float64) bool {
	return a.isContinuous() && a.Min < v && v < a.Max && a.short(v) != v
}
