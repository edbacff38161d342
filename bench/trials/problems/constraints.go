package problems

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Constraints holds problems whose optimum lies on the edge of what is feasible.
var Constraints = Suite{
	"gramacy-2": constrained(2, 40, 1e-3, func(u []float64) []float64 {
		return []float64{u[0] + u[1], 1.5 - u[0] - 2*u[1] - 0.5*math.Sin(2*math.Pi*(u[0]*u[0]-2*u[1])), u[0]*u[0] + u[1]*u[1] - 1.5}
	}),
	"latency-6": constrained(6, 80, 1e-2, func(u []float64) []float64 {
		size := math.Exp(3*u[0] + 2*u[1] + u[2])
		return []float64{3/math.Pow(size, 0.3) + square(u[3]-0.3*u[0]-0.2) + 2*square(u[4]-0.7) + 0.4*u[5]*u[5], size*(1.2-u[5]) - 20}
	}),
	"vessel-4": constrained(4, 60, 10, func(u []float64) []float64 {
		shell, head, radius, length := 0.1+3*u[0], 0.1+3*u[1], 10+90*u[2], 10+190*u[3]
		cost := 0.6224*shell*radius*length + 1.7781*head*radius*radius + 3.1661*shell*shell*length + 19.84*shell*shell*radius
		return []float64{cost, 0.0193*radius - shell, 0.00954*radius - head, 1296000 - math.Pi*radius*radius*(length+4*radius/3)}
	}),
	"spring-3": constrained(3, 60, 1e-5, func(u []float64) []float64 {
		wire, coil, turns := 0.05+0.1*u[0], 0.25+1.05*u[1], 2+13*u[2]
		return []float64{
			(turns + 2) * coil * wire * wire,
			1 - math.Pow(coil, 3)*turns/(71785*math.Pow(wire, 4)),
			(4*coil*coil-wire*coil)/(12566*(coil-wire)*math.Pow(wire, 3)) + 1/(5108*wire*wire) - 1,
			1 - 140.45*wire/(coil*coil*turns),
		}
	}),
	"ball-6": constrained(6, 80, 1e-2, func(u []float64) []float64 { return []float64{hartmann6(u), floats.Norm(u, 2) - 0.85} }),
	"cantilever-5": constrained(5, 60, 1e-3, func(u []float64) []float64 {
		weight, sag := 0.0, -1.0
		for k, load := range []float64{61, 37, 19, 7, 1} {
			width := 1 + 9*u[k]
			weight, sag = weight+0.0624*width, sag+load/math.Pow(width, 3)
		}
		return []float64{weight, sag}
	}),
}

// HeldOutConstraints is like Constraints. No choice in the search was made on it.
var HeldOutConstraints = Suite{
	"beam-4": constrained(4, 80, 1e-3, func(u []float64) []float64 {
		weld, length, height, width := 0.125+1.875*u[0], 0.1+9.9*u[1], 0.1+9.9*u[2], 0.125+1.875*u[3]
		arm := math.Hypot(length, weld+height) / 2
		direct := 6000 / (math.Sqrt2 * weld * length)
		twist := 6000 * (14 + length/2) * arm / (math.Sqrt2 * weld * length * (length*length/12 + square(weld+height)/4))
		return []float64{
			1.10471*weld*weld*length + 0.04811*height*width*(14+length),
			math.Sqrt(direct*direct+twist*twist+length*direct*twist/arm) - 13600,
			504000/(height*height*width) - 30000,
			weld - width,
			6000 - 64746*(1-0.0282346*height)*height*math.Pow(width, 3),
		}
	}),
	"server-5": constrained(5, 60, 1e-2, func(u []float64) []float64 {
		threads, batch, cache := math.Exp(4*u[0]), math.Exp(5*u[1]), 16*u[2]
		service := (2 + 0.3*batch) * (1 + 2*math.Exp(-cache/3)) * (1 + square(u[3]-0.6)) * (1 + 0.002*threads*threads*(1.1-u[4]))
		return []float64{-threads * batch / service, service + batch*(0.2+0.3*u[4]) - 40, cache + 0.01*threads*batch + 0.1*threads - 12}
	}),
	"islands-2": constrained(2, 40, 1e-3, func(u []float64) []float64 {
		x, y := 6*u[0], 6*u[1]
		return []float64{math.Cos(2*x)*math.Cos(y) + math.Sin(x) + 0.1*y, math.Cos(x+y) + 0.3}
	}),
}

func constrained(dim, budget int, tolerance float64, f func(u []float64) []float64) func() Problem {
	feasible := func(outcomes []float64) float64 {
		if slices.Max(outcomes[1:]) > 0 {
			return math.NaN()
		}
		return outcomes[0]
	}
	return sync.OnceValue(func() Problem {
		p, lowest := cube(dim, budget, tolerance, nil), least(dim, func(u []float64) float64 { return feasible(f(u)) })
		p.Constraints = len(f(make([]float64, dim))) - 1
		p.start = func(instance func() random) Evaluate {
			return func(s Setting) ([]float64, float64) {
				outcomes := f(scrambled(s, dim, instance()))
				return outcomes, feasible(outcomes) - lowest
			}
		}
		return p
	})
}
