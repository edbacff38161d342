package space

import (
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/internal/polytope"
	"github.com/tune/tune/internal/xmath"
)

// A Solver finds coordinates that keep the linear part of the rules. It serves one goroutine.
type Solver struct {
	*system
	// The coordinates of the whole space are origin + u × width.
	origin, width []float64
	box           polytope.Polytope
	// walks holds those through the latest pieces of the region that were drawn from.
	walks []*polytope.Walk
}

// solver returns nil if there is no system.
func (s *system) solver() *Solver {
	if s == nil {
		return nil
	}
	n := len(s.encoding.Axes)
	return (&Solver{system: s}).Inside(make([]float64, n), slices.Repeat([]float64{1}, n))
}

// Inside returns the solver whose unit cube is a box of the whole space. That must span the discrete parameters.
func (s *Solver) Inside(origin, width []float64) *Solver {
	if s == nil {
		return nil
	}
	inner := &Solver{system: s.system, origin: origin, width: width}
	for _, v := range s.variables {
		low, high := v.low, v.high
		if from := origin[v.k]; from > 0 {
			low = v.short(v.at(from) + v.grain(v.at(from))/2)
		}
		if to := origin[v.k] + width[v.k]; to < 1 {
			high = v.short(v.at(to) - v.grain(v.at(to))/2)
		}
		inner.box.Low = append(inner.box.Low, min(low, high))
		inner.box.High = append(inner.box.High, high)
	}
	return inner
}

// Covers reports whether it knows all that the rules ask. A nil solver knows nothing.
func (s *Solver) Covers() bool { return s != nil && !s.partial }

const (
	// A search may try branchesPerVariable to round each and to choose about it, and spareBranches to go back.
	branchesPerVariable = 6
	spareBranches       = 600
)

// problem asks for the nearest values to some coordinates, which have no NaN. The kept parameters do not move.
func (s *Solver) problem(u []float64, kept []int) polytope.Problem {
	p := polytope.Problem{
		Box:      s.box.Clone(),
		Lattices: s.lattices,
		Target:   make([]float64, len(s.variables)),
		Scale:    make([]float64, len(s.variables)),
		Effort:   spareBranches + branchesPerVariable*len(s.variables),
	}
	outer := make([]float64, len(u))
	for k := range u {
		outer[k] = s.origin[k] + u[k]*s.width[k]
	}
	for j, v := range s.variables {
		p.Target[j] = v.at(outer[v.k])
		p.Scale[j] = v.rate(outer[v.k]) * s.width[v.k]
		if slices.Contains(kept, v.k) {
			p.Box.Low[j] = asFloat(v.Decode(outer[v.k]))
			p.Box.High[j] = p.Box.Low[j]
		}
	}
	if s.always != nil {
		p.Demand = *s.always
	} else {
		p.Demand = s.demandAt(s.encoding.Decode(outer), s.demands)
	}
	return p
}

// write gives the variables' coordinates their values.
func (s *Solver) write(u, x []float64) {
	for j, v := range s.variables {
		u[v.k] = (v.place(x[j]) - s.origin[v.k]) / s.width[v.k]
	}
}

// Grain implements polytope.Digits.
func (s *system) Grain(j int, x float64) float64 {
	if !s.variables[j].isContinuous() {
		return 0
	}
	return s.variables[j].grain(x)
}

// Short implements polytope.Digits.
func (s *system) Short(j int, x float64) float64 { return s.variables[j].short(x) }

// Long implements polytope.Digits.
func (s *system) Long(j int, x float64) float64 { return s.variables[j].long(x) }

// relaxed solves for some coordinates, as if the parameters had no steps.
func (s *Solver) relaxed(u []float64, kept []int) (polytope.Solution, bool) {
	p := s.problem(u, kept)
	p.Lattices = nil
	return p.Solve()
}

// mostWalks bounds the memory where a choice, such as that of 3 shares among 20, makes many pieces.
const mostWalks = 32

// placeInPiece gives the variables the values that pick takes from the piece of the region nearest to u.
// Those on an uneven scale keep their coordinates, as a walk would seldom find their low values.
func (s *Solver) placeInPiece(u []float64, rng *rand.Rand, pick func(*polytope.Walk) []float64) {
	near, found := s.relaxed(u, nil)
	if !found {
		return
	}
	i := slices.IndexFunc(s.walks, func(w *polytope.Walk) bool { return w.Equal(near.Piece) })
	if i < 0 {
		s.walks = append(s.walks[max(len(s.walks)-mostWalks, 0):], polytope.NewWalk(near.Piece, near.X, rng))
		i = len(s.walks) - 1
	}
	x := pick(s.walks[i])
	for j, v := range s.variables {
		if v.Log {
			x[j] = xmath.Clamp(v.at(s.origin[v.k]+u[v.k]*s.width[v.k]), near.Piece.Low[j], near.Piece.High[j])
		}
	}
	s.write(u, x)
}

// admits reports whether some coordinates keep the linear rules as they are.
func (s *Solver) admits(u []float64) bool {
	p := s.problem(u, nil)
	for j, lattice := range p.Lattices {
		_, p.Target[j], _ = lattice.Around(p.Target[j])
	}
	return p.Demand.IsMet(p.Target)
}
