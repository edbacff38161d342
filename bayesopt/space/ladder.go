package space

// A range with a factor is a ladder, whose rungs are Min × Factor^level.

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

const (
	// rungBits keep the error of a power far under what a float64 shows.
	rungBits = 128
	// rungTolerance is the share of itself by which a number may miss a rung, through rounding.
	rungTolerance = 1e-12
	// With smallestFactor, rungs lie much further apart than that.
	smallestFactor = 1 + 1e-6
)

// Rungs lists the values of a valid range that has a factor. It is empty for any other parameter.
func (s Spec) Rungs() []any {
	if s.Factor == 0 {
		return nil
	}
	rungs := make([]any, s.topRung()+1)
	for level := range rungs {
		rungs[level] = s.Canonical(s.rung(level))
	}
	return rungs
}

// height is the level of a number, which has a fraction between two rungs.
func (s Spec) height(v float64) float64 { return (math.Log(v) - math.Log(s.Min)) / math.Log(s.Factor) }

// topRung is the level of the last rung that is not above Max.
func (s Spec) topRung() int {
	level := int(math.Round(s.height(s.Max)))
	if s.power(level) > s.Max && !s.missesByRounding(s.Max, s.power(level)) {
		return level - 1
	}
	return level
}

func (s Spec) rung(level int) float64 { return min(s.power(level), s.Max) }

// power is Min × Factor^level as it comes out in decimals: 0.001, and not 0.0010000000000000002.
func (s Spec) power(level int) float64 {
	precise := func(v float64) *big.Float { return new(big.Float).SetPrec(rungBits).SetRat(decimal.Of(v)) }
	product, square := precise(s.unit().count(s.Min)), precise(s.Factor)
	for ; level > 0; level /= 2 {
		if level%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	count, _ := product.Float64()
	return s.unit().times(count)
}

func (s Spec) missesByRounding(v, rung float64) bool {
	return s.Kind == FloatKind && math.Abs(v-rung) <= rungTolerance*v
}

// rungAt finds the rung that a number is, or misses only by rounding.
func (s Spec) rungAt(v float64) (float64, bool) {
	if v <= 0 {
		return 0, false
	}
	nearest := s.rung(int(xmath.Clamp(math.Round(s.height(v)), 0, float64(s.topRung()))))
	return nearest, nearest == v || s.missesByRounding(v, nearest)
}

func (s Spec) validateFactor() error {
	switch {
	case !xmath.IsFinite(s.Factor) || s.Factor <= 1:
		return fmt.Errorf("factor is %v: it must be above 1", s.Factor)
	case s.Step != 0:
		return errors.New("give a step or a factor, and not both")
	case s.Min <= 0:
		return fmt.Errorf("min is %s: with a factor it must be above zero", s.Format(s.Min))
	case s.Kind == IntKind && !isWhole(s.Factor):
		return fmt.Errorf("factor is %v: that of an int must be whole; or use a float, or a choice", s.Factor)
	case s.Factor < smallestFactor || s.topRung() >= MaxChoices:
		return fmt.Errorf("factor (%v) is too fine, or gives over %d values: use log instead", s.Factor, MaxChoices)
	case s.Min < s.Max && s.topRung() == 0:
		const tooWide = "factor (%v) is wider than the range from %s to %s"
		return fmt.Errorf(tooWide, s.Factor, s.Format(s.Min), s.Format(s.Max))
	}
	return nil
}
