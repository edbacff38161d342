package simd

import (
	"math/rand/v2"
	"testing"
)

// BenchmarkRoutines times the routines that a fit spends its time in, on one tile in the L1 cache.
func BenchmarkRoutines(b *testing.B) {
	const inputs = 8
	rng := rand.New(rand.NewPCG(1, 2))
	dst, more := random(rng, Lanes, nearOne), random(rng, Lanes, nearOne)
	x, y := random(rng, Lanes, nearOne), random(rng, Lanes, nearOne)
	weights, caps := x[0][:inputs], y[0][:inputs]
	routines := []struct {
		name string
		call func()
	}{
		{name: "SubMulTile", call: func() { SubMulTile(dst, x, y) }},
		{name: "SolveT", call: func() { copy(dst, y[:Strip]); SolveT(dst, x, 0) }},
		{name: "Combine", call: func() { Combine(&dst[0], x[0][:], y) }},
		{name: "Distances", call: func() { Distances(dst, x, y, weights, caps) }},
		{name: "PlainDistances", call: func() { PlainDistances(dst, x, y[:inputs]) }},
		{name: "DistanceSums", call: func() { DistanceSums(dst, more, x, y, weights, caps) }},
		{name: "Exp", call: func() { Exp(dst, x) }},
		{name: "Matern", call: func() { Matern(dst, more, x, &[4]float64{1, 2, 3, 4}) }},
		{name: "Mul", call: func() { Mul(dst, x, y) }},
	}
	for _, path := range Paths() {
		path.Use()
		for _, routine := range routines {
			b.Run(path.Name+"/"+routine.name, func(b *testing.B) {
				for b.Loop() {
					routine.call()
				}
			})
		}
	}
}
