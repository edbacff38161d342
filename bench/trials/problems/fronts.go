package problems

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Fronts holds problems of two objectives. A regret is the share of the best hypervolume that the trials so far miss.
var Fronts = Suite{
	"convex-5":  front(5, 60, func(t float64) float64 { return 1 - math.Sqrt(t) }),
	"concave-4": front(4, 60, func(t float64) float64 { return math.Sqrt(1 - t*t) }),
	"broken-3":  front(3, 60, func(t float64) float64 { return 1 - 0.85*t - 0.12*t*math.Sin(14*t) }),
	"currin-2": tradeOff(2, 40, func(u []float64) []float64 {
		x, y := 15*u[0]-5, 15*u[1]
		rising := (((2300*u[0]+1900)*u[0]+2092)*u[0] + 60) / (((100*u[0]+500)*u[0]+4)*u[0] + 20)
		return []float64{square(y-5.1*square(x/math.Pi)/4+5*x/math.Pi-6) + 10*(1-1/(8*math.Pi))*math.Cos(x) + 10, (1 - math.Exp(-0.5/(u[1]+1e-12))) * rising}
	}),
	"model-6": tradeOff(6, 60, func(u []float64) []float64 {
		size := math.Exp(2*u[0] + 1.5*u[1])
		loss := (0.2 + 1/math.Sqrt(size) + 0.2*math.Pow(u[2], 3)) * (1 + 4*square(u[3]-0.7+0.3*u[0])) * (1 + square(u[4]-0.2-0.3*u[1]))
		return []float64{loss, (2 + size*(1-0.6*u[2])) * (1 + 2*square(u[5]-0.35))}
	}),
	"truss-4": tradeOff(4, 40, func(u []float64) []float64 {
		a, b, c, d := 1+2*u[0], math.Sqrt2+(3-math.Sqrt2)*u[1], math.Sqrt2+(3-math.Sqrt2)*u[2], 1+2*u[3]
		return []float64{2*a + math.Sqrt2*b + math.Sqrt(c) + d, 1/a + math.Sqrt2/b - math.Sqrt2/c + 1/d}
	}),
}

// HeldOutFronts is like Fronts. No choice in the search was made on it.
var HeldOutFronts = Suite{
	"sphere-6": tradeOff(6, 60, func(u []float64) []float64 {
		radius := 1.0
		for k, v := range u[1:] {
			radius += square(v - 0.2 - 0.13*float64(k))
		}
		return []float64{radius * math.Cos(math.Pi/2*u[0]), radius * math.Sin(math.Pi/2*u[0])}
	}),
	"wells-3": tradeOff(3, 60, func(u []float64) []float64 {
		well := func(centre ...float64) float64 { return 1 - math.Exp(-6*square(floats.Distance(u, centre, 2))) }
		return []float64{well(0.15, 0.3, 0.7), well(0.6, 0.75, 0.85)}
	}),
	"queue-5": tradeOff(5, 60, func(u []float64) []float64 {
		threads, batch := math.Exp(3*u[0]), math.Exp(4*u[1])
		service := (3 + 0.2*batch) * (1 + 3*square(u[2]-0.3-0.4*u[1])) * (1 + 0.01*threads*threads*(0.3+square(u[3]-0.7)))
		return []float64{-threads * batch / service * (1 + 0.3*u[4]), service + 0.3*batch*(1+u[4])}
	}),
}

// front has the Pareto front (t, shape(t)) on a curved path through the cube.
func front(dim, budget int, shape func(t float64) float64) func() Problem {
	return func() Problem {
		ideal := make([][]float64, 2001)
		for i := range ideal {
			ideal[i] = []float64{float64(i) / 2000, shape(float64(i) / 2000)}
		}
		return twoObjectives(dim, budget, ideal, func(u []float64, in random) []float64 {
			excess := 0.0
			for _, z := range shifted(u[1:], 1.5, in) {
				excess += square(z - 0.15*math.Sin(5*u[0]))
			}
			return []float64{u[0] + excess/2, shape(u[0]) + excess}
		})
	}
}

// tradeOff finds the front of f by evolution, and scales f so that it spans the unit square.
func tradeOff(dim, budget int, f func(u []float64) []float64) func() Problem {
	return sync.OnceValue(func() Problem {
		rng, best := rand.New(rand.NewPCG(1, 1)), [][]float64{} // each holds the two outcomes, and then the point
		for generation := range 150 {
			parents := best
			for i := range 600 {
				u := make([]float64, dim)
				for k, step := 0, math.Pow(0.003, rng.Float64()); k < dim; k++ {
					if u[k] = rng.Float64(); generation > 0 {
						u[k] = min(max(parents[i*len(parents)/600][2+k]+step*rng.NormFloat64(), 0), 1)
					}
				}
				best = append(best, append(f(u), u...))
			}
			best = undominated(best)
		}
		first, last := best[0], best[len(best)-1]
		scaled := func(y []float64) []float64 {
			return []float64{(y[0] - first[0]) / (last[0] - first[0]), (y[1] - last[1]) / (first[1] - last[1])}
		}
		for i := range best {
			best[i] = scaled(best[i])
		}
		return twoObjectives(dim, budget, best, func(u []float64, _ random) []float64 { return scaled(f(u)) })
	})
}

func twoObjectives(dim, budget int, ideal [][]float64, f func(u []float64, in random) []float64) Problem {
	p, whole := cube(dim, budget, 5e-3, nil), area(ideal)
	p.Objectives = 2
	p.start = func(instance func() random) Evaluate {
		var seen [][]float64
		return func(s Setting) ([]float64, float64) {
			in := instance()
			outcomes := f(scrambled(s, dim, in), in)
			seen = append(seen, outcomes)
			return outcomes, 1 - area(seen)/whole
		}
	}
	return p
}

// undominated returns the front, in order of the first objective.
func undominated(points [][]float64) (front [][]float64) {
	for _, p := range slices.SortedFunc(slices.Values(points), slices.Compare) {
		if len(front) == 0 || p[1] < front[len(front)-1][1] {
			front = append(front, p)
		}
	}
	return front
}

// area is what the points dominate, up to (1.1, 1.1).
func area(points [][]float64) (sum float64) {
	ceiling := 1.1
	for _, p := range undominated(points) {
		if p[0] < 1.1 && p[1] < ceiling {
			sum, ceiling = sum+(1.1-p[0])*(ceiling-p[1]), p[1]
		}
	}
	return sum
}
