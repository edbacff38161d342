package space

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// Snap moves u to the nearest setting, and reports whether that is allowed. Where there are ties, that is the nearest
// which keeps the linear rules. Coordinates that are NaN are drawn afresh, since a change elsewhere may have
// activated them.
func (r Region) Snap(u []float64, rng *rand.Rand) bool {
	if r.HasTies() {
		return r.Project(u, rng)
	}
	r.fill(u, rng)
	return r.round(u)
}

// Project is Snap, but goes to the nearest setting that keeps the linear rules. The point may lie outside the cube.
// The kept parameters do not give way.
func (r Region) Project(u []float64, rng *rand.Rand, kept ...int) bool {
	r.fill(u, rng)
	if r.Solver == nil {
		return r.round(u)
	}
	if r.solve(u, kept) {
		return true
	}
	if !r.Solver.varies {
		return false
	}
	r.fill(u, rng) // the move may have changed which rules apply
	return r.solve(u, kept)
}

func (r Region) solve(u []float64, kept []int) bool {
	solution, found := r.Solver.problem(u, kept).Solve()
	if !found {
		return r.round(u) && !r.HasTies()
	}
	given := slices.Clone(u)
	for _, cautious := range []bool{false, true} {
		copy(u, given)
		r.Solver.write(u, solution.Round(r.Solver, cautious))
		if r.round(u) {
			return true
		}
	}
	return false
}

// Slide moves u to the nearest point of the cube that keeps the linear rules, as if ordered parameters had no steps.
// Kept, unordered and inactive ones stay as they are. It needs a Solver, and reports whether there is such a point.
func (r Region) Slide(u []float64, kept ...int) bool {
	kept = slices.Clip(kept)
	filled := slices.Clone(u)
	for k, dim := range r.Dims {
		if math.IsNaN(u[k]) {
			filled[k] = centre
		} else if dim.Unordered {
			kept = append(kept, k)
		}
	}
	solution, found := r.Solver.relaxed(filled, kept)
	if !found {
		return false
	}
	r.Solver.write(filled, solution.X)
	for k, v := range filled {
		if !math.IsNaN(u[k]) {
			u[k] = xmath.Clamp(v, 0, 1)
		}
	}
	return true
}

// fill draws the coordinates that stand for no value.
func (r Region) fill(u []float64, rng *rand.Rand) {
	for k, dim := range r.Dims {
		isFormerChoice := dim.Unordered && u[k] > 1
		if math.IsNaN(u[k]) || isFormerChoice {
			u[k] = rng.Float64()
		}
	}
}

// round moves each coordinate to its nearest value, and reports whether the setting is allowed.
func (r Region) round(u []float64) bool {
	for k, dim := range r.Dims {
		u[k] = xmath.Clamp(u[k], 0, 1)
		if dim.Levels > 0 {
			u[k] = dim.At(dim.Level(u[k]))
		}
	}
	return r.Settle == nil || r.Settle(u)
}
