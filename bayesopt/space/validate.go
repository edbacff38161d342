package space

import (
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tune/tune/internal/xmath"
)

// CheckName reports what is wrong with the name of a parameter or a metric.
func CheckName(name string) error {
	trimmed := name != "" && name == strings.TrimSpace(name)
	printable := utf8.ValidString(name) && !strings.ContainsFunc(name, unicode.IsControl)
	if !trimmed || !printable {
		return fmt.Errorf("the name %q is empty, starts or ends with a space, or is not plain text", name)
	}
	return nil
}

// Validate reports what is wrong with the parameter, without naming it.
func (s Spec) Validate() error {
	if err := CheckName(s.Name); err != nil {
		return err
	}
	if err := s.validateUnit(); err != nil {
		return err
	}
	if err := s.validateValues(); err != nil {
		return err
	}
	if err := s.validateDescriptors(); err != nil {
		return err
	}
	if s.Default == nil {
		return nil
	}
	if _, err := s.accept(s.plain(s.Default)); err != nil {
		return fmt.Errorf("the default: %w", err)
	}
	return nil
}

func (s Spec) validateValues() error {
	if s.Factor != 0 && s.Kind != FloatKind && s.Kind != IntKind {
		return fmt.Errorf("a %s has no factor", s.Kind)
	}
	if s.Lists && s.Kind != ChoiceKind {
		return fmt.Errorf("a %s has no lists", s.Kind)
	}
	switch s.Kind {
	case FloatKind, IntKind:
		return s.validateRange()
	case ChoiceKind:
		return s.validateChoice()
	case BoolKind:
		return nil
	default:
		return fmt.Errorf("the type %q is not float, int, choice or bool", s.Kind)
	}
}

func (s Spec) validateRange() error {
	switch {
	case !xmath.IsFinite(s.Max - s.Min):
		return fmt.Errorf("min and max are %v and %v: they and their difference must be finite", s.Min, s.Max)
	case s.Min > s.Max:
		return fmt.Errorf("min (%s) is above max (%s)", s.Format(s.Min), s.Format(s.Max))
	case s.Kind == IntKind && !s.hasExactIntegers():
		const notWhole = "min, max and step of an int must be whole numbers%s, under 2^53 in size"
		return fmt.Errorf(notWhole, s.unit().asSuffix())
	case s.Factor != 0:
		return s.validateFactor()
	case s.Log && s.Min <= 0:
		return fmt.Errorf("min is %s: on a log scale it must be above zero", s.Format(s.Min))
	}
	return s.validateStep()
}

// fewestFloatsPerStep keeps neighbouring values apart, though each is rounded to a float64.
const fewestFloatsPerStep = 4

func (s Spec) validateStep() error {
	step := s.Format(s.Step)
	switch {
	case !xmath.IsFinite(s.Step) || s.Step < 0:
		return fmt.Errorf("step is %s: it must be above zero", step)
	case s.Step == 0 || s.Min == s.Max:
		return nil
	case s.Step > s.width()*(1+stepTolerance):
		return fmt.Errorf("step (%s) is wider than the range from %s to %s", step, s.Format(s.Min), s.Format(s.Max))
	case (s.Max-s.Min)/s.Step >= largestExactInt:
		return fmt.Errorf("step (%s) is too fine for the range: leave it out", step)
	case s.Step < fewestFloatsPerStep*spacing(s.magnitude()) && !s.hasExactIntegers():
		const tooFine = "step (%s) is too fine for numbers as large as %s: leave it out"
		return fmt.Errorf(tooFine, step, s.Format(s.magnitude()))
	}
	return nil
}

func (s Spec) hasExactIntegers() bool {
	isExact := func(v float64) bool { return isExactInt(s.unit().count(v)) && math.Abs(v) < largestExactInt }
	return isExact(s.Min) && isExact(s.Max) && isExact(s.Step)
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
		if !isStorable(v) {
			return fmt.Errorf("the value %#v is not a finite number under 2^53, valid text or a bool", v)
		}
		if seen[identity(v)] {
			return fmt.Errorf("the value %v is listed twice", v)
		}
		seen[identity(v)] = true
	}
	return nil
}
