package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/internal/xmath"
)

// A Warp is an increasing map from an outcome y to the scale z on which it is modelled (Snelson, Rasmussen and
// Ghahramani, 2003). It depends on neither the outcome's units nor its origin:
//
//	t = (y - best) / (median - best)
//	z = (s·ln(1 + t/s) - shift) / scale
type Warp struct {
	lowest, unit float64 // of t; halved, so as not to overflow
	softness     float64 // s, or 0 for t itself
	shift, scale float64
	// sign, unless it is 0, is that of all the values. The warp is then sign·ln|y|, which does depend on the origin.
	sign float64
}

const (
	// largest keeps the squares of t finite.
	largest = 1e100
	// leastNormal is the least number that has all its digits.
	leastNormal = 0x1p-1022
	// nearPole keeps a logarithm that is turned about away from its pole.
	nearPole = -0.9999
)

// newWarp scales the values to a deviation of 1. Zero, which the model expects where it knows nothing,
// lies at their mean or, by the share pessimism, towards their worst. A negative softness turns the
// logarithm about, for outcomes that are flat but for a few good spots; it counts from the worst value.
func newWarp(y []float64, softness, pessimism float64) Warp {
	sorted := slices.Sorted(slices.Values(y))
	w := Warp{lowest: sorted[0] / 2, unit: 1, softness: softness, scale: 1}
	for _, v := range sorted[len(y)/2:] { // from the median on, as that may equal the best
		if v/2 > w.lowest {
			w.unit = v/2 - w.lowest
			break
		}
	}
	if softness < 0 {
		w.softness = softness - w.reduced(sorted[len(y)-1])
	}
	return w.standardized(y, pessimism)
}

// newLogWarp is the logarithm itself, for values of one sign.
func newLogWarp(y []float64, pessimism float64) Warp {
	w := newWarp(y, unwarped, 0)
	w.sign = math.Copysign(1, y[0])
	return w.standardized(y, pessimism)
}

// standardized sets the shift and the scale.
func (w Warp) standardized(y []float64, pessimism float64) Warp {
	w.shift, w.scale = 0, 1
	z := w.all(y)
	w.shift, w.scale = stat.PopMeanStdDev(z, nil)
	if !(w.scale > 0) {
		w.scale = 1
	}
	w.shift += pessimism * (floats.Max(z) - w.shift)
	return w
}

// reduced is t.
func (w Warp) reduced(y float64) float64 {
	return xmath.Clamp((y/2-w.lowest)/w.unit, -largest, largest)
}

// size is |y| for a value of the warp's sign, and next to nothing for any other.
func (w Warp) size(y float64) float64 { return xmath.Clamp(w.sign*y, leastNormal, math.MaxFloat64) }

// Apply goes on as a straight line below the best value.
func (w Warp) Apply(y float64) float64 {
	if w.sign != 0 {
		return (w.sign*math.Log(w.size(y)) - w.shift) / w.scale
	}
	t := w.reduced(y)
	if w.softness != 0 {
		t = w.softness*math.Log1p(max(max(t, 0)/w.softness, nearPole)) + min(t, 0)
	}
	return (t - w.shift) / w.scale
}

// Invert is the inverse of Apply.
func (w Warp) Invert(z float64) float64 {
	t := z*w.scale + w.shift
	if w.sign != 0 {
		return w.sign * math.Exp(w.sign*t)
	}
	if w.softness != 0 {
		t = w.softness*math.Expm1(max(t, 0)/w.softness) + min(t, 0)
	}
	return 2 * (w.lowest + t*w.unit)
}

func (w Warp) all(y []float64) []float64 {
	z := make([]float64, len(y))
	for i, v := range y {
		z[i] = w.Apply(v)
	}
	return z
}

// Slope is the derivative of Apply by t, which all warps of the same values share.
func (w Warp) Slope(y float64) float64 {
	if w.sign != 0 {
		return 2 * (w.unit / w.size(y)) / w.scale
	}
	if w.softness == 0 {
		return 1 / w.scale
	}
	return 1 / (w.scale * (1 + max(max(w.reduced(y), 0)/w.softness, nearPole)))
}

// stretch turns a small difference at y into one on the model's scale.
func (w Warp) stretch(y, difference float64) float64 {
	return min(difference/2/w.unit, largest) * w.Slope(y)
}

// variances puts the data's standard errors and scatters on the model's scale.
func (w Warp) variances(d Data) []float64 {
	variances := make([]float64, len(d.Y))
	for i, stdErr := range d.StdErrs {
		variances[i] = math.Pow(w.stretch(d.Y[i], stdErr), 2)
	}
	w.addScatter(variances, d)
	return variances
}

// pureLog stands, among the softnesses, for the logarithm of the value itself.
const pureLog = math.MaxFloat64

// warp is that of a softness. Values that have no logarithm get the warp that is most like it.
func (t Task) warp(softness float64) Warp {
	if softness != pureLog {
		return newWarp(t.Y, softness, t.Pessimism)
	}
	values := t.Y
	if t.Match != nil {
		values = append(slices.Clip(values), *t.Match)
	}
	if slices.Min(values) > 0 || slices.Max(values) < 0 {
		return newLogWarp(t.Y, t.Pessimism)
	}
	return newWarp(t.Y, logarithmic, t.Pessimism)
}
