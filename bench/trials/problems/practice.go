package problems

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
)

// Practice holds further problems that the search was developed on.
var Practice = Suite{
	"camel-2": sync.OnceValue(func() Problem {
		return searched(2, 40, 1e-3, func(u []float64) float64 {
			x, y := 5*u[0]-2.1, 3.6*u[1]-1.5
			return (4-2.1*x*x+x*x*x*x/3)*x*x + x*y + (4*y*y-4)*y*y
		})
	}),
	"styblinski-5": func() Problem {
		return cube(5, 80, 0.1, func(u []float64, _ random) (sum float64) {
			for _, v := range u {
				x := 10*v - 5
				sum += (x*x*x*x-16*x*x+5*x)/2 + 39.16617
			}
			return sum
		})
	},
	"ridge-5": func() Problem {
		return cube(5, 80, 3e-2, func(u []float64, in random) float64 {
			z := rotated(shifted(u, 4, in), in)
			return z[0]*z[0] + 3*math.Sqrt(z[1]*z[1]+z[2]*z[2]+z[3]*z[3]+z[4]*z[4])
		})
	},
	"wells-20": func() Problem {
		return cube(20, 100, 1e-2, func(u []float64, in random) (sum float64) {
			for i, z := range shifted(u, 3, in) {
				sum += math.Log1p(z*z) * math.Pow(0.8, float64(i))
			}
			return sum
		})
	},
	"waves-4":       sync.OnceValue(func() Problem { return searched(4, 80, 1e-2, waves(4, 4, 1)) }),
	"noisy-waves-3": sync.OnceValue(func() Problem { return noisy(searched(3, 60, 2e-2, waves(3, 3.5, 2)), 0.15) }),
	"peaks-3":       func() Problem { return cube(3, 60, 1e-2, peaks) },
	"flags-14":      sync.OnceValue(func() Problem { return noisy(categories(14, 2, 60, 1), 0.05) }),
	"recipe-5":      sync.OnceValue(func() Problem { return categories(5, 6, 60, 2) }),
	"controller-3":  sync.OnceValue(func() Problem { return searched(3, 50, 1e-2, controller) }),
}

// waves is a fixed random function that is rougher than the smooth test functions: a sum of cosines.
func waves(dim int, frequency float64, seed uint64) func(u []float64) float64 {
	rng, terms := rand.New(rand.NewPCG(seed, 7)), make([][]float64, 60)
	for i := range terms {
		scale := frequency * math.Exp(0.5*rng.NormFloat64())
		for k := range dim {
			terms[i] = append(terms[i], scale*rng.NormFloat64()/math.Sqrt(float64(1+k)))
		}
		terms[i] = append(terms[i], 2*math.Pi*rng.Float64(), frequency/scale/6)
	}
	return func(u []float64) (sum float64) {
		for _, term := range terms {
			angle := term[dim]
			for k, v := range u {
				angle += term[k] * v
			}
			sum += term[dim+1] * math.Cos(angle)
		}
		return sum
	}
}

// peaks has eight basins of different depths and widths.
func peaks(u []float64, in random) float64 {
	deepest := 0.0
	for i := range 8 {
		distance := 0.0
		for _, z := range rotated(shifted(u, 1, in), in) {
			distance += square(z / (0.15 + 0.25*in.Float64()))
		}
		deepest = max(deepest, (1-0.08*float64(i))*math.Exp(-distance/2))
	}
	return 1 - deepest
}

// categories has only unordered choices, with main effects and pairwise ones of very unequal size.
func categories(dim, levels, budget int, seed uint64) Problem {
	rng, p := rand.New(rand.NewPCG(seed, 9)), Problem{Budget: budget, Tolerance: 2e-2, observe: exactly}
	type effect struct {
		a, b  int
		sizes []float64
	}
	var effects []effect
	for i := range 2 * dim {
		e, scale := effect{a: i % dim, b: i % dim}, 0.4*math.Exp(0.7*rng.NormFloat64())
		if i >= dim {
			e.a, e.b, scale = rng.IntN(dim), rng.IntN(dim), scale/2
		}
		for range levels * levels {
			e.sizes = append(e.sizes, scale*rng.NormFloat64())
		}
		effects = append(effects, e)
	}
	value := func(level func(k int) int) (sum float64) {
		for _, e := range effects {
			sum += e.sizes[level(e.a)*levels+level(e.b)]
		}
		return sum
	}
	lowest, power := math.Inf(1), func(k int) int { return int(math.Pow(float64(levels), float64(k))) }
	for code := range power(dim) {
		lowest = min(lowest, value(func(k int) int { return code / power(k) % levels }))
	}
	for k := range dim {
		p.Params = append(p.Params, Param{Name: fmt.Sprint("c", k), Type: "choice"})
		for level := range levels {
			p.Params[k].Values = append(p.Params[k].Values, fmt.Sprint(level))
		}
	}
	p.regret = func(s Setting, _ random) float64 {
		return value(func(k int) int { return int(s.number(p.Params[k].Name)) }) - lowest
	}
	return p
}

// controller simulates a PID loop about three lags, and integrates its error and effort. An unstable loop crashes.
func controller(u []float64) (cost float64) {
	const dt = 0.05
	kp, ki, kd := math.Pow(10, 3*u[0]-1.5), math.Pow(10, 3*u[1]-2), math.Pow(10, 3*u[2]-1.7)
	var a, b, c, integral float64
	for t := 0.0; t < 20; t += dt {
		integral += (1 - c) * dt
		drive := kp*(1-c) + ki*integral - kd*(b-c)/0.7
		a, b, c = a+dt*(drive-a), b+dt*(a-b)/1.5, c+dt*(b-c)/0.7
		if cost += dt * (t*math.Abs(1-c) + 0.05*drive*drive); math.Abs(c) > 20 {
			return math.NaN()
		}
	}
	return cost
}
