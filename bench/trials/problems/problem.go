// Package problems holds the objectives on which optimizers are compared. Each seed gives another
// instance, mirrored, shuffled or shifted, so that no optimizer profits from where an optimum lies.
//
// The peers' runs on these instances are recorded. So a problem's name, its numbers and the order in which it draws
// random ones must stay as they are.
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
	Name     string
	Type     string // float, int or choice
	Min, Max float64
	Log      bool
	Ordered  bool
	Values   []string
	// If Parent is set, the parameter is active only where the parent has one of the Under values.
	Parent string
	Under  []string
}

// unit is a float from 0 to 1.
func unit(name string) Param {
	return Param{Name: name, Type: "float", Max: 1}
}

func choice(name string, values ...string) Param {
	return Param{Name: name, Type: "choice", Values: values}
}

func orderedChoice(name string, values ...string) Param {
	return Param{Name: name, Type: "choice", Values: values, Ordered: true}
}

// when makes the parameter active only under some values of another.
func (p Param) when(parent string, values ...string) Param {
	p.Parent = parent
	p.Under = values
	return p
}

// A Setting holds each active parameter's value as text.
type Setting map[string]string

func (s Setting) number(name string) float64 {
	number, err := strconv.ParseFloat(s[name], 64)
	if err != nil {
		panic(fmt.Sprintf("%s in %v: %v", name, s, err))
	}
	return number
}

// A Problem is a family of objectives, one for each seed.
type Problem struct {
	Params    []Param
	Budget    int
	Tolerance float64 // a regret this small counts as solved
	// A trial has this many outcomes: objectives to minimize, then constraints to hold at or under zero.
	Objectives  int
	Constraints int

	// regret is the noise-free distance from the optimum, or NaN where a trial fails.
	// instance gives the same numbers in each trial of a run: those that make the run's instance.
	regret func(s Setting, instance *rand.Rand) float64
	// observe turns a regret into what the optimizer is told.
	observe func(regret float64, noise *rand.Rand) float64
	// start replaces both where a trial has several outcomes. It is called once for each run.
	start func() severalOutcomes
}

// severalOutcomes is an Evaluate that is yet to be given its instance.
type severalOutcomes func(s Setting, instance *rand.Rand) (outcomes []float64, regret float64)

// Evaluate runs a trial. Its outcomes are nil if it crashed, and its regret is NaN if it does not count.
type Evaluate func(Setting) (outcomes []float64, regret float64)

// A Suite maps names to problems. They are made on demand, as some must first search for their optimum.
type Suite map[string]func() Problem

// A run's streams of random numbers. Those between these two give the noise of its trials.
const (
	instanceStream = 0
	labelStream    = math.MaxUint64
)

// Instance returns the seed's instance of a problem, and the way to run its trials in order.
func (s Suite) Instance(name string, seed int) (Problem, Evaluate) {
	hash := fnv.New64a()
	fmt.Fprint(hash, name, seed)
	stream := func(number uint64) *rand.Rand {
		return rand.New(rand.NewPCG(hash.Sum64(), number))
	}

	p := s[name]()
	p.Objectives = max(p.Objectives, 1)
	p.Params = shuffleLabels(p.Params, stream(labelStream))
	if p.start != nil {
		evaluate := p.start()
		return p, func(setting Setting) ([]float64, float64) {
			return evaluate(setting, stream(instanceStream))
		}
	}

	var trial uint64
	return p, func(setting Setting) ([]float64, float64) {
		trial++
		regret := p.regret(setting, stream(instanceStream))
		if math.IsNaN(regret) {
			return nil, regret
		}
		return []float64{p.observe(regret, stream(trial))}, regret
	}
}

// shuffleLabels returns a copy in which an unordered label's position tells nothing.
func shuffleLabels(params []Param, rng *rand.Rand) []Param {
	params = slices.Clone(params)
	for k, param := range params {
		if param.Ordered {
			continue
		}
		labels := slices.Clone(param.Values)
		rng.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		params[k].Values = labels
	}
	return params
}

// exactly observes without noise.
func exactly(regret float64, _ *rand.Rand) float64 {
	const optimum = -17.25 // so that no optimizer profits from one at zero
	return regret + optimum
}

// noisy adds normal noise to a problem.
func noisy(p Problem, deviation float64) Problem {
	const optimum = 3 // so that no optimizer profits from one at zero
	p.observe = func(regret float64, noise *rand.Rand) float64 {
		return optimum + regret + deviation*noise.NormFloat64()
	}
	return p
}

func floatRange(name string, low, high float64) Param {
	return Param{Name: name, Type: "float", Min: low, Max: high}
}

func intRange(name string, low, high float64) Param {
	return Param{Name: name, Type: "int", Min: low, Max: high}
}

func (p Param) onLogScale() Param {
	p.Log = true
	return p
}

func (s Setting) integer(name string) int {
	return int(s.number(name))
}
