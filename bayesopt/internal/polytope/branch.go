package polytope

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xslices"
)

// A Lattice holds the values of a discrete variable.
type Lattice interface {
	// Around returns the value that is nearest to a number, and its neighbours. Past the ends those are infinite.
	Around(v float64) (below, nearest, above float64)
}

// A Problem asks for a point of a box that meets a demand, and is near a target.
type Problem struct {
	Box    Polytope
	Demand Demand
	// Lattices has one for each discrete variable. Those come first, in the order in which they are rounded.
	Lattices []Lattice
	// Scale is the unit in which each variable's distance from Target counts.
	Target, Scale []float64
	// Effort is how many branches may be tried.
	Effort int
}

// A Solution is a point, and a polytope about it all of which meets the demand.
type Solution struct {
	X     []float64
	Piece Polytope
}

// Solve searches depth first, the nearest branch first, and returns the first solution. It is false without one.
func (p Problem) Solve() (Solution, bool) {
	s := search{Problem: p}
	v := s.impose(p.Box, nil, []Demand{p.Demand})
	return s.solution, v == found
}

// IsImpossible reports whether the search has gone through all the branches, and found nothing.
func (p Problem) IsImpossible() bool {
	s := search{Problem: p}
	return s.impose(p.Box, nil, []Demand{p.Demand}) == empty
}

// A search is branch and bound without the bound, as any solution will do.
type search struct {
	Problem
	solution Solution
}

// firstOf tries branches in turn, until one has a solution. They are empty only if each is.
func (s *search) firstOf(branches ...func() verdict) verdict {
	result := empty
	for _, branch := range branches {
		if s.Effort <= 0 {
			return gaveUp
		}
		s.Effort--
		switch branch() {
		case found:
			return found
		case gaveUp:
			result = gaveUp
		case empty:
		}
	}
	return result
}

// nearest projects the target. The nearest point of a wider polytope, if one is known, may spare that.
func (s *search) nearest(p Polytope, wider []float64) ([]float64, verdict) {
	if wider != nil && p.Contains(wider) {
		return wider, found
	}
	return p.project(s.Target, s.Scale)
}

// impose narrows a polytope by some demands, and goes on with the choices that are then open.
func (s *search) impose(p Polytope, x []float64, demands []Demand) verdict {
	p = p.Clone()
	var open []Demand
	if !p.addAll(demands, &open) {
		return empty
	}
	x, v := s.nearest(p, x)
	if v != found {
		return v
	}
	if len(open) == 0 {
		s.solution.Piece = p
		return s.discretize(p, x)
	}
	// The widest choice comes first, as "at most 3 of 20" settles most of the others.
	slices.SortStableFunc(open, func(a, b Demand) int { return cmp.Compare(len(b.Parts), len(a.Parts)) })
	return s.choose(p, x, open[1:], nil, s.nearestFirst(open[0].Parts, x), open[0].Need)
}

// tieBreak is the weight of the target's own distance from a demand, beside that of its projection.
const tieBreak = 1e-3

func (s *search) nearestFirst(parts []Demand, x []float64) []Demand {
	distances := make([]float64, len(parts))
	for i, part := range parts {
		distances[i] = part.distance(x, s.Scale) + tieBreak*part.distance(s.Target, s.Scale)
	}
	order := make([]int, len(parts))
	floats.ArgsortStable(distances, order)
	return xslices.Pick(parts, order)
}

// choose goes through the ways to add some of the parts to those that are taken. It does without the last one first.
func (s *search) choose(p Polytope, x []float64, open, taken, parts []Demand, need int) verdict {
	if need == 0 || need == len(parts) {
		return s.impose(p, x, slices.Concat(taken, parts[:need], open))
	}
	last := len(parts) - 1
	return s.firstOf(
		func() verdict { return s.choose(p, x, open, taken, parts[:last], need) },
		func() verdict { return s.choose(p, x, open, slices.Concat(taken, parts[last:]), parts[:last], need-1) },
	)
}

// discretize rounds one variable after another, and has the rest make up for it.
func (s *search) discretize(p Polytope, x []float64) verdict {
	rounded, j := s.rounded(x)
	if j < 0 || p.Contains(rounded) {
		s.solution.X = rounded
		return found
	}
	within := func(low, high float64) func() verdict {
		return func() verdict {
			part := p.Clone()
			part.Low[j], part.High[j] = max(low, p.Low[j]), min(high, p.High[j])
			if part.Low[j] > part.High[j] {
				return empty
			}
			nearest, v := s.nearest(part, nil)
			if v != found {
				return v
			}
			return s.discretize(part, nearest)
		}
	}
	below, nearest, above := s.Lattices[j].Around(x[j])
	nearer, farther := within(p.Low[j], below), within(above, p.High[j])
	if x[j] > nearest {
		nearer, farther = farther, nearer
	}
	return s.firstOf(within(nearest, nearest), nearer, farther)
}

// latticeTolerance is the share of its scale by which a variable may miss a value, through the rounding of floats.
const latticeTolerance = 1e-12

// rounded puts all the discrete variables at their nearest values. It also returns the first that has moved, or -1.
func (s *search) rounded(x []float64) (rounded []float64, first int) {
	rounded, first = slices.Clone(x), -1
	for j, lattice := range s.Lattices {
		_, rounded[j], _ = lattice.Around(x[j])
		if first < 0 && math.Abs(rounded[j]-x[j]) > latticeTolerance*s.Scale[j] {
			first = j
		}
	}
	return rounded, first
}
