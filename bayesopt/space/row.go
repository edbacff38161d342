package space

// This file turns a linear comparison into a row of the system.

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/bayesopt/internal/polytope"
	"github.com/tune/tune/bayesopt/space/rule"
	"github.com/tune/tune/internal/xmath"
)

// A sum is taken to be off by up to floatShare of its largest terms, through the rounding of floats.
const floatShare = 1e-13

// rowOf puts in the given values, and moves the bound to the nearest sum that the other parameters can make.
func (s *system) rowOf(linear *rule.Linear) *polytope.Row {
	bound := new(big.Rat).Set(linear.Bound)
	weights := map[int]*big.Rat{}
	magnitude := 0.0
	for _, name := range slices.Sorted(maps.Keys(linear.Weights)) {
		weight := linear.Weights[name]
		a := s.encoding.axis(name)
		magnitude += math.Abs(decimal.Nearest(weight)) * a.largest()
		if a.held != nil {
			bound.Sub(bound, new(big.Rat).Mul(weight, decimal.Of(asFloat(a.held))))
		} else if weight.Sign() != 0 {
			weights[s.column[name]] = weight
		}
	}
	unit := big.NewRat(1, 1)
	if len(weights) == 1 { // it then bounds its variable
		unit = slices.Collect(maps.Values(weights))[0]
	}
	scaled := func(r *big.Rat) float64 { return decimal.Nearest(new(big.Rat).Quo(r, unit)) }

	row := &polytope.Row{Tolerance: floatShare * magnitude / math.Abs(decimal.Nearest(unit))}
	for _, j := range slices.Sorted(maps.Keys(weights)) {
		row.Terms = append(row.Terms, polytope.Term{Var: j, Weight: scaled(weights[j])})
	}
	below, above := s.sumsAbout(weights, bound, linear.Relation == rule.Less)
	row.Low = math.Inf(-unit.Sign())
	row.High = scaled(below)
	if linear.Relation == rule.Equal {
		row.Low = scaled(above)
	}
	if unit.Sign() < 0 {
		row.Low, row.High = row.High, row.Low
	}
	return row
}

// sumsAbout returns the sums next to a bound that the variables' steps allow. With strictly, below is under it.
func (s *system) sumsAbout(weights map[int]*big.Rat, bound *big.Rat, strictly bool) (below, above *big.Rat) {
	first, step := new(big.Rat), new(big.Rat) // all sums are first plus a multiple of step
	finest := math.Inf(1)                     // the least change that a continuous variable can make
	least := 0.0                              // the lowest sum
	for j, weight := range weights {
		v := s.variables[j]
		w := decimal.Nearest(weight)
		least += min(w*v.low, w*v.high)
		if v.isContinuous() {
			finest = min(finest, math.Abs(w)*v.grain(v.low))
			continue
		}
		first.Add(first, new(big.Rat).Mul(weight, decimal.Of(v.low)))
		step = commonStep(step, new(big.Rat).Mul(weight, v.step))
	}
	allDiscrete := !xmath.IsFinite(finest)
	if allDiscrete && step.Sign() != 0 {
		return multiplesAbout(first, step, bound, strictly)
	}
	if strictly && !allDiscrete {
		if room := decimal.Nearest(bound) - least; room > 0 { // the ends of the ranges are values too
			finest = min(finest, room)
		}
		return new(big.Rat).Sub(bound, decimal.Of(finest)), bound
	}
	return bound, bound
}

func multiplesAbout(first, step, bound *big.Rat, strictly bool) (below, above *big.Rat) {
	steps := new(big.Rat).Sub(bound, first)
	steps.Quo(steps, step)
	below = new(big.Rat).SetInt(new(big.Int).Div(steps.Num(), steps.Denom()))
	below.Add(first, below.Mul(below, step))
	switch {
	case !steps.IsInt():
		return below, new(big.Rat).Add(below, step)
	case strictly:
		return below.Sub(below, step), bound
	default:
		return bound, bound
	}
}

// commonStep is the greatest common divisor of two fractions.
func commonStep(a, b *big.Rat) *big.Rat {
	times := func(x, y *big.Int) *big.Int { return new(big.Int).Mul(x, y) }
	divisor := new(big.Int).GCD(nil, nil, times(a.Num(), b.Denom()), times(b.Num(), a.Denom()))
	return new(big.Rat).SetFrac(divisor, times(a.Denom(), b.Denom()))
}
