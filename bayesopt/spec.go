package bayesopt

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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

	Min  float64 `json:"min,omitzero"`
	Max  float64 `json:"max,omitzero"`
	Step float64 `json:"step,omitzero"`
	Log  bool    `json:"log,omitzero"`

	Values []any `json:"values,omitempty"`
	// Spellings, if given, holds each of the Values as it was written, such as 3.10 or 1e-3.
	Spellings []string `json:"spellings,omitempty"`
	Ordered   bool     `json:"ordered,omitzero"`

	Default any   `json:"default,omitzero"`
	When    *Rule `json:"when,omitzero"`
}

// Spec implements Param.
func (s Spec) Spec() Spec { return s }

// Validate reports what is wrong with the parameter, without naming it.
func (s Spec) Validate() error {
	if err := checkName(s.Name); err != nil {
		return err
	}
	var err error
	switch s.Kind {
	case FloatKind, IntKind:
		err = s.validateRange()
	case ChoiceKind:
		err = s.validateChoice()
	case BoolKind:
	default:
		err = fmt.Errorf("the type %q is not float, int, choice or bool", s.Kind)
	}
	if err == nil && s.Default != nil {
		if _, err = s.accept(s.Default); err != nil {
			return fmt.Errorf("the default: %w", err)
		}
	}
	return err
}

func checkName(name string) error {
	if name == "" || name != strings.TrimSpace(name) || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("the name %q is empty, starts or ends with a space, or is not plain text", name)
	}
	return nil
}

const largestExactInt = 1 << 53

func (s Spec) validateRange() error {
	whole := func(v float64) bool { return v == math.Trunc(v) && math.Abs(v) < largestExactInt }
	switch {
	case !finite(s.Max - s.Min):
		return fmt.Errorf("min and max are %v and %v: they and their difference must be finite", s.Min, s.Max)
	case s.Min > s.Max:
		return fmt.Errorf("min (%v) is above max (%v)", s.Min, s.Max)
	case s.Kind == IntKind && !(whole(s.Min) && whole(s.Max) && whole(s.Step)):
		return errors.New("min, max and step of an int must be whole numbers, under 2^53 in size")
	case s.Log && s.Min <= 0:
		return fmt.Errorf("min is %v: on a log scale it must be above zero", s.Min)
	case !finite(s.Step) || s.Step < 0:
		return fmt.Errorf("step is %v: it must be above zero", s.Step)
	case s.Step > (s.Max-s.Min)*(1+1e-9) && s.Min < s.Max:
		return fmt.Errorf("step (%v) is wider than the range from %v to %v", s.Step, s.Min, s.Max)
	case s.Step > 0 && (s.Max-s.Min)/s.Step >= largestExactInt:
		return fmt.Errorf("step (%v) is too fine for the range: leave it out", s.Step)
	}
	return nil
}

func (s Spec) validateChoice() error {
	if len(s.Values) == 0 || len(s.Values) > MaxChoices {
		return fmt.Errorf("a choice needs 1 to %d values, and has %d", MaxChoices, len(s.Values))
	}
	if s.Spellings != nil && len(s.Spellings) != len(s.Values) {
		return fmt.Errorf("there are %d spellings for %d values", len(s.Spellings), len(s.Values))
	}
	seen := map[any]bool{}
	for _, v := range s.Values {
		if !plain(v) {
			return fmt.Errorf("the value %#v is not a finite number under 2^53, valid text or a bool", v)
		}
		if seen[identity(v)] {
			return fmt.Errorf("the value %v is listed twice", v)
		}
		seen[identity(v)] = true
	}
	return nil
}

