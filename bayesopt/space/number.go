package space

import (
	"math"
	"strconv"
	"strings"
)

const (
	// Under largestExactInt, a float64 holds every integer, and so does JSON as most programs read it.
	largestExactInt = 1 << 53
	// largestExactPow10 is the exponent of the largest power of ten that a float64 holds exactly.
	largestExactPow10 = 22
)

func isWhole(v float64) bool { return v == math.Trunc(v) }

// isExactInt reports whether v is a whole number that no other integer is rounded to.
func isExactInt(v float64) bool { return isWhole(v) && math.Abs(v) < largestExactInt }

// withoutNegativeZero turns -0 into 0, which equals it but is printed and hashed otherwise.
func withoutNegativeZero(v float64) float64 { return v + 0 }

// spacing is the distance between the float64s just under a positive number.
func spacing(v float64) float64 { return v - math.Nextafter(v, 0) }

// floatsBetween lists every float64 from low to high.
func floatsBetween(low, high float64) []any {
	var values []any
	for v := low; v <= high; v = math.Nextafter(v, math.Inf(1)) {
		values = append(values, withoutNegativeZero(v))
	}
	return values
}

// decimalPlaces counts the digits after the point, as v is printed.
func decimalPlaces(v float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
	return len(fraction)
}

// rounded rounds to a number of decimal places. With -1 it rounds to tens, and so on.
func rounded(v float64, places int) float64 {
	if places < 0 {
		unit := math.Pow10(-places)
		return math.Round(v/unit) * unit
	}
	scale := math.Pow10(places)
	if places <= largestExactPow10 && math.Abs(v*scale) < largestExactInt {
		// Both operands are exact, so their quotient is the float nearest to the decimal.
		return withoutNegativeZero(math.Round(v*scale) / scale)
	}
	nearest, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', places, 64), 64) // it reads what it wrote
	return withoutNegativeZero(nearest)
}
