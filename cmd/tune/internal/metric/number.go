package metric

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	errNoNumber = errors.New("there is no number")
	errNotWhole = errors.New("what follows the name is not a plain number")
	errComma    = errors.New("the comma may or may not be a decimal mark: " +
		"print a point (LC_NUMERIC=C), or give the metric a regex")
)

// readNumber reads the number that s starts with, and returns its length.
func readNumber(s []byte) (value float64, n int, err error) {
	if value, n = readShortDecimal(s); n > 0 {
		return value, n, nil
	}
	sign, start := readSign(s)
	if !isDigit(at(s, start)) && !isMarkBeforeDigit(s, start, '.') {
		return readNonFinite(s, start, sign)
	}
	end := skipDigits(s, start)
	hasCommas := isMarkBeforeDigit(s, end, ',')
	for isMarkBeforeDigit(s, end, ',') {
		end = skipDigits(s, end+1)
	}
	if hasCommas && !thousands.Match(s[start:end]) {
		return 0, 0, errComma
	}
	if at(s, end) == '.' && isDecimalPoint(s, end) {
		end = skipDigits(s, end+1)
	}
	mantissaEnd := end
	end = exponentEnd(s, mantissaEnd)
	if isMarkBeforeDigit(s, end, ',') {
		return 0, 0, errComma
	}

	// ParseFloat can fail only on a number that is too large, and then gives infinity.
	isFortran := end > mantissaEnd && lower(s[mantissaEnd]) == 'd'
	if hasCommas || isFortran {
		value, _ = strconv.ParseFloat(toGoSyntax.Replace(string(s[start:end])), 64)
	} else {
		value, _ = strconv.ParseFloat(string(s[start:end]), 64)
	}
	return sign * value, end, nil
}

// exactDigits is how many digits make a whole number that is always exact in a float.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
}

// readShortDecimal reads the usual number, such as 12 or 0.125, in one pass. For any other its length is 0.
// The quotient of two exact floats is rounded correctly (Clinger, How to read floating point numbers accurately, 1990).
func readShortDecimal(s []byte) (value float64, n int) {
	var digits int64
	point := 0
	for ; n < len(s) && n < exactDigits; n++ {
		if isDigit(s[n]) {
			digits = 10*digits + int64(s[n]-'0')
			continue
		}
		if point > 0 || !isMarkBeforeDigit(s, n, '.') {
			break
		}
		point = n + 1
	}
	next := at(s, n)
	if isDigit(next) || next == '.' || lower(next) == 'e' || lower(next) == 'd' || isMarkBeforeDigit(s, n, ',') {
		return 0, 0
	}
	if point == 0 {
		return float64(digits), n
	}
	return float64(digits) / powersOfTen[n-point], n
}

var (
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{3})+$`)
	// toGoSyntax drops the commas between thousands, and respells Fortran's exponent.
	toGoSyntax = strings.NewReplacer(",", "", "d", "e", "D", "e")
)

const unicodeMinus = "−"

// readSign returns 1 or -1, and the sign's length.
func readSign(s []byte) (sign float64, n int) {
	switch {
	case at(s, 0) == '+':
		return 1, 1
	case at(s, 0) == '-':
		return -1, 1
	case bytes.HasPrefix(s, []byte(unicodeMinus)):
		return -1, len(unicodeMinus)
	}
	return 1, 0
}

// nonFinite has a group for the words that mean infinity. The others mean that there is no value.
var nonFinite = regexp.MustCompile(`^(?i:(inf|infinity)|nan|none|null|nil|n/a)\b`)

// readNonFinite reads a word that stands in place of a number at s[start], and returns where it ends.
func readNonFinite(s []byte, start int, sign float64) (value float64, end int, err error) {
	initial := lower(at(s, start))
	if initial != 'n' && initial != 'i' { // this spares most words the regular expression
		return 0, 0, errNoNumber
	}
	found := nonFinite.FindSubmatchIndex(prefix(s[start:], len("infinity")+1))
	if found == nil {
		return 0, 0, errNoNumber
	}
	end = start + found[1]
	isInfinite := found[2] >= 0
	if isInfinite {
		return math.Inf(int(sign)), end, nil
	}
	return math.NaN(), end, nil
}

// isDecimalPoint tells the point of 1.5, 1. and 1.e3 from those of 1..3 and 1.txt.
func isDecimalPoint(s []byte, i int) bool {
	next := at(s, i+1)
	if isLetter(next) {
		return hasExponent(s, i+1)
	}
	return next != '.'
}

func hasExponent(s []byte, i int) bool { return exponentEnd(s, i) > i }

// exponentEnd returns i if no exponent starts there. Fortran's needs its sign, as 2d12h is a time.
func exponentEnd(s []byte, i int) int {
	digits := i + 1
	signed := at(s, digits) == '+' || at(s, digits) == '-'
	if signed {
		digits++
	}
	letter := lower(at(s, i))
	isMarker := letter == 'e' || letter == 'd' && signed
	if isMarker && isDigit(at(s, digits)) {
		return skipDigits(s, digits)
	}
	return i
}

// withFraction adds a fraction such as .23 to a whole number, with one rounding: 1 and .14 make the nearest to 1.14.
func withFraction(whole float64, fraction []byte) float64 {
	var buffer [32]byte // holds the usual ones without an allocation
	digits := strconv.AppendInt(buffer[:0], int64(whole), 10)
	digits = append(digits, fraction...)
	sum, _ := strconv.ParseFloat(string(digits), 64)
	return sum
}