// plain reports whether storing a value would leave it as it is.
func plain(value any) bool {
	switch v := value.(type) {
	case float64:
		return finite(v)
	case int:
		return math.Abs(float64(v)) < largestExactInt
	case string:
		return utf8.ValidString(v)
	default:
		_, ok := v.(bool)
		return ok
	}
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func number(value any) (float64, bool) {
	if n, ok := value.(int); ok {
		return float64(n), true
	}
	v, ok := value.(float64)
	return v, ok
}

// identity makes the int 2 and the float64 2 equal.
func identity(value any) any {
	if v, ok := number(value); ok {
		return v
	}
	return value
}

func (s Spec) numeric() bool {
	if s.Kind == ChoiceKind {
		return !slices.ContainsFunc(s.Values, func(v any) bool { _, ok := number(v); return !ok })
	}
	return s.Kind != BoolKind
}

// Levels lists the values of a choice or a bool, in their order if they have one.
func (s Spec) Levels() []any {
	if s.Kind == BoolKind {
		return []any{false, true}
	}
	values := slices.Clone(s.Values)
	if s.Ordered && s.numeric() {
		slices.SortFunc(values, func(a, b any) int { return cmp.Compare(identity(a).(float64), identity(b).(float64)) })
	}
	return values
}

func (s Spec) indexOf(value any) int {
	value = identity(value)
	return slices.IndexFunc(s.Values, func(v any) bool { return identity(v) == value })
}

// canonical gives a number the Go type that the parameter's values have.
func (s Spec) canonical(value any) any {
	v, ok := number(value)
	if !ok {
		return value
	}
	whole := s.Kind == IntKind
	if s.Kind == ChoiceKind && len(s.Values) > 0 {
		_, whole = s.Values[max(s.indexOf(value), 0)].(int)
	}
	if whole && v == math.Trunc(v) && math.Abs(v) < largestExactInt {
		return int(v)
	}
	return v
}

// accept checks a value that was really used. A number may lie outside the range.
func (s Spec) accept(value any) (any, error) {
	v, isNumber := number(value)
	_, isBool := value.(bool)
	switch {
	case !plain(value):
		return nil, fmt.Errorf("%#v is not a finite float64, an int, a string or a bool", value)
	case s.Kind == BoolKind && !isBool:
		return nil, fmt.Errorf("%q is not true or false", fmt.Sprint(value))
	case s.Kind == ChoiceKind && s.indexOf(value) < 0 && !(isNumber && s.numeric()):
		return nil, fmt.Errorf("%q is not one of %s", fmt.Sprint(value), s.list())
	case s.numeric() && !isNumber:
		return nil, fmt.Errorf("%q is not a number", fmt.Sprint(value))
	case s.Kind == IntKind && v != math.Trunc(v):
		return nil, fmt.Errorf("%v is not a whole number", v)
	case s.Log && v <= 0:
		return nil, fmt.Errorf("%v is not above zero, as a log scale needs", v)
	}
	return s.canonical(value), nil
}

// Contains reports whether a value is within the range, or among the choices.
func (s Spec) Contains(value any) bool {
	switch v, isNumber := number(value); s.Kind {
	case BoolKind:
		return value == true || value == false
	case ChoiceKind:
		return s.indexOf(value) >= 0
	default:
		return isNumber && s.Min <= v && v <= s.Max && (s.Kind == FloatKind || v == math.Trunc(v))
	}
}

// Format writes a value as a program expects it: a choice as it was written, and a whole number
// without a point or an exponent.
func (s Spec) Format(value any) string {
	if i := s.indexOf(value); i >= 0 && s.Spellings != nil {
		return s.Spellings[i]
	}
	if v, ok := value.(float64); ok && (v == 0 || 1e-4 <= math.Abs(v) && math.Abs(v) < 1e21) {
		return strconv.FormatFloat(v+0, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// Parse reads a value from text. As in Study.Add, a number may lie outside the range. Letter
// case matters only between choices that differ in nothing else.
func (s Spec) Parse(text string) (any, error) {
	var alike []any
	for _, v := range s.Levels() {
		if spelling := s.Format(v); spelling == text {
			return v, nil
		} else if strings.EqualFold(spelling, text) {
			alike = append(alike, v)
		}
	}
	if len(alike) == 1 {
		return alike[0], nil
	}
	if s.Kind == BoolKind {
		if i := slices.Index([]string{"0", "1", "no", "yes", "off", "on"}, strings.ToLower(text)); i >= 0 {
			return i%2 == 1, nil
		}
	} else if v, err := strconv.ParseFloat(text, 64); err == nil && finite(v) && !strings.ContainsAny(text, "xX_") {
		return s.accept(v)
	}
	return s.accept(text)
}

func (s Spec) list() string {
	const shown = 12
	var words []string
	for _, v := range s.Levels() {
		if len(words) == shown {
			return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(s.Values)-shown)
		}
		words = append(words, s.Format(v))
	}
	return strings.Join(words, ", ")
}

// String describes the parameter's values.
func (s Spec) String() string {
	text := string(s.Kind)
	switch s.Kind {
	case FloatKind, IntKind:
		text += " from " + s.Format(s.Min) + " to " + s.Format(s.Max)
		if s.Step > 0 {
			text += " in steps of " + s.Format(s.Step)
		}
		if s.Log {
			text += ", on a log scale"
		}
	case ChoiceKind:
		if text = "one of " + s.list(); s.Ordered {
			text += " (ordered)"
		}
	case BoolKind:
	}
	if s.Default != nil {
		text += "; default " + s.Format(s.Default)
	}
	if s.When != nil {
		text += "; when " + cmp.Or(s.When.Text, "a Go function says so")
	}
	return text
}
