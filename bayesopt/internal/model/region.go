package model

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

// sampleRegion returns points from all over the region, which are allowed as far as such can be found. Their
// inactive coordinates have values too. Where draws fail, it walks on from the trials.
func (p Problem) sampleRegion(count int, rng *rand.Rand) [][]float64 {
	const moves = 3 // between two points of a walk, which makes them nearly independent
	var walker space.Walker
	var pool [][]float64
	if p.Region.Guides != nil {
		walker = p.Region.Walker(rng).WithoutRepairs()
		pool = walker.AllowedOf(p.LatestSettings())
	}
	points := xslices.Matrix(count, len(p.Region.Dims))
	for _, u := range points {
		if p.drawAllowed(u, rng) || len(pool) == 0 {
			continue
		}
		i := rng.IntN(len(pool))
		pool[i] = walker.Wander(pool[i], pool, moves)
		for k, v := range pool[i] {
			if !math.IsNaN(v) {
				u[k] = v
			}
		}
	}
	return points
}

// drawAllowed overwrites u, and reports whether it has found an allowed point.
func (p Problem) drawAllowed(u []float64, rng *rand.Rand) bool {
	const draws = 20 // cost about as much as a walk
	for range draws {
		for k := range u {
			u[k] = rng.Float64()
		}
		if p.Region.Snap(slices.Clone(u), rng) {
			return true
		}
	}
	return false
}

// mostLatest is enough settings to show the shape of a thin region.
const mostLatest = 64

// LatestSettings returns those of the latest trials in the space, for a walk to start from.
func (p Problem) LatestSettings() (us [][]float64) {
	for _, o := range slices.Backward(p.Observations) {
		if !o.Excluded && !o.Outside {
			us = append(us, o.X)
		}
		if len(us) == mostLatest {
			break
		}
	}
	return us
}
