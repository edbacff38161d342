package search

import (
	"iter"
	"math"
	"math/rand/v2"
)

// A Grid places a discrete parameter's levels between 0 and 1.
type Grid interface {
	Level(u float64) int // the nearest
	At(level int) float64
}

// A Dim is a parameter.
type Dim struct {
	Grid
	Levels    int // 0 if it is continuous
	Unordered bool
}

// A Space is the unit cube, less what its rules forbid.
type Space struct {
	Dims []Dim
	// Settle, unless it is nil, sets inactive coordinates to NaN, and reports whether the rules allow the point.
	Settle func(u []float64) bool
}

// snap moves u to the nearest setting, and reports whether that is allowed. Coordinates that are
// NaN are drawn afresh, since a change elsewhere may have activated them.
func (s Space) snap(u []float64, rng *rand.Rand) bool {
	for k, dim := range s.Dims {
		if math.IsNaN(u[k]) || dim.Unordered && u[k] > 1 {
			u[k] = rng.Float64()
		}
		if u[k] = clamp(u[k], 0, 1); dim.Levels > 0 {
			u[k] = dim.At(dim.Level(u[k]))
		}
	}
	return s.Settle == nil || s.Settle(u)
}

// size counts the combinations of levels. It is infinite if a parameter is continuous.
func (s Space) size() float64 {
	size := 1.0
	for _, dim := range s.Dims {
		if size *= float64(dim.Levels); dim.Levels == 0 {
			return math.Inf(1)
		}
	}
	return size
}

// all yields each allowed combination of levels of a finite space.
func (s Space) all() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		for code := range int(s.size()) {
			u := make([]float64, len(s.Dims))
			for k, dim := range s.Dims {
				u[k], code = dim.At(code%dim.Levels), code/dim.Levels
			}
			if (s.Settle == nil || s.Settle(u)) && !yield(u) {
				return
			}
		}
	}
}

// gap is the distance between two coordinates: at most 1 within the space.
func (d Dim) gap(a, b float64) float64 {
	gap := math.Abs(a - b)
	switch {
	case gap > 0 && d.Unordered:
		return 1
	case gap >= 0:
		return gap
	case math.IsNaN(a) && math.IsNaN(b):
		return 0
	default:
		return 0.5
	}
}

// within reports whether no gap between two settings is over a limit.
func (s Space) within(a, b []float64, limit float64) bool {
	for k, dim := range s.Dims {
		if dim.gap(a[k], b[k]) > limit {
			return false
		}
	}
	return true
}

// Near reports whether two settings are so alike that running both at once would teach little.
func (s Space) Near(a, b []float64) bool { return s.within(a, b, 0.02) }

// features are settings as the models take them: centred, and with an inactive parameter at the
// centre or in a category of its own. Trials then differ in it only where it is active.
func (s Space) features(us [][]float64) [][]float64 {
	x := matrix(len(us), len(s.Dims))
	for i, u := range us {
		for k, v := range u {
			if !math.IsNaN(v) {
				x[i][k] = v - 0.5
			} else if s.Dims[k].Unordered {
				x[i][k] = -1
			}
		}
	}
	return x
}

func clamp(v, low, high float64) float64 { return min(max(v, low), high) }

func matrix(rows, columns int) [][]float64 {
	cells, m := make([]float64, rows*columns), make([][]float64, rows)
	for i := range m {
		m[i] = cells[i*columns : (i+1)*columns]
	}
	return m
}
