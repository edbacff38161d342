package problems

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Conditions holds problems in which some parameters matter only under a choice.
var Conditions = Suite{
	"branches-3": func() Problem { return tree(60, 1, []int{2, 2, 2}) },
	"branches-5": func() Problem { return tree(80, 2, []int{0, 1, 2, 3, 1}) },
	"nested":     nested,
}

// HeldOutConditions is like Conditions, and in most of its problems the shared parameters matter most.
// No choice in the search was made on it.
var HeldOutConditions = Suite{
	"switch-3":   switched(3, 50, func(u []float64, in random) float64 { return floats.Norm(shifted(u, 2, in), 1) }),
	"valley-4":   switched(4, 60, func(u []float64, in random) float64 { return rosenbrock(shifted(u, 2, in)) / 10 }),
	"ripples-4":  switched(4, 60, func(u []float64, in random) float64 { return levy(shifted(u, 8, in)) / 2 }),
	"summits-6":  switched(6, 80, func(u []float64, _ random) float64 { return hartmann6(u) }),
	"branches-2": func() Problem { return tree(60, 4, []int{0, 1}) },
	"branches-4": func() Problem { return tree(80, 3, []int{1, 1, 2, 0}) },
}

// switched adds to a cube an option that helps if its own parameter is set well, and harms if not.
func switched(dim, budget int, f func(u []float64, in random) float64) func() Problem {
	return func() Problem {
		p := cube(dim, budget, 1e-2, f)
		shared := p.regret
		p.Params = append(p.Params, Param{Name: "option", Type: "choice", Values: []string{"off", "on"}},
			Param{Name: "strength", Type: "float", Max: 1, Parent: "option", Under: []string{"on"}})
		p.regret = func(s Setting, in random) float64 {
			regret := shared(s, in)
			if s["option"] == "off" {
				return regret + 0.2
			}
			return regret + bowls(p.Params[dim:], s, in)
		}
		return p
	}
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
