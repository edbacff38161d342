package space

import "math"

const (
	// inactiveGap lies between an inactive parameter and any value of it: as far as from the centre to an end.
	inactiveGap = 0.5
	// nearGap is a fiftieth of a range, over which a model expects next to no change.
	nearGap = 0.02
)

// Gap is the distance between two coordinates: at most 1 within the space.
func (d Dim) Gap(a, b float64) float64 {
	gap := math.Abs(a - b)
	switch {
	case gap > 0 && d.Unordered:
		return 1
	case !math.IsNaN(gap):
		return gap
	case math.IsNaN(a) && math.IsNaN(b):
		return 0
	default:
		return inactiveGap
	}
}

// SquaredDistance adds up the squares of the gaps between two settings.
func (r Region) SquaredDistance(a, b []float64) (sum float64) {
	for k, dim := range r.Dims {
		gap := dim.Gap(a[k], b[k])
		sum += gap * gap
	}
	return sum
}

// Within reports whether no gap between two settings is over a limit.
func (r Region) Within(a, b []float64, limit float64) bool {
	for k, dim := range r.Dims {
		if dim.Gap(a[k], b[k]) > limit {
			return false
		}
	}
	return true
}

// Near reports whether two settings are so alike that running both at once would teach little.
func (r Region) Near(a, b []float64) bool { return r.Within(a, b, nearGap) }

func (r Region) same(a, b []float64) bool { return r.Within(a, b, 0) }
