package problems

import (
	"math"
	"math/rand/v2"
)

// minimum finds the lowest value of f on the unit cube by a multistart of random descents.
func minimum(dim int, f func(u []float64) float64) float64 {
	const starts = 60 // several for each basin of these problems
	rng := rand.New(rand.NewPCG(1, 1))
	lowest := math.Inf(1)
	for range starts {
		lowest = min(lowest, descend(dim, f, rng))
	}
	return lowest
}

// descend starts at the best of some uniform draws, and takes each random step that leads down.
func descend(dim int, f func(u []float64) float64, rng *rand.Rand) float64 {
	const (
		steps       = 1500
		lastUniform = 30
		firstStride = 0.1
		decaySteps  = 200 // the stride falls by a factor of e in so many, to 5e-5 at the end
	)
	best := make([]float64, dim)
	next := make([]float64, dim)
	lowest := math.Inf(1)
	for step := range steps {
		decay := math.Exp(-float64(step) / decaySteps)
		for k := range next {
			next[k] = rng.Float64()
			if step > lastUniform {
				next[k] = clampToUnit(best[k] + rng.NormFloat64()*firstStride*decay)
			}
		}
		if value := f(next); value < lowest {
			copy(best, next)
			lowest = value
		}
	}
	return lowest
}

func clampToUnit(x float64) float64 {
	return min(max(x, 0), 1)
}
