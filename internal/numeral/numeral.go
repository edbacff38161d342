// Package numeral writes numbers for people.
package numeral

import (
	"fmt"
	"math"
	"strconv"
)

// Significant digits.
const (
	measuredDigits  = 6
	estimatedDigits = 4 // further ones would mean nothing
)

// Measured rounds a measurement, though never within the whole part.
func Measured(v float64) string { return Rounded(v, measuredDigits) }

// Estimated rounds a prediction or a gain likewise, to fewer digits.
func Estimated(v float64) string { return Rounded(v, estimatedDigits) }

// largestWhole is where whole numbers get an exponent, as a float64 has no more digits than that.
const largestWhole = 1e15

// Rounded keeps so many significant digits, or the whole part if that has more.
func Rounded(v float64, digits int) string {
	size := math.Abs(v)
	if size >= math.Pow10(digits) && size < largestWhole {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v+0, 'g', digits, 64) // adding zero turns -0 into 0
}

// largestShare is where a percentage stops meaning anything, as its base is all but zero.
const largestShare = 1000

// IsMeaningful reports whether a share is fit to show. A NaN is not.
func IsMeaningful(share float64) bool { return math.Abs(share) < largestShare }

// WithPercentage writes a difference, and the share of its base that it is.
func WithPercentage(difference, share float64) string {
	if !IsMeaningful(share) {
		return Estimated(difference)
	}
	return fmt.Sprintf("%s (%.1f%%)", Estimated(difference), 100*share)
}
