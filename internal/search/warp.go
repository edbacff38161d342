package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A warp is an increasing map from an outcome to the scale on which it is modelled, where the
// observed values have mean 0 and deviation 1.
type warp struct {
	lowest, unit float64 // t = (y - lowest)/unit is 0 at the best value and 1 at the median
	softness     float64 // of ln(t + softness); 0 for no logarithm
	flip         bool
	top          float64
	shift, scale float64
}

func newWarp(y []float64, softness, pess float64) warp {
	sorted := slices.Sorted(slices.Values(y))
	w := warp{lowest: sorted[0], unit: 1, softness: softness, scale: 1}
	for _, v := range sorted[len(y)/2:] {
		if v/2-w.lowest/2 > 0 {
			w.unit = v/2 - w.lowest/2
			break
		}
	}
	if softness < 0 {
		w.flip, w.softness, w.top = true, -softness, w.reduced(sorted[len(y)-1])
	}
	z := w.all(y)
	if w.shift, w.scale = stat.PopMeanStdDev(z, nil); !(w.scale > 0) {
		w.scale = 1
	}
	w.shift += pess * (floats.Max(z) - w.shift)
	return w
}

func (w warp) reduced(y float64) float64 { return clamp((y/2-w.lowest/2)/w.unit, -1e100, 1e100) }

func (w warp) apply(y float64) float64 {
	t := w.reduced(y)
	if w.flip {
		t = -math.Log(w.top - t + w.softness)
	} else if w.softness > 0 {
		t = math.Log1p(max(t, 0)/w.softness) + min(t, 0)/w.softness
	}
	return (t - w.shift) / w.scale
}

func (w warp) all(y []float64) []float64 {
	z := make([]float64, len(y))
	for i, v := range y {
		z[i] = w.apply(v)
	}
	return z
}

// slope is the derivative of apply by t.
func (w warp) slope(y float64) float64 {
	if w.flip {
		return 1 / (w.scale * (w.top - w.reduced(y) + w.softness))
	}
	if w.softness > 0 {
		return 1 / (w.scale * (max(w.reduced(y), 0) + w.softness))
	}
	return 1 / w.scale
}

func (w warp) invert(z float64) float64 {
	t := z*w.scale + w.shift
	if w.softness > 0 {
		t = w.softness * (math.Expm1(max(t, 0)) + min(t, 0))
	}
	return 2 * (w.lowest/2 + t*w.unit)
}
