// Package xmath has what the standard math package lacks.
package xmath

import "math"

// Clamp moves v into the range from low to high. A NaN stays one.
func Clamp[T int | float64](v, low, high T) T { return min(max(v, low), high) }

// IsFinite reports whether v is neither infinite nor a NaN.
func IsFinite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }
