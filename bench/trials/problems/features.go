package problems

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// Conditions holds problems in which some parameters matter only under a choice.
var Conditions = Suite{
	"branches-3": func() Problem { return tree(60, 1, []int{2, 2, 2}) },
	"branches-5": func() Problem { return tree(80, 2, []int{0, 1, 2, 3, 1}) },
	"nested":     nested,
}

// tree has shared parameters, and a choice of branches that each have parameters of their own.
func tree(budget, shared int, own []int) Problem {
	p := cube(shared, budget, 1e-2, nil)
	p.Params = append(p.Params, Param{Name: "branch", Type: "choice"})
	for b, count := range own {
		label := fmt.Sprint("b", b)
		p.Params[shared].Values = append(p.Params[shared].Values, label)
		for k := range count {
			p.Params = append(p.Params, Param{Name: fmt.Sprint(label, "_", k), Type: "float", Max: 1, Parent: "branch", Under: []string{label}})
		}
	}
	p.regret = func(s Setting, in random) float64 {
		return 0.15*float64(in.Perm(len(own))[int(s["branch"][1]-'0')]) + bowls(p.Params, s, in)
	}
	return p
}

// bowls adds a lopsided bowl for each active float.
func bowls(params []Param, s Setting, in random) (sum float64) {
	for _, param := range params {
		centre := 0.1 + 0.8*in.Float64()
		if _, active := s[param.Name]; active && param.Type == "float" {
			z := 3 * (s.number(param.Name) - centre)
			sum += (math.Exp(z) - z - 1) / 2
		}
	}
	return sum
}

func nested() Problem {
	p := Problem{Budget: 80, Tolerance: 1e-2, observe: exactly, Params: []Param{
		{Name: "rate", Type: "float", Max: 1},
		{Name: "optimizer", Type: "choice", Values: []string{"sgd", "adam"}},
		{Name: "momentum", Type: "float", Max: 1, Parent: "optimizer", Under: []string{"sgd"}},
		{Name: "beta", Type: "float", Max: 1, Parent: "optimizer", Under: []string{"adam"}},
		{Name: "schedule", Type: "choice", Values: []string{"flat", "step", "cosine"}, Parent: "optimizer", Under: []string{"sgd"}},
		{Name: "gamma", Type: "float", Max: 1, Parent: "schedule", Under: []string{"step"}},
		{Name: "warmup", Type: "float", Max: 1, Parent: "schedule", Under: []string{"step", "cosine"}},
	}}
	p.regret = func(s Setting, in random) float64 {
		leaf := slices.Index([]string{"", "flat", "step", "cosine"}, s["schedule"])
		return 0.12*float64(in.Perm(4)[leaf]) + bowls(p.Params, s, in)
	}
	return p
}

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

// Fronts holds problems of two objectives. A regret is the share of the best hypervolume that the trials so far miss.
var Fronts = Suite{
	"convex-5":  front(5, 60, func(t float64) float64 { return 1 - math.Sqrt(t) }),
	"concave-4": front(4, 60, func(t float64) float64 { return math.Sqrt(1 - t*t) }),
	"broken-3":  front(3, 60, func(t float64) float64 { return 1 - 0.85*t - 0.12*t*math.Sin(14*t) }),
}

// front has the Pareto front (t, shape(t)) on a curved path through the cube.
func front(dim, budget int, shape func(t float64) float64) func() Problem {
	return func() Problem {
		p, ideal := cube(dim, budget, 5e-3, nil), make([][]float64, 2001)
		for i := range ideal {
			ideal[i] = []float64{float64(i) / 2000, shape(float64(i) / 2000)}
		}
		p.Objectives = 2
		p.start = func(instance func() random) Evaluate {
			var seen [][]float64
			return func(s Setting) ([]float64, float64) {
				in := instance()
				u, excess := scrambled(s, dim, in), 0.0
				for _, z := range shifted(u[1:], 1.5, in) {
					excess += square(z - 0.15*math.Sin(5*u[0]))
				}
				outcomes := []float64{u[0] + excess/2, shape(u[0]) + excess}
				seen = append(seen, outcomes)
				return outcomes, 1 - area(seen)/area(ideal)
			}
		}
		return p
	}
}

// area is what the points dominate, up to (1.1, 1.1).
func area(points [][]float64) (sum float64) {
	slices.SortFunc(points, func(a, b []float64) int { return cmp.Compare(a[0], b[0]) })
	ceiling := 1.1
	for _, p := range points {
		if p[0] < 1.1 && p[1] < ceiling {
			sum, ceiling = sum+(1.1-p[0])*(ceiling-p[1]), p[1]
		}
	}
	return sum
}

// Long holds campaigns of a thousand trials.
var Long = Suite{
	"long-levy-12": func() Problem {
		return cube(12, 1000, 1e-3, func(u []float64, in random) float64 { return levy(rotated(shifted(u, 20, in), in)) })
	},
	"long-rosenbrock-8": func() Problem {
		return cube(8, 1000, 1e-3, func(u []float64, in random) float64 { return rosenbrock(shifted(u, 6, in)) })
	},
	"long-noisy-hartmann-6": func() Problem {
		return noisy(cube(6, 1000, 1e-3, func(u []float64, _ random) float64 { return hartmann6(u) }), 0.2)
	},
	"long-noisy-ackley-10": func() Problem {
		return noisy(cube(10, 1000, 1e-2, func(u []float64, in random) float64 { return ackley(shifted(u, 30, in)) }), 0.5)
	},
}
