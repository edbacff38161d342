package space

import (
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tune/tune/internal/xmath"
)

// boolWords are what people write for a bool, besides true and false.
var boolWords = map[string]bool{"0": false, "1": true, "no": false, "yes": true, "off": false, "on": true}

// Parse reads a value from text. As in a result that is added to a study, a number may lie outside the range.
// Letter case and the coding of accents matter only between choices that differ in nothing else.
// A size or a duration needs a unit, which may be any. For an int it is rounded to a whole byte or nanosecond.
func (s Spec) Parse(text string) (any, error) {
	if level, found := s.levelSpelled(text); found {
		return level, nil
	}
	if s.hasOtherForms() {
		if value := s.plain(text); value != text || s.Unit != "" {
			return s.accept(s.toFinestUnit(value))
		}
	}
	if s.Kind == BoolKind {
		if truth, found := boolWords[strings.ToLower(text)]; found {
			return truth, nil
		}
		return s.accept(text)
	}
	if v, ok := parseDecimal(text); ok {
		if value, err := s.accept(v); err == nil || s.Kind != ChoiceKind {
			return value, err
		}
	}
	return s.accept(text) // whose error quotes a label as it is written: 007, and not 7
}

// ParseForeign is Parse for a value from another study, whose parameter of this name may differ. A label may be one
// that is no choice here, and a number need not be whole. It is nil for a value that has no place on the axis.
func (s Spec) ParseForeign(text string) any {
	if value, err := s.Parse(text); err == nil {
		return value
	}
	if s.Kind == ChoiceKind && !s.Ordered {
		return text
	}
	v, isNumber := Number(s.plain(text))
	if s.Unit == "" {
		v, isNumber = parseDecimal(text)
	}
	if isNumber && s.Numeric() && (v > 0 || !s.Log) {
		return v
	}
	return nil
}

// levelSpelled finds the level that is written as the text, or else the only one that is written much like it.
func (s Spec) levelSpelled(text string) (any, bool) {
	var alike []any
	for _, level := range s.Levels() {
		spelling := s.Format(level)
		if spelling == text {
			return level, true
		}
		if strings.EqualFold(norm.NFC.String(spelling), norm.NFC.String(text)) {
			alike = append(alike, level)
		}
	}
	if len(alike) != 1 {
		return nil, false
	}
	return alike[0], true
}

// parseDecimal reads a finite number. It refuses Go's own forms, with hexadecimal digits or underscores.
func parseDecimal(text string) (float64, bool) {
	v, err := strconv.ParseFloat(text, 64)
	return v, err == nil && xmath.IsFinite(v) && !strings.ContainsAny(text, "xX_")
}
