package metric

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strings"
)

// A quantity is a number with the unit that it was printed in. A bare prefix is no unit: 15.2k is 15200.
type quantity struct {
	value    float64
	unit     string
	prefixed bool // the value includes a bare prefix
}

// readQuantity reads the number that s starts with and its unit, whole or not at all. It returns their length.
func readQuantity(s []byte) (quantity, int, error) {
	value, n, err := readNumber(s)
	q := quantity{value: value}
	if err != nil || n == len(s) {
		return q, n, err
	}
	if s[n] == ':' {
		if length, end, ok := readClock(s); ok {
			return checkWhole(s, quantity{value: length, unit: "s"}, end)
		}
	}
	q, n = withUnit(s, value, n)
	if q.unit == "e" || q.unit == "E" { // an exponent that was cut off
		return q, n, errNotWhole
	}
	if q.unit != "" && seconds[q.unit] > 0 {
		q, n = readLesserTimes(s, q, n)
	}
	if start := deviationStart(s, n); start > n {
		return readDeviation(s, q, n, start)
	}
	return checkWhole(s, q, n)
}

// withUnit reads what a number that ends at i has for a prefix and a unit, and returns where they end.
func withUnit(s []byte, value float64, i int) (quantity, int) {
	unit, end := readUnit(s, i)
	if unit == "" {
		return quantity{value: value}, end
	}
	stem, _, _ := strings.Cut(unit, "/")
	factor := prefixes[stem]
	if factor == 0 {
		return quantity{value: value, unit: unit}, end
	}
	q := quantity{value: nearWhole(value * factor), unit: unit[len(stem):], prefixed: true}
	if q.unit != "" { // as in 1.2M/s
		return q, end
	}
	next, nextEnd := readUnit(s, end)
	if next != "" && prefixes[next] == 0 { // as in 1.2k req/s
		q.unit = next
		return q, nextEnd
	}
	if isLetterApart := len(unit) == 1 && end-i > 1; isLetterApart && mayBeNoPrefix(unit, s[end:]) {
		return quantity{value: value, unit: unit}, end
	}
	return q, end
}

// mayBeNoPrefix reports whether a letter after a space may be kelvin or tesla, or start the next name, as in
// "D loss 0.5 G loss 0.3". It is then kept as the unit, so the number stays as printed and still converts.
func mayBeNoPrefix(letter string, rest []byte) bool {
	next := at(rest, skipSpaces(rest, 0))
	return letter == "K" || letter == "T" || isLetter(next) || next == '-' || next == '+'
}

// readLesserTimes reads on after a time that ends at n, as in 1m30s, "2 h, 5 min" or "1 day, 2:03:04".
func readLesserTimes(s []byte, q quantity, n int) (quantity, int) {
	lastUnit := q.unit
	for {
		start := n
		if at(s, n) == ',' && seconds[lastUnit] >= minute {
			start++
		}
		start = skipSpaces(s, start)
		if !isDigit(at(s, start)) {
			return q, n
		}
		if length, end, ok := readClock(s[start:]); ok && seconds[lastUnit] == day {
			// Python prints minus an hour as "-1 day, 23:00:00", so the sign is that of the days alone.
			return quantity{value: q.value*day + length, unit: "s"}, start + end
		}
		part, length, err := readNumber(s[start:])
		if err != nil {
			return q, n
		}
		unit, end := readUnit(s, start+length)
		isLesser := 0 < seconds[unit] && seconds[unit] < seconds[lastUnit]
		if !isLesser {
			return q, n
		}
		total := q.value*seconds[q.unit] + math.Copysign(part*seconds[unit], q.value)
		q = quantity{value: total, unit: "s"}
		lastUnit = unit
		n = end
	}
}

// readClock reads h:mm:ss or m:ss.f in seconds. Without a fraction, 1:23 may be hours, minutes or a ratio.
func readClock(s []byte) (length float64, n int, ok bool) {
	const (
		fieldLength = len(":59")
		mostFields  = 2 // after the first
		mostDigits  = 6 // of the first, which keeps it exact
	)
	n = skipDigits(s, 0)
	if n == 0 || n > mostDigits {
		return 0, 0, false
	}
	for _, digit := range s[:n] {
		length = 10*length + float64(digit-'0')
	}
	fields := 0
	for ; fields < mostFields && at(s, n) == ':'; fields++ {
		if skipDigits(s, n+1) != n+fieldLength || s[n+1] > '5' {
			return 0, 0, false
		}
		length = minute*length + float64(10*(s[n+1]-'0')+s[n+2]-'0')
		n += fieldLength
	}
	hasFraction := isMarkBeforeDigit(s, n, '.')
	if hasFraction {
		end := skipDigits(s, n+1)
		length = withFraction(length, s[n:end])
		n = end
	}
	isComplete := fields == mostFields || fields == 1 && hasFraction
	return length, n, isComplete && !isLetter(at(s, n)) && !isMarkBeforeDigit(s, n, ',')
}

