package space

import (
	"math"
	"math/big"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

// A Grid places a discrete parameter's levels between 0 and 1. Levels count its values, from 0.
type Grid interface {
	// Level is the one that is nearest to a coordinate.
	Level(u float64) int
	// At is a level's coordinate.
	At(level int) float64
}

// Level implements Grid.
func (a *Axis) Level(u float64) int {
	var level float64
	if a.isList() {
		level = math.Floor(u * float64(a.levels))
	} else {
		level = math.Round((a.scale.offsetAt(u) - a.scale.offset(a.Min)) / a.Step)
	}
	return int(xmath.Clamp(level, 0, float64(a.levels-1)))
}

// At implements Grid.
func (a *Axis) At(level int) float64 {
	if a.isList() {
		return (float64(level) + 0.5) / float64(a.levels) // the middle of its cell
	}
	return a.coordinate(a.stepAt(level))
}

// valueAt is the value of a level.
func (a *Axis) valueAt(level int) any {
	if a.isList() {
		return a.values[level]
	}
	return a.Canonical(a.stepAt(level))
}

// stepAt is Min + level × Step as it comes out in decimals: 0.3, and not 0.30000000000000004.
func (a *Axis) stepAt(level int) float64 {
	if a.scale.narrow && !a.holdsInts() { // floats have no digits to spare for rounding
		exact := big.NewRat(int64(level), 1)
		exact.Mul(exact, decimal.Of(a.Step))
		exact.Add(exact, decimal.Of(a.Min))
		return min(decimal.Nearest(exact), a.Max)
	}
	return min(rounded(a.Min+float64(level)*a.Step, a.decimals), a.Max)
}

// missedStep finds the step that a number misses only by rounding, if there is one.
func (a *Axis) missedStep(v float64) (float64, bool) {
	if a.isContinuous() || a.isList() {
		return 0, false
	}
	nearest := a.stepAt(a.Level(a.coordinate(v)))
	return nearest, nearest != v && math.Abs(nearest-v) < stepTolerance*a.declared.Step
}
