package space

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

// The limits of a space, far above what a search can make use of.
const (
	MaxParams  = 1000
	MaxChoices = 10_000
)

// A Kind is the type of a parameter.
type Kind string

// The kinds of parameter.
const (
	FloatKind  Kind = "float"
	IntKind    Kind = "int"
	ChoiceKind Kind = "choice"
	BoolKind   Kind = "bool"
)

// A Spec describes a parameter as data. It is what a study stores.
type Spec struct {
	Name string `json:"name"`
	Kind Kind   `json:"type"`

	// These describe a float or an int. Both ends are included, and a Step of zero is none.
	Min  float64 `json:"min,omitzero"`
	Max  float64 `json:"max,omitzero"`
	Step float64 `json:"step,omitzero"`
	Log  bool    `json:"log,omitzero"`
	// Factor, unless it is zero, keeps the values to Min times its powers. The scale is then logarithmic.
	Factor float64 `json:"factor,omitzero"`

	// Unit makes a float or an int a size or a duration, and is how values are written, such as MB or ms. An int is
	// searched in whole numbers of it. The values, Min, Max, Step and Default are in bytes or seconds all the same.
	Unit string `json:"unit,omitzero"`
	// Measure tells which of the two. It may be left out for the unit m, but then no rule can read the parameter.
	Measure Measure `json:"measure,omitzero"`

	// Values lists those of a choice.
	Values []any `json:"values,omitempty"`
	// Spellings, if given, holds each of the Values as it was written, such as 3.10 or 1e-3.
	Spellings []string `json:"spellings,omitempty"`
	// Lists tells that those of the Values which are the text of a JSON array stand for lists: see [ParseList].
	Lists bool `json:"lists,omitzero"`
	// Ordered tells that neighbours among the values behave alike.
	Ordered bool `json:"ordered,omitzero"`
	// Descriptors, unless it is nil, has a row for each of the Values.
	Descriptors *Descriptors `json:"descriptors,omitzero"`

	// Context tells that the value is given with each trial, and never chosen, as the day's humidity is.
	Context bool `json:"context,omitzero"`

	// Default is the value in use today, or nil.
	Default any `json:"default,omitzero"`
	// When is the condition under which the parameter is active. With nil, it always is.
	When *Rule `json:"when,omitzero"`
}

// Spec implements Param. It makes values of named types plain.
func (s Spec) Spec() Spec {
	s.Log = s.Log || s.Factor != 0
	s.Default = s.plain(s.Default)
	s.Values = slices.Clone(s.Values)
	for i, v := range s.Values {
		s.Values[i] = s.plain(v)
	}
	return s
}

// Numeric reports whether all the parameter's values are numbers.
func (s Spec) Numeric() bool {
	if s.Kind == ChoiceKind {
		return !slices.ContainsFunc(s.Values, func(v any) bool { return !isNumber(v) })
	}
	return s.Kind != BoolKind
}

// Levels lists the values of a choice or a bool, in their order if they have one.
func (s Spec) Levels() []any {
	if s.Kind == BoolKind {
		return []any{false, true}
	}
	values := slices.Clone(s.Values)
	if s.Ordered && s.Numeric() {
		slices.SortFunc(values, func(a, b any) int { return cmp.Compare(asFloat(a), asFloat(b)) })
	}
	return values
}

// indexOf is the place of a value among those of a choice, or -1.
func (s Spec) indexOf(value any) int {
	wanted := identity(value)
	return slices.IndexFunc(s.Values, func(v any) bool { return identity(v) == wanted })
}

// width is the difference of a range's ends as they are written. That of the floats may be far off, if they are close.
func (s Spec) width() float64 {
	if !xmath.IsFinite(s.Max - s.Min) {
		return s.Max - s.Min
	}
	return decimal.Nearest(new(big.Rat).Sub(decimal.Of(s.Max), decimal.Of(s.Min)))
}

// magnitude is the larger absolute value of a range's ends.
func (s Spec) magnitude() float64 { return max(math.Abs(s.Min), math.Abs(s.Max)) }

// largest is the greatest absolute value of a numeric parameter.
func (s Spec) largest() float64 {
	largest := s.magnitude()
	for _, value := range s.Values {
		if v, isNumber := Number(value); isNumber {
			largest = max(largest, math.Abs(v))
		}
	}
	return largest
}
