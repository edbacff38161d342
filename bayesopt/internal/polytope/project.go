package polytope

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xmath"
)

// A verdict is how a search has ended.
type verdict int

const (
	found verdict = iota
	empty
	gaveUp
)

const (
	// A normal of which less than leastIndependent is left, beside the active ones, is a combination of those.
	leastIndependent = 1e-11
	// A constraint counts as broken from leastSlack away. One that cannot be reached is put down to the rounding of
	// floats up to mostSlack away, as where more constraints meet in a vertex than it takes.
	leastSlack, mostSlack = 1e-13, 1e-9
	// A projection takes about one step for each constraint. After stepsPerConstraint, rounding has it go in circles.
	stepsPerConstraint = 20
)

// A projection finds the point of a polytope that is nearest to a target, by the dual method of Goldfarb and Idnani
// (1983). It starts at the target, and makes one broken constraint after another active. On the way it lets go of
// those whose multiplier falls to zero. An active bound just takes its variable out, so a step costs little.
type projection struct {
	Polytope
	scale []float64 // distances and normals are in these units
	x     []float64

	side             []float64 // of each variable: 1 at its active upper bound, -1 at its lower one, and else 0
	boundMultipliers []float64 // of those bounds
	active           []face
	stepsLeft        int
	slack            float64 // how far away a constraint may be
}

// A face is a row's side as a constraint: its unit normal, which points outwards, and its multiplier.
type face struct {
	normal     []float64
	multiplier float64
	// unit and shares are the normal's column in the QR decomposition of the active normals, over the free variables.
	unit, shares []float64
}

// project returns the nearest point to a target, with each variable measured in its scale.
func (p Polytope) project(target, scale []float64) ([]float64, verdict) {
	n := len(target)
	s := projection{
		Polytope:         p,
		scale:            scale,
		x:                make([]float64, n),
		side:             make([]float64, n),
		boundMultipliers: make([]float64, n),
		slack:            leastSlack,
		stepsLeft:        stepsPerConstraint * (n + len(p.Rows)),
	}
	for j, v := range target {
		s.x[j] = xmath.Clamp(v, p.Low[j], p.High[j])
		if s.x[j] != v || p.Low[j] == p.High[j] {
			s.side[j] = math.Copysign(1, v-s.x[j])
			s.boundMultipliers[j] = math.Abs(v-s.x[j]) / scale[j]
		}
	}
	normal := make([]float64, n)
	for {
		distance, bound := s.mostViolated(normal)
		if distance <= s.slack {
			break
		}
		if v := s.activate(normal, distance, bound); v != found {
			return nil, v
		}
	}
	for j, v := range s.x {
		s.x[j] = xmath.Clamp(v, p.Low[j], p.High[j])
	}
	return s.x, found
}

// noBound stands for the variable of a constraint that is a row.
const noBound = -1

// mostViolated writes the normal of the constraint that is farthest away. The distance is zero if none is broken.
func (s *projection) mostViolated(normal []float64) (distance float64, bound int) {
	bound = noBound
	for j, v := range s.x {
		if s.Low[j] <= v && v <= s.High[j] {
			continue
		}
		if d := max(v-s.High[j], s.Low[j]-v) / s.scale[j]; d > distance {
			distance, bound = d, j
		}
	}
	var worst *Row
	for _, r := range s.Rows {
		if d := r.distance(s.x, s.scale); d > distance {
			distance, worst = d, r
		}
	}
	clear(normal)
	if worst != nil {
		toUnit := distance / worst.excess(s.x)
		for _, t := range worst.Terms {
			normal[t.Var] = t.Weight * s.scale[t.Var] * toUnit
		}
		return distance, noBound
	}
	if bound != noBound {
		normal[bound] = math.Copysign(1, s.x[bound]-s.High[bound])
	}
	return distance, bound
}

