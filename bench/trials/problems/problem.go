// Package problems holds the objectives on which optimizers are compared. Each seed gives another
// instance, mirrored, shuffled or shifted, so that no optimizer profits from where an optimum lies.
package problems

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A Param is one dimension of a problem.
type Param struct {
	Name, Type   string // the type is float, int or choice
	Min, Max     float64
	Log, Ordered bool
	Values       []string
	// If Parent is set, the parameter is active only where the parent has one of the Under values.
	Parent string
	Under  []string
}

// A Setting holds each active parameter's value as text.
type Setting map[string]string

func (s Setting) number(name string) float64 {
	v, err := strconv.ParseFloat(s[name], 64)
	if err != nil {
		panic(fmt.Sprintf("%s in %v: %v", name, s, err))
	}
	return v
}

// A Problem is a family of objectives, one for each seed.
type Problem struct {
	Params    []Param
	Budget    int
	Tolerance float64 // a regret this small counts as solved
	// A trial has this many outcomes: objectives to minimize, then constraints to hold at or under zero.
	Objectives, Constraints int

	// regret is the noise-free distance from the optimum, or NaN where a trial fails.
	regret func(s Setting, instance *rand.Rand) float64
	// observe turns a regret into what the optimizer is told.
	observe func(regret float64, noise *rand.Rand) float64
	// start replaces both where a trial has several outcomes.
	start func(instance func() *rand.Rand) Evaluate
}

// Evaluate runs a trial. Its outcomes are nil if it crashed, and its regret is NaN if it does not count.
type Evaluate func(Setting) (outcomes []float64, regret float64)

// A Suite maps names to problems.
type Suite map[string]func() Problem

// Instance returns the seed's instance of a problem, and the way to run its trials in order.
func (s Suite) Instance(name string, seed int) (Problem, Evaluate) {
	source := func(stream uint64) *rand.Rand {
		h := fnv.New64a()
		_, _ = fmt.Fprint(h, name, seed)
		return rand.New(rand.NewPCG(h.Sum64(), stream))
	}
	p, order := s[name](), source(math.MaxUint64)
	p.Objectives, p.Params = max(p.Objectives, 1), slices.Clone(p.Params)
	for i, param := range p.Params {
		if v := slices.Clone(param.Values); !param.Ordered { // so that a label's position tells nothing
			order.Shuffle(len(v), func(i, j int) { v[i], v[j] = v[j], v[i] })
			p.Params[i].Values = v
		}
	}
	if p.start != nil {
		return p, p.start(func() *rand.Rand { return source(0) })
	}
	calls := uint64(0)
	return p, func(setting Setting) ([]float64, float64) {
		calls++
		regret := p.regret(setting, source(0))
		if math.IsNaN(regret) {
			return nil, regret
		}
		return []float64{p.observe(regret, source(calls))}, regret
	}
}

// cube is a problem on the unit cube. f is zero at its optimum.
func cube(dim, budget int, tolerance float64, f func(u []float64, instance *rand.Rand) float64) Problem {
	p := Problem{Budget: budget, Tolerance: tolerance, observe: exactly}
	for i := range dim {
		p.Params = append(p.Params, Param{Name: fmt.Sprint("x", i), Type: "float", Max: 1})
	}
	p.regret = func(s Setting, instance *rand.Rand) float64 { return f(scrambled(s, dim, instance), instance) }
	return p
}

// scrambled reads a cube's setting, with the axes shuffled and mirrored.
func scrambled(s Setting, dim int, instance *rand.Rand) []float64 {
	u := make([]float64, dim)
	for i, axis := range instance.Perm(dim) {
		if u[i] = s.number(fmt.Sprint("x", axis)); instance.IntN(2) == 0 {
			u[i] = 1 - u[i]
		}
	}
	return u
}

// exactly adds an offset, so that no optimizer profits from an optimum at zero.
func exactly(regret float64, _ *rand.Rand) float64 { return regret - 17.25 }

// noisy adds normal noise to a problem.
func noisy(p Problem, deviation float64) Problem {
	p.observe = func(regret float64, noise *rand.Rand) float64 { return 3 + regret + deviation*noise.NormFloat64() }
	return p
}

// shifted maps u into a box of the given width whose origin lies at a random inner point.
func shifted(u []float64, width float64, instance *rand.Rand) []float64 {
	z := make([]float64, len(u))
	for i := range u {
		z[i] = width * (u[i] - (0.1 + 0.8*instance.Float64()))
	}
	return z
}

// rotated turns z in place by a random angle in each coordinate plane.
func rotated(z []float64, instance *rand.Rand) []float64 {
	for i := range z {
		for j := range i {
			sin, cos := math.Sincos(2 * math.Pi * instance.Float64())
			z[i], z[j] = cos*z[i]-sin*z[j], sin*z[i]+cos*z[j]
		}
	}
	return z
}

// least finds the minimum of f on the unit cube by many hill climbs, for problems where none is known.
func least(dim int, f func(u []float64) float64) float64 {
	rng, lowest := rand.New(rand.NewPCG(1, 1)), math.Inf(1)
	for range 60 {
		u, next, value := make([]float64, dim), make([]float64, dim), math.Inf(1)
		for step := range 1500 {
			for k := range next {
				if next[k] = rng.Float64(); step > 30 {
					next[k] = min(max(u[k]+rng.NormFloat64()*0.1*math.Exp(-float64(step)/200), 0), 1)
				}
			}
			if v := f(next); v < value {
				u, next, value = next, u, v
			}
		}
		lowest = min(lowest, value)
	}
	return lowest
}

// searched is a cube whose minimum is found by least.
func searched(dim, budget int, tolerance float64, f func(u []float64) float64) Problem {
	lowest := least(dim, f)
	return cube(dim, budget, tolerance, func(u []float64, _ *rand.Rand) float64 { return f(u) - lowest })
}

func square(x float64) float64 { return x * x }
