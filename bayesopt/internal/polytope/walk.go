package polytope

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Walk draws points evenly from a polytope, by hit-and-run (Smith, 1984). It moves as two of the polytope's
// extreme points differ. That keeps the equalities, and takes long steps however thin the polytope is.
type Walk struct {
	Polytope
	// Centre is the mean of the extreme points.
	Centre []float64

	extremes [][]float64
	free     []int // the variables whose bounds differ
	x        []float64
}

const (
	// An extreme point is the projection of one that lies farOut widths away, which is a vertex of a simplex.
	farOut = 2
	// Extreme points are sought for up to mostSpanned variables, which bounds the time.
	mostSpanned = 100
	// After movesPerVariable, a point has little to do with the last. The first one takes burnIn times as many.
	movesPerVariable = 8
	burnIn           = 4
)

// NewWalk needs a point of the polytope.
func NewWalk(p Polytope, inside []float64, rng *rand.Rand) *Walk {
	w := &Walk{Polytope: p, Centre: make([]float64, len(inside))}
	middle, widths := slices.Clone(p.Low), make([]float64, len(inside))
	for j := range widths {
		widths[j] = 1
		if p.Low[j] < p.High[j] {
			w.free = append(w.free, j)
			widths[j] = p.High[j] - p.Low[j]
			middle[j] += widths[j] / 2
		}
	}
	nearest := func(target []float64) []float64 {
		if x, v := p.project(target, widths); v == found {
			return x
		}
		return inside
	}
	middle = nearest(middle)
	w.extremes = [][]float64{middle}
	for _, i := range rng.Perm(len(w.free))[:min(len(w.free), mostSpanned)] {
		for _, way := range []float64{-farOut, farOut} {
			target, j := slices.Clone(middle), w.free[i]
			target[j] += way * widths[j]
			w.extremes = append(w.extremes, nearest(target))
		}
	}
	for _, x := range w.extremes {
		floats.AddScaled(w.Centre, 1/float64(len(w.extremes)), x)
	}
	return w
}

// Next returns another point.
func (w *Walk) Next(rng *rand.Rand) []float64 {
	moves := movesPerVariable * min(len(w.free), mostSpanned)
	if w.x == nil {
		w.x = slices.Clone(w.Centre)
		moves *= burnIn
	}
	direction := make([]float64, len(w.x))
	for range moves {
		floats.SubTo(direction, w.extremes[rng.IntN(len(w.extremes))], w.extremes[rng.IntN(len(w.extremes))])
		if c := w.chord(direction); c.back < c.forth && !math.IsInf(c.forth-c.back, 0) {
			floats.AddScaled(w.x, c.back+(c.forth-c.back)*rng.Float64(), direction)
		}
	}
	return slices.Clone(w.x)
}

// A chord is the multiples of a direction that stay inside.
type chord struct{ back, forth float64 }

// leastMove is the share of its width under which a variable's change is put down to the rounding of floats.
const leastMove = 1e-9

func (w *Walk) chord(direction []float64) chord {
	c := chord{back: math.Inf(-1), forth: math.Inf(1)}
	for _, j := range w.free {
		if math.Abs(direction[j]) > leastMove*(w.High[j]-w.Low[j]) {
			c.limit(w.Low[j]-w.x[j], w.High[j]-w.x[j], direction[j])
		}
	}
	for _, r := range w.Rows {
		if rate := r.sum(direction); math.Abs(rate) > 2*r.Tolerance { // each of the two points may be out by it
			sum := r.sum(w.x)
			c.limit(r.Low-sum, r.High-sum, rate)
		}
	}
	return c
}

// limit keeps the change of something, which grows at a rate, from low to high.
func (c *chord) limit(low, high, rate float64) {
	if rate < 0 {
		low, high = high, low
	}
	c.back, c.forth = max(c.back, low/rate), min(c.forth, high/rate)
}
