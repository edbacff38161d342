package kernels

import (
	"math"
	"slices"

	"github.com/tune/tune/internal/simd"
	"github.com/tune/tune/internal/tile"
)

// A profile turns s, the squared and scaled distance r² times its metric's stretch, into a covariance.
type profile interface {
	// fill sets value = k(s).
	fill(value, squared []simd.Row)
	// weigh sets dst = w∘dk/ds, after fill. If asked, it also adds up the gradient by
	// the profile's own hyperparameters.
	weigh(dst, w, value, squared []simd.Row, byHyper bool)
}

// mismatch caps the squared difference of two categories, so that any difference counts the same.
const mismatch = 0x1p-300

// A metric scales the inputs by their lengths: one for all, or one for each.
type metric struct {
	lengths               tile.Binding
	stretch               float64   // a positive factor on r², which costs nothing here
	weights, caps, slopes []float64 // of each input's term in s, and of that term's derivative
	applied               []float64 // the lengths that those are for
	x, y                  tile.Group
	// Where no input is a category, the points are scaled first, by the roots of the weights.
	roots  []float64
	scaled tile.Group
}

func newMetric(lengths tile.Binding, stretch float64) metric {
	d := len(lengths.Categorical)
	m := metric{lengths: lengths, stretch: stretch, weights: make([]float64, d), caps: make([]float64, d), slopes: make([]float64, d)}
	for k, categorical := range lengths.Categorical {
		if m.caps[k] = math.Inf(1); categorical {
			m.caps[k] = mismatch
		}
	}
	return m
}

// set takes the points of a Fill, and the lengths as they are now.
func (m *metric) set(x, y tile.Group) {
	if m.x, m.y = x, y; slices.Equal(m.applied, m.lengths.Values) {
		return
	}
	m.applied = append(m.applied[:0], m.lengths.Values...)
	for k, categorical := range m.lengths.Categorical {
		l := m.lengths.Values[min(k, len(m.lengths.Values)-1)]
		m.weights[k] = m.stretch / (l * l)
		if m.slopes[k] = 2 * m.weights[k]; categorical {
			m.weights[k], m.slopes[k] = m.weights[k]/mismatch, 0
		}
	}
	for k := range m.roots {
		m.roots[k] = math.Sqrt(m.weights[k])
	}
}

// measure sets squared to s, for the points that were set.
func (m *metric) measure(squared []simd.Row) {
	switch d := len(m.roots); {
	case m.x == nil:
		clear(squared)
	case d == 0:
		simd.Distances(squared, m.x, m.y, m.weights, m.caps)
	default: // from one of the points, so that a large offset costs no digits
		simd.ScaleRowsFrom(m.scaled[:d], m.x, m.x, m.roots)
		simd.ScaleRowsFrom(m.scaled[d:], m.y, m.x, m.roots)
		simd.PlainDistances(squared, m.scaled[:d], m.scaled[d:])
	}
}

// stationary is a profile of a metric's distance.
type stationary struct {
	metric
	profile               profile
	squared, value, chain tile.Tile
}

func newStationary(lengths tile.Binding, stretch float64, p profile) *stationary {
	s := &stationary{metric: newMetric(lengths, stretch), profile: p}
	if d := len(lengths.Categorical); !slices.Contains(lengths.Categorical, true) {
		s.roots, s.scaled = make([]float64, d), make(tile.Group, 2*d)
	}
	return s
}

func (s *stationary) Fill(x, y tile.Group, rows int) []simd.Row {
	s.set(x, y)
	s.measure(s.squared.Rows(rows))
	s.profile.fill(s.value.Rows(rows), s.squared.Rows(rows))
	return s.value.Rows(rows)
}

func (s *stationary) Backward(w []simd.Row, byInput tile.Group) {
	if s.x == nil {
		return
	}
	chain := s.chain.Rows(len(w))
	s.profile.weigh(chain, w, s.value.Rows(len(w)), s.squared.Rows(len(w)), byInput == nil)
	if byInput != nil {
		simd.DifferenceSums(byInput, chain, s.x, s.y, s.slopes, s.caps)
		return
	}
	// Each term of s falls as 1/ℓ², so its derivative by ln ℓ is -2 times the term.
	simd.Affine(chain, chain, -2, 0)
	if len(s.lengths.Values) == 1 {
		simd.ColumnDots(&s.lengths.Gradient[0], chain, s.squared.All())
	} else {
		simd.DistanceSums(s.lengths.Gradient, chain, s.x, s.y, s.weights, s.caps)
	}
}

// radial is a stationary kernel whose only hyperparameters are its lengths.
func radial(name string, lengths []float64, stretch float64, newProfile func() profile) node {
	return node{name: name, hypers: []Hyper{hyper("length", length, lengths...)}, build: func(_ node, b tile.Binding) tile.Evaluator {
		return newStationary(b, stretch, newProfile())
	}}
}
