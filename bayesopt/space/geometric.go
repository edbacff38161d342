package space

// A range with a factor is a geometric progression, whose terms are Min × Factor^level.

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

const (
	// powerBits keep the error of a power far under what a float64 shows.
	powerBits = 128
	// termTolerance is the share of itself by which a number may miss a term, through rounding.
	termTolerance = 1e-12
	// With smallestFactor, terms lie much further apart than that.
	smallestFactor = 1 + 1e-6
)

// terms lists the values of a valid range that has a factor.
func (s Spec) terms() []any {
	terms := make([]any, s.lastTerm()+1)
	for level := range terms {
		terms[level] = s.Canonical(s.term(level))
	}
	return terms
}

// exponent is the level of a number, which has a fraction between two terms.
func (s Spec) exponent(v float64) float64 {
	return (math.Log(v) - math.Log(s.Min)) / math.Log(s.Factor)
}

// lastTerm is the level of the last term that is not above Max.
func (s Spec) lastTerm() int {
	level := int(math.Round(s.exponent(s.Max)))
	if s.power(level) > s.Max && !s.missesByRounding(s.Max, s.power(level)) {
		return level - 1
	}
	return level
}

func (s Spec) term(level int) float64 { return min(s.power(level), s.Max) }

// power is Min × Factor^level as it comes out in decimals: 0.001, and not 0.0010000000000000002.
func (s Spec) power(level int) float64 {
	precise := func(v float64) *big.Float { return new(big.Float).SetPrec(powerBits).SetRat(decimal.Of(v)) }
	product := precise(s.unit().count(s.Min))
	square := precise(s.Factor)
	for ; level > 0; level /= 2 { // by repeated squaring
		if level%2 == 1 {
			product.Mul(product, square)
		}
		square.Mul(square, square)
	}
	count, _ := product.Float64()
	return s.unit().times(count)
}

func (s Spec) missesByRounding(v, term float64) bool {
	return s.Kind == FloatKind && math.Abs(v-term) <= termTolerance*v
}

// termAt finds the term that a number is, or misses only by rounding.
func (s Spec) termAt(v float64) (float64, bool) {
	if v <= 0 {
		return 0, false
	}
	nearest := s.term(int(xmath.Clamp(math.Round(s.exponent(v)), 0, float64(s.lastTerm()))))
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
	case s.Factor < smallestFactor || s.lastTerm() >= MaxChoices:
		return fmt.Errorf("factor (%v) is too fine, or gives over %d values: use log instead", s.Factor, MaxChoices)
	case s.Min < s.Max && s.lastTerm() == 0:
		const tooWide = "factor (%v) is wider than the range from %s to %s"
		return fmt.Errorf(tooWide, s.Factor, s.Format(s.Min), s.Format(s.Max))
	}
	return nil
}
