package space

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tune/tune/internal/xmath"
)

// Number gives the value of an int or a float64, and reports whether it was one.
func Number(value any) (float64, bool) {
	if n, isInt := value.(int); isInt {
		return float64(n), true
	}
	v, isFloat := value.(float64)
	return v, isFloat
}

func isNumber(value any) bool {
	_, ok := Number(value)
	return ok
}

// asFloat is Number for a value that is known to be one.
func asFloat(value any) float64 {
	v, _ := Number(value)
	return v
}

// identity is what values are compared by. It makes the int 2 and the float64 2 equal.
func identity(value any) any {
	if v, ok := Number(value); ok {
		return v
	}
	return value
}

// isStorable reports whether storing a value as JSON would leave it as it is.
func isStorable(value any) bool {
	switch v := value.(type) {
	case float64:
		return xmath.IsFinite(v)
	case int:
		return math.Abs(float64(v)) < largestExactInt
	case string:
		return utf8.ValidString(v)
	case bool:
		return true
	default:
		return false
	}
}

// Canonical makes a value plain, and gives a number the Go type that the parameter's values have.
func (s Spec) Canonical(value any) any {
	value = s.plain(value)
	v, ok := Number(value)
	if !ok {
		return value
	}
	wantsInt := s.holdsInts()
	if s.Kind == ChoiceKind && len(s.Values) > 0 {
		like := max(s.indexOf(value), 0) // a number that is no choice takes the type of the first
		_, wantsInt = s.Values[like].(int)
	}
	if wantsInt && isExactInt(v) {
		return int(v)
	}
	if _, isFloat := value.(float64); isFloat {
		return value // returning v would allocate
	}
	return v
}

// Retyped gives the values of a parameter that was read from JSON, which has one type of number, their Go types.
// The numbers of a choice become ints if they are all whole.
func (s Spec) Retyped() Spec {
	needsFloat := func(value any) bool {
		v, isFloat := value.(float64)
		return isFloat && !isExactInt(v)
	}
	if s.Kind == ChoiceKind && !slices.ContainsFunc(s.Values, needsFloat) {
		s.Values = slices.Clone(s.Values)
		for i, v := range s.Values {
			s.Values[i] = Spec{Kind: IntKind}.Canonical(v)
		}
	}
	s.Default = s.Canonical(s.Default)
	return s
}

// Contains reports whether a value is within the range, or among the choices.
func (s Spec) Contains(value any) bool {
	value = s.plain(value)
	switch s.Kind {
	case BoolKind:
		_, isBool := value.(bool)
		return isBool
	case ChoiceKind:
		return s.indexOf(value) >= 0
	default:
		v, ok := Number(value)
		inRange := ok && s.Min <= v && v <= s.Max
		if inRange && s.Factor != 0 {
			_, isTerm := s.termAt(v)
			return isTerm
		}
		return inRange && s.fitsKind(v)
	}
}

// fitsKind reports whether a number is whole, if the parameter needs that.
func (s Spec) fitsKind(v float64) bool { return s.Kind != IntKind || isWhole(s.finestUnit().count(v)) }

// accept checks a plain value that was really used, and returns its canonical form.
// A number may lie outside the range.
func (s Spec) accept(value any) (any, error) {
	v, numeric := Number(value)
	switch {
	case !isStorable(value):
		return nil, fmt.Errorf("the %T %#[1]v is not a finite float64, an int, a string or a bool", value)
	case s.Kind == BoolKind && !s.Contains(value):
		return nil, fmt.Errorf("%q is not true or false", fmt.Sprint(value))
	case s.Kind == ChoiceKind && !s.Contains(value) && !(numeric && s.Numeric()):
		return nil, fmt.Errorf("%q is not one of %s", fmt.Sprint(value), s.listLevels())
	case s.Unit != "" && !numeric:
		return nil, fmt.Errorf("%q is not %s", fmt.Sprint(value), s.Measures().described())
	case s.Numeric() && !numeric:
		return nil, fmt.Errorf("%q is not a number", fmt.Sprint(value))
	case !s.fitsKind(v):
		return nil, fmt.Errorf("%s is not a whole number%s", s.Format(v), s.finestUnit().asSuffix())
	case s.Log && v <= 0:
		return nil, fmt.Errorf("%s is not above zero, as a log scale needs", s.Format(v))
	}
	if s.Factor != 0 {
		if term, isTerm := s.termAt(v); isTerm {
			value = term
		}
	}
	return s.Canonical(value), nil
}
