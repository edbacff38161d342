package kernels

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// categoryCap caps the squared difference of two category codes. It is so small that any two different codes reach it,
// and a power of two, so that dividing by it is exact.
const categoryCap = 0x1p-300

// farthestScaled is how many lengths from the origin a scaled point may lie. Its distances are then right to 1e-11.
const farthestScaled = 1e5

// A metric is the squared distance with each input scaled by its length:
//
//	s = factor·r² = Σₖ weights[k]·min((xₖ - yₖ)², caps[k])
type metric struct {
	lengths tile.Binding // one for all inputs, or one for each
	factor  float64      // positive; it joins the weights, which saves the kernel a multiplication

	// These have an element for each input.
	weights []float64
	caps    []float64
	slopes  []float64 // ds/dyₖ = slopes[k]·(yₖ - xₖ)

	cachedLengths []float64  // the lengths that weights and slopes are for
	x, y          tile.Group // the points of the last Fill

	// Where no input is a category, it is cheaper to scale the points first. Otherwise these are nil.
	rootWeights []float64
	scaled      tile.Group // x, and then y
}

func newMetric(lengths tile.Binding, factor float64) metric {
	dim := lengths.Dim()
	m := metric{
		lengths: lengths,
		factor:  factor,
		weights: make([]float64, dim),
		caps:    make([]float64, dim),
		slopes:  make([]float64, dim),
	}
	for k, categorical := range lengths.Categorical {
		if categorical {
			m.caps[k] = categoryCap
		} else {
			m.caps[k] = math.Inf(1)
		}
	}
	return m
}

// enablePrescaling makes room for scaled points, if no input is a category. It comes before the first setPoints.
func (m *metric) enablePrescaling() {
	if slices.Contains(m.lengths.Categorical, true) {
		return
	}
	m.rootWeights = make([]float64, m.lengths.Dim())
	m.scaled = make(tile.Group, 2*m.lengths.Dim())
}

// lengthIndex tells which of the lengths belongs to input k.
func (m *metric) lengthIndex(k int) int { return min(k, len(m.lengths.Values)-1) }

// setPoints takes the points of a Fill, and the lengths as they are now.
func (m *metric) setPoints(x, y tile.Group) {
	m.x, m.y = x, y
	if slices.Equal(m.cachedLengths, m.lengths.Values) {
		return
	}
	m.cachedLengths = append(m.cachedLengths[:0], m.lengths.Values...)
	for k, categorical := range m.lengths.Categorical {
		length := m.lengths.Values[m.lengthIndex(k)]
		weight := m.factor / (length * length)
		if categorical {
			m.weights[k] = weight / categoryCap // different codes then lie 1 apart
			m.slopes[k] = 0
		} else {
			m.weights[k] = weight
			m.slopes[k] = 2 * weight
		}
	}
	for k := range m.rootWeights {
		m.rootWeights[k] = math.Sqrt(m.weights[k])
	}
}

// squaredDistances sets dst to s, for the points that were set.
func (m *metric) squaredDistances(dst []simd.Row) {
	switch {
	case m.x == nil: // each point with itself
		clear(dst)
	case len(m.rootWeights) == 0:
		simd.Distances(dst, m.x, m.y, m.weights, m.caps)
	default:
		// The first point of x is the origin, so that a large offset costs no digits.
		dim := len(m.rootWeights)
		x, y := m.scaled[:dim], m.scaled[dim:]
		simd.ScaleRowsFrom(x, m.x, m.x, m.rootWeights)
		simd.ScaleRowsFrom(y, m.y, m.x, m.rootWeights)
		simd.PlainDistances(dst, x, y)

		// Two points that lie close together and far from that origin have lost digits all the same.
		if fromOrigin := dst[0][:]; !(floats.Sum(fromOrigin) < farthestScaled*farthestScaled) {
			simd.Distances(dst, m.x, m.y, m.weights, m.caps)
		}
	}
}
