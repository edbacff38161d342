package space

// This file reads and writes sizes and durations.

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt/internal/decimal"
	"github.com/tune/tune/internal/xmath"
)

const unsignedNumber = `(?:\d+(?:_\d+)*(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?`

// firstTerm matches a number and the word after it.
var firstTerm = regexp.MustCompile(`^(` + unsignedNumber + `)[ \x{a0}]?(\pL+) ?`)

// A quantity is a size or a duration that was read from text.
type quantity struct {
	value float64
	unit  unit // the smallest that it was written with; none for a bare 0
}

// parse reads a number with a unit. A duration may have several, from the largest down, as 1h30m has.
// Zero needs no unit.
func (m Measure) parse(text string) (quantity, bool) {
	if v, isNumber := parseDecimal(text); isNumber {
		return quantity{}, v == 0
	}
	rest, negative := strings.CutPrefix(text, "-")
	if !negative {
		rest = strings.TrimPrefix(rest, "+")
	}
	var last unit
	total := new(big.Rat)
	for rest != "" {
		term := firstTerm.FindStringSubmatch(rest)
		if term == nil {
			return quantity{}, false
		}
		count, isNumber := parseDecimal(strings.ReplaceAll(term[1], "_", ""))
		u, isUnit := m.unit(term[2])
		mayFollow := last.name == "" || m == Seconds && u.size < last.size
		if !isNumber || !isUnit || !mayFollow || !xmath.IsFinite(u.times(count)) {
			return quantity{}, false
		}
		total.Add(total, decimal.Of(u.times(count)))
		last = u
		rest = rest[len(term[0]):]
	}
	if negative {
		total.Neg(total)
	}
	return quantity{value: decimal.Nearest(total), unit: last}, last.name != ""
}

// measuresOf lists the measures that can read all of some texts.
func measuresOf(texts ...string) []Measure {
	return slices.DeleteFunc([]Measure{Bytes, Seconds}, func(m Measure) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			_, ok := m.parse(text)
			return !ok
		})
	})
}

// HasUnit reports whether a text is a size or a duration, and no plain number.
func HasUnit(text string) bool {
	_, isNumber := parseDecimal(text)
	return !isNumber && len(measuresOf(text)) > 0
}

// WithQuantities gives a float or an int the range that is written with units, as from 64MB to 4GB. The step may
// be empty. The unit is the smaller one of the ends, or that of the step if an int needs it.
func (s Spec) WithQuantities(low, high, step string) (Spec, error) {
	step = cmp.Or(step, "0")
	measures := measuresOf(low, high, step)
	if len(measures) == 0 {
		const mixed = "min, max and any step must each be %s; or each %s"
		return s, fmt.Errorf(mixed, Bytes.described(), Seconds.described())
	}
	lowest, _ := measures[0].parse(low) // it can read all three
	highest, _ := measures[0].parse(high)
	stride, _ := measures[0].parse(step)
	s.Min, s.Max, s.Step = lowest.value, highest.value, stride.value

	passedIn := smaller(lowest.unit, highest.unit)
	isTooCoarse := passedIn.name != "" && s.Kind == IntKind && !isWhole(passedIn.count(s.Step))
	if passedIn.name == "" || isTooCoarse {
		passedIn = smaller(passedIn, stride.unit)
	}
	s.Unit = passedIn.name
	s.Measure = ""
	if len(measures) == 1 {
		s.Measure = measures[0]
	}
	return s, nil
}

// smaller passes over a unit that is none, and takes the first of two equal ones.
func smaller(a, b unit) unit {
	if a.name == "" || b.name != "" && b.size < a.size {
		return b
	}
	return a
}

// formatQuantity writes bytes or seconds in the parameter's unit. A value that does not fit that, as 1536MB does
// not fit an int in GB, gets the next smaller unit that it fits.
func (s Spec) formatQuantity(v float64) string {
	chosen := s.unit()
	for _, u := range slices.Backward(s.Measures().upTo(s.Unit)) {
		count := u.count(v)
		if u.times(count) == v && (s.Kind == FloatKind || isWhole(count)) {
			chosen = u
			break
		}
	}
	return strconv.FormatFloat(withoutNegativeZero(chosen.count(v)), 'f', -1, 64) + chosen.name
}
