package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Sensitivities estimates each parameter's first-order and total Sobol index, for the model's mean over the
// allowed space. It uses Saltelli's design: two samples A and B, and A with one column from B.
func (b *Belief) Sensitivities() (main, total []float64) {
	space, rng := b.problem.Space, rand.New(rand.NewPCG(1, 1))
	d := len(space.Dims)
	n := int(clamp(1e8/float64(b.Size()*(d+2)*(d+3)), 48, 6000))
	lowest, highest := b.warp.apply(slices.Min(b.y)), b.warp.apply(slices.Max(b.y))
	// values are in the outcome's own scale, up to a factor. Far beyond the trials they would be guesses.
	values := func(us [][]float64) []float64 {
		allowed, settled := make([]bool, len(us)), matrix(len(us), d)
		for i, u := range us {
			copy(settled[i], u)
			allowed[i] = space.snap(settled[i], rng)
		}
		z := b.means(space.features(settled))
		for i := range z {
			if z[i] = b.warp.reduced(b.warp.invert(clamp(z[i], lowest-0.5, highest+0.1))); !allowed[i] {
				z[i] = math.NaN()
			}
		}
		return z
	}
	first, second := matrix(n, d), matrix(n, d)
	for _, u := range slices.Concat(first, second) {
		for try := 0; try < 20 && (try == 0 || !space.snap(slices.Clone(u), rng)); try++ {
			for k := range u {
				u[k] = rng.Float64()
			}
		}
	}
	onFirst, onSecond := values(first), values(second)
	mean, variance := stat.MeanVariance(slices.DeleteFunc(slices.Concat(onFirst, onSecond), math.IsNaN), nil)
	main, total = make([]float64, d), make([]float64, d)
	mixed := matrix(n, d)
	for k := range d {
		for i := range mixed {
			copy(mixed[i], first[i])
			mixed[i][k] = second[i][k]
		}
		var alone, together, count float64
		for i, v := range values(mixed) {
			if change := v - onFirst[i]; !math.IsNaN(change + onSecond[i]) {
				alone, together, count = alone+(onSecond[i]-mean)*change, together+change*change/2, count+1
			}
		}
		if count > 0 && variance > 0 {
			total[k] = min(together/count/variance, 1)
			main[k] = clamp(alone/count/variance, 0, total[k])
		}
	}
	return main, total
}
