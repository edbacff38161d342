package config

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt/space"
)

// readValues gives each value of a choice its natural type, and keeps its spelling. If that would make two the same,
// as 3.1 and 3.10, they are all text.
func readValues(p *param, f field) error {
	if !f.isList() {
		return f.errorf("a list is needed, as in [a, b]")
	}
	spellings, err := readSpellings(p, f.items())
	if err != nil {
		return err
	}
	p.Spellings = spellings

	var (
		distinct     = map[any]bool{}
		allNumbers   = true
		hasFractions = false
	)
	for i, item := range f.items() {
		value := naturalValue(spellings[i], item.isQuoted())
		if item.isList() {
			value, _ = space.ParseList(spellings[i]) // it reads any JSON list
		}
		_, isNumber := value.(float64)
		p.Values = append(p.Values, value)
		distinct[value] = true
		allNumbers = allNumbers && isNumber
		hasFractions = hasFractions || (isNumber && isWrittenAsFloat(spellings[i]))
	}

	if len(distinct) < len(p.Values) && !p.Lists {
		for i, spelling := range spellings {
			p.Values[i] = spelling
		}
		return nil
	}
	p.Ordered = allNumbers
	for i, value := range p.Values {
		if number, isNumber := value.(float64); isNumber && !hasFractions {
			p.Values[i] = int(number)
		}
	}
	return nil
}

// readSpellings gives the text of each value, and notes whether any is a list.
func readSpellings(p *param, items []field) ([]string, error) {
	if len(items) > space.MaxChoices {
		return nil, p.given["values"].errorf("a choice needs 1 to %d values, and has %d", space.MaxChoices, len(items))
	}
	p.Lists = slices.ContainsFunc(items, field.isList)
	spellings := make([]string, len(items))
	for i, item := range items {
		spelling, err := item.valueText()
		if err != nil {
			return nil, err
		}
		if !item.isList() && p.IsList(spelling) {
			return nil, item.errorf("the text %s would be taken for a list: write it without quotes", spelling)
		}
		spellings[i] = spelling
	}
	return spellings, nil
}

// A plainNumber has no leading zero, which would be part of a label such as 010.
var plainNumber = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][-+]?\d+)?$`)

// firstInexactInt is where a float64 stops telling whole numbers apart. From there on they are labels.
const firstInexactInt = 1 << 53

// naturalValue is a float64, a bool or a string.
func naturalValue(spelling string, quoted bool) any {
	if quoted {
		return spelling
	}
	if lower := strings.ToLower(spelling); lower == "true" || lower == "false" {
		return lower == "true"
	}
	number, err := strconv.ParseFloat(spelling, 64)
	if err != nil || !plainNumber.MatchString(spelling) {
		return spelling
	}
	if math.Abs(number) >= firstInexactInt && !isWrittenAsFloat(spelling) {
		return spelling
	}
	return number
}

func isWrittenAsFloat(number string) bool { return strings.ContainsAny(number, ".eE") }
