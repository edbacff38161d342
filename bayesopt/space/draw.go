package space

import (
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/internal/polytope"
)

// fewLevels are so few that each end is a value which the user has picked, and as likely to be best as any.
const fewLevels = 16

// Draw returns a random point of the cube of the given width about the centre. If linear rules forbid that, it
// returns one from anywhere in the part that they allow.
func (r Region) Draw(width float64, rng *rand.Rand) []float64 {
	u := r.drawInCube(width, rng)
	if r.Solver == nil {
		return u
	}
	hasVolume := !r.HasTies() && !r.Solver.hasFlats
	if hasVolume && r.redrawUntilAdmitted(u, width, rng) {
		return u
	}
	r.Solver.placeInPiece(u, rng, func(w *polytope.Walk) []float64 { return w.Next(rng) })
	return u
}

// redrawUntilAdmitted is rejection sampling, and reports whether u has come to keep the linear rules. Only their
// variables are drawn again, and none that decides a condition, or a branch with few rules would take all draws.
func (r Region) redrawUntilAdmitted(u []float64, width float64, rng *rand.Rand) bool {
	for range drawsBeforeWalk {
		if r.Solver.admits(u) {
			return true
		}
		again := r.drawInCube(width, rng)
		for _, v := range r.Solver.variables {
			if !v.decides {
				u[v.k] = again[v.k]
			}
		}
	}
	return false
}

// drawsBeforeWalk cost about as much as a walk, and are even on any scale.
const drawsBeforeWalk = 12

// drawInCube draws a parameter that is unordered, or has few levels, from all its values.
func (r Region) drawInCube(width float64, rng *rand.Rand) []float64 {
	u := make([]float64, len(r.Dims))
	for k, dim := range r.Dims {
		u[k] = rng.Float64()
		if !dim.Unordered && (dim.Levels == 0 || dim.Levels > fewLevels) {
			u[k] = centre + width*(u[k]-centre)
		}
	}
	return u
}

// Centre returns the middle of the cube or, if linear rules forbid that, of what they allow. An unordered parameter
// has none, and is drawn.
func (r Region) Centre(rng *rand.Rand) []float64 {
	u := r.drawInCube(wholeWidth, rng)
	for k, dim := range r.Dims {
		if !dim.Unordered {
			u[k] = centre
		}
	}
	if r.Solver != nil && !r.Solver.admits(u) {
		r.Solver.placeInPiece(u, rng, func(w *polytope.Walk) []float64 { return slices.Clone(w.Centre) })
	}
	return u
}
