package polytope

import (
	"math"
	"math/rand/v2"
	"testing"
)

// about makes a polytope that has a given point. Many of its rows pass through that, so some are redundant.
func about(inside []float64, rng *rand.Rand) Polytope {
	var p Polytope
	for _, v := range inside {
		p.Low = append(p.Low, v-float64(rng.IntN(3)))
		p.High = append(p.High, v+float64(rng.IntN(3)))
	}
	for range 1 + rng.IntN(len(inside)+2) {
		r := &Row{Tolerance: 1e-12}
		for _, j := range rng.Perm(len(inside))[:1+rng.IntN(len(inside))] {
			r.Terms = append(r.Terms, Term{Var: j, Weight: []float64{1, 1, -1, 2, 0.37}[rng.IntN(5)]})
		}
		r.Low = r.sum(inside) - []float64{0, 1, math.Inf(1)}[rng.IntN(3)]
		r.High = r.sum(inside) + float64(rng.IntN(2))
		p.Rows = append(p.Rows, r)
	}
	return p
}

func TestNoPointOfAPolytopeIsNearerThanTheProjection(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		var inside, target, scale []float64
		for range 1 + rng.IntN(9) {
			inside = append(inside, rng.Float64())
			target = append(target, 4*rng.NormFloat64())
			scale = append(scale, math.Pow(100, -rng.Float64()))
		}
		p := about(inside, rng)
		x, v := p.project(target, scale)
		if v != found {
			t.Errorf("case %d has the verdict %v", i, v)
			continue
		}
		distance := func(x []float64) (sum float64) {
			for j := range x {
				sum += (x[j] - target[j]) * (x[j] - target[j]) / (scale[j] * scale[j])
			}
			return sum
		}
		isOut := func(x []float64) bool {
			for _, r := range p.Rows {
				if math.Abs(r.excess(x)) > 1e-8 {
					return true
				}
			}
			return false
		}
		other := NewWalk(p, inside, rng).Next(rng)
		for j := range other { // a short way from the projection, where any gain would show
			other[j] = x[j] + (other[j]-x[j])/100
		}
		if isOut(x) || isOut(other) || distance(other) < distance(x)*(1-1e-9) {
			t.Errorf("case %d: the projection is %v, beside %v", i, x, other)
		}
	}
}