// activate moves onto a broken constraint, along those that are active.
func (s *projection) activate(normal []float64, distance float64, bound int) verdict {
	entering := face{normal: normal}
	for ; s.stepsLeft > 0; s.stepsLeft-- {
		length := s.orthogonalize(&entering, s.active)
		fullStep := math.Inf(1)
		if length > leastIndependent {
			fullStep = distance / (length * length)
		}
		byFace, byBound := s.combination(entering)
		partialStep, leavingFace, leavingBound := s.firstToLeave(byFace, byBound)
		step := min(fullStep, partialStep)
		if math.IsInf(step, 1) {
			return s.unreachable(distance)
		}
		if length > leastIndependent {
			for j, v := range entering.unit {
				s.x[j] -= step * length * v * s.scale[j]
			}
			distance -= step * length * length
		}
		entering.multiplier += step
		floats.AddScaled(s.boundMultipliers, -step, byBound)
		for i := range s.active {
			s.active[i].multiplier -= step * byFace[i]
		}
		if fullStep <= partialStep {
			s.stepsLeft--
			s.enter(entering, bound)
			return found
		}
		s.leave(leavingFace, leavingBound)
	}
	return gaveUp
}

func (s *projection) unreachable(distance float64) verdict {
	if distance > mostSlack {
		return empty
	}
	s.slack = 2 * max(s.slack, distance)
	return found
}

func (s *projection) enter(f face, bound int) {
	if bound == noBound {
		f.normal = slices.Clone(f.normal)
		s.active = append(s.active, f)
		return
	}
	s.side[bound] = f.normal[bound]
	s.boundMultipliers[bound] = f.multiplier
	s.x[bound] = s.Low[bound]
	if s.side[bound] > 0 {
		s.x[bound] = s.High[bound]
	}
	s.decompose()
}

// decompose makes the QR decomposition anew.
func (s *projection) decompose() {
	for i := range s.active {
		s.orthogonalize(&s.active[i], s.active[:i])
	}
}

// orthogonalize gives a face its column after some others, by Gram and Schmidt's method. It returns the length of
// what is left of its normal.
func (s *projection) orthogonalize(f *face, others []face) float64 {
	f.unit = append(f.unit[:0], f.normal...)
	for j, side := range s.side {
		if side != 0 {
			f.unit[j] = 0
		}
	}
	f.shares = append(f.shares[:0], make([]float64, len(others))...)
	for range 2 { // the second pass takes out what rounding has left
		for i, other := range others {
			share := floats.Dot(other.unit, f.unit)
			floats.AddScaled(f.unit, -share, other.unit)
			f.shares[i] += share
		}
	}
	length := math.Sqrt(floats.Dot(f.unit, f.unit))
	if length > 0 {
		floats.Scale(1/length, f.unit)
	}
	f.shares = append(f.shares, length)
	return length
}

// combination gives the weights by which the active faces and bounds come nearest to making a face's normal.
func (s *projection) combination(f face) (byFace, byBound []float64) {
	byFace = slices.Clone(f.shares[:len(s.active)])
	byBound = slices.Clone(f.normal)
	for i, other := range slices.Backward(s.active) {
		byFace[i] /= other.shares[i]
		floats.AddScaled(byFace[:i], -byFace[i], other.shares[:i])
		floats.AddScaled(byBound, -byFace[i], other.normal)
	}
	floats.Mul(byBound, s.side)
	return byFace, byBound
}

// firstToLeave finds the step at which a multiplier first falls to zero, and whose: a bound's, or else a face's.
func (s *projection) firstToLeave(byFace, byBound []float64) (step float64, leaving, bound int) {
	step, bound = math.Inf(1), noBound
	for i, rate := range byFace {
		if rate > leastIndependent && s.active[i].multiplier/rate < step {
			step = s.active[i].multiplier / rate
			leaving = i
		}
	}
	for j, rate := range byBound {
		if rate > leastIndependent && s.Low[j] < s.High[j] && s.boundMultipliers[j]/rate < step {
			step = s.boundMultipliers[j] / rate
			bound = j
		}
	}
	return step, leaving, bound
}

func (s *projection) leave(leaving, bound int) {
	if bound == noBound {
		s.active = slices.Delete(s.active, leaving, leaving+1)
	} else {
		s.side[bound] = 0
	}
	s.decompose()
}
