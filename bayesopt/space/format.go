package space

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Numbers from smallestInFull to under largestInFull are written without an exponent, which some programs cannot read.
// Others would be too long.
const (
	smallestInFull = 1e-4
	largestInFull  = 1e21
)

// Format writes a value as a program expects it: a choice as it was written, a size or a duration with its unit,
// and a whole number without a point or an exponent.
func (s Spec) Format(value any) string {
	value = s.plain(value)
	if v, isNumber := Number(value); isNumber && s.Unit != "" {
		return s.formatQuantity(v)
	}
	if i := s.indexOf(value); i >= 0 && s.Spellings != nil {
		return s.Spellings[i]
	}
	if v, isFloat := value.(float64); isFloat && isWrittenInFull(v) {
		return strconv.FormatFloat(withoutNegativeZero(v), 'f', -1, 64)
	}
	return fmt.Sprint(value)
}

// JSON writes a value with a number as the program gets it, a size or a duration as that text, and a list as a list.
func (s Spec) JSON(value any) json.RawMessage {
	literal := []byte(s.Format(value))
	_, isText := value.(string)
	switch {
	case s.Unit != "":
		value = string(literal)
	case (!isText || s.IsList(value)) && json.Valid(literal):
		return literal
	}
	literal, _ = json.Marshal(value) // a parameter's value always encodes
	return literal
}

func isWrittenInFull(v float64) bool {
	return v == 0 || smallestInFull <= math.Abs(v) && math.Abs(v) < largestInFull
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
		if s.Factor != 0 {
			text += fmt.Sprintf(" by factors of %v", s.Factor)
		} else if s.Log {
			text += ", on a log scale"
		}
	case ChoiceKind:
		text = "one of " + s.listLevels()
		if s.Ordered {
			text += " (ordered)"
		}
	case BoolKind:
	}
	if s.Context {
		text += "; context"
	}
	if s.Default != nil {
		text += "; default " + s.formatVisibly(s.Default)
	}
	if s.When != nil {
		text += "; when " + cmp.Or(s.When.Text, "a Go function says so")
	}
	return text
}

// mostLevelsShown keeps a message about a choice to a line or two.
const mostLevelsShown = 12

func (s Spec) listLevels() string {
	var words []string
	for _, level := range s.Levels() {
		if len(words) == mostLevelsShown {
			return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(s.Values)-mostLevelsShown)
		}
		words = append(words, s.formatVisibly(level))
	}
	return strings.Join(words, ", ")
}

// formatVisibly is Format for a message, where an empty text needs quotes to be seen.
func (s Spec) formatVisibly(value any) string { return cmp.Or(s.Format(value), `""`) }
