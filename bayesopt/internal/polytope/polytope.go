// Package polytope finds points that keep linear constraints.
//
//	project  the point of a polytope that is nearest to a target
//	demand   constraints with a choice between them
//	branch   the nearest point under those, or where variables are discrete
//	walk     points that are spread evenly over a polytope, and its centre
//	round    short decimals that still keep the equalities
//
// It computes in floats, so its callers judge what it finds. Gonum has a simplex method, but nothing that projects.
package polytope

import (
	"math"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// A Term is a variable with its weight.
type Term struct {
	Var    int
	Weight float64
}

// A Row keeps a weighted sum from Low to High, which are the same in an equality. One may be infinite.
type Row struct {
	Terms     []Term
	Low, High float64
	// Tolerance is how far the sum may seem to be out through the rounding of floats.
	Tolerance float64
}

func (r *Row) sum(x []float64) (total float64) {
	for _, t := range r.Terms {
		total += t.Weight * x[t.Var]
	}
	return total
}

// isBound reports whether the sum is just one variable.
func (r *Row) isBound() bool { return len(r.Terms) == 1 && r.Terms[0].Weight == 1 }

// meets reports whether any sum from low to high may keep the row.
func (r *Row) meets(low, high float64) bool {
	return r.Low <= high+r.Tolerance && r.High >= low-r.Tolerance
}

// excess is how far the sum is above High or, if it is negative, under Low. Within the tolerance it is zero.
func (r *Row) excess(x []float64) float64 {
	sum := r.sum(x)
	switch {
	case sum > r.High+r.Tolerance:
		return sum - r.High
	case sum < r.Low-r.Tolerance:
		return sum - r.Low
	default:
		return 0
	}
}

// distance is how far a point is from keeping the row, with each variable measured in its scale.
func (r *Row) distance(x, scale []float64) float64 {
	excess := r.excess(x)
	if excess == 0 {
		return 0
	}
	squares := 0.0
	for _, t := range r.Terms {
		weight := t.Weight * scale[t.Var]
		squares += weight * weight
	}
	return math.Abs(excess) / math.Sqrt(squares)
}

// A Polytope is the part of a box that keeps some rows.
type Polytope struct {
	Low, High []float64
	Rows      []*Row
}

// Clone returns a copy that can be narrowed.
func (p Polytope) Clone() Polytope {
	return Polytope{Low: slices.Clone(p.Low), High: slices.Clone(p.High), Rows: slices.Clip(p.Rows)}
}

// add narrows the polytope by a row. It reports false if that plainly leaves nothing.
func (p *Polytope) add(r *Row) bool {
	if r.Low > r.High {
		return false
	}
	if !r.isBound() {
		p.Rows = append(p.Rows, r)
		return true
	}
	j := r.Terms[0].Var // as a bound, it is met without rounding
	low, high := p.Low[j], p.High[j]
	p.Low[j], p.High[j] = xmath.Clamp(r.Low, low, high), xmath.Clamp(r.High, low, high)
	return r.meets(low, high)
}

// Contains reports whether a point keeps the bounds and the rows.
func (p Polytope) Contains(x []float64) bool {
	for j, v := range x {
		if v < p.Low[j] || v > p.High[j] {
			return false
		}
	}
	return !slices.ContainsFunc(p.Rows, func(r *Row) bool { return r.excess(x) != 0 })
}

// Equal reports whether two polytopes have the same bounds and the very same rows.
func (p Polytope) Equal(q Polytope) bool {
	return slices.Equal(p.Low, q.Low) && slices.Equal(p.High, q.High) && slices.Equal(p.Rows, q.Rows)
}