var plusMinusSigns = []string{"±", "+/-", "+-"}

// deviationStart returns where the second number of 0.625 ± 0.009 or 0.625+0.009 starts, or else n.
func deviationStart(s []byte, n int) int {
	if isMarkBeforeDigit(s, n, '+') {
		return n + 1
	}
	i := skipSpaces(s, n)
	for _, sign := range plusMinusSigns {
		if at(s, i) == sign[0] && string(prefix(s[i:], len(sign))) == sign {
			return skipSpaces(s, i+len(sign))
		}
	}
	return n
}

// readDeviation passes over the deviation, at s[start], of a mean that ends at n. The two may share a unit.
func readDeviation(s []byte, mean quantity, n, start int) (quantity, int, error) {
	value, length, err := readNumber(s[start:])
	if err != nil {
		return checkWhole(s, mean, n)
	}
	deviation, end := withUnit(s, value, start+length)
	isPlainPlus := s[start-1] == '+'
	hasUnit := mean.unit != "" || mean.prefixed
	switch {
	case isPlainPlus && (hasUnit || end > start+length || bytes.IndexByte(s[:end], '.') < 0):
		return mean, n, errNotWhole // a sum such as 3+4 or 1.2+0.3 s, or a complex number
	case hasUnit || deviation.unit == "%": // a percentage may be one of the mean
		return mean, end, nil
	case deviation.prefixed: // it may or may not be the mean's as well
		return mean, n, errNotWhole
	}
	mean.unit = deviation.unit
	if isPlainPlus {
		return checkWhole(s, mean, end)
	}
	return mean, end, nil
}

// checkWhole refuses a quantity that ends at n, if it is only the start of something longer.
func checkWhole(s []byte, q quantity, n int) (quantity, int, error) {
	rest := prefix(s[n:], continuationLength)
	switch {
	case !mayContinue(rest):
	case continues(q, s[:n], rest):
		return q, n, errNotWhole
	case change.Match(rest):
		return q, n, errChange
	}
	return q, n, nil
}

// change matches the rest of "0.5 -> 0.4".
var change = regexp.MustCompile(`^ ?(->|→) ?-?\d`)

var errChange = fmt.Errorf("%w, but an old and a new one: give the metric a regex", errNotWhole)

// continuationLength is how much of what follows a quantity is looked at.
const continuationLength = 12

// continuations holds the bytes of which one comes soon after a number that goes on.
var continuations = func() (set [256]bool) {
	const arrowEnds = ">\x92" // of -> and, in UTF-8, of →
	for _, c := range []byte("0123456789_\b" + arrowEnds) {
		set[c] = true
	}
	return set
}()

// mayContinue spares most numbers a closer look.
func mayContinue(rest []byte) bool {
	for _, c := range prefix(rest, len(" / 1")) {
		if continuations[c] {
			return true
		}
	}
	return false
}

// joints are what stands before the next digit in 1.2.3, 3/10, 12:30, 2027-01-02, 1'000, 1.5×10³ and the like.
var joints = []string{"", "-", ".", ":", "/", "+", "'", "^", "*", "×", "\u00a0", "\u202f", " / ", " × "}

// unreadClock matches the rest of "1 day, 2:03".
var unreadClock = regexp.MustCompile(`^,? \d+:\d`)

func continues(q quantity, printed, rest []byte) bool {
	switch {
	case rest[0] == '_':
		return true
	case rest[0] == '\b': // the number is redrawn
		return isDigit(at(bytes.TrimLeft(rest, "\b"), 0))
	case q.unit == "" && !q.prefixed && isSpacedThousands(printed, rest):
		return true
	case seconds[q.unit] >= hour && unreadClock.Match(rest):
		return true
	}
	for _, joint := range joints {
		if isDigit(at(rest, len(joint))) && string(rest[:len(joint)]) == joint {
			return true
		}
	}
	return false
}

// isSpacedThousands reports whether two pieces look like 1 234.
func isSpacedThousands(number, rest []byte) bool {
	isFirstGroup := len(number) <= len("-999") && bytes.IndexByte(number, '.') < 0
	return isFirstGroup && rest[0] == ' ' && skipDigits(rest, 1) == len(" 999")
}
