package main

import (
	"math"
	"math/rand/v2"
)

// A problem has measurements to match, as functions on the unit cube.
type problem struct {
	name    string
	params  []param
	measure func(u []float64) []float64
	// targets are drawn for each seed. If it is nil, they are the measurements of a random setting.
	targets func(*rand.Rand) []float64
	// nearest is the least distance that can be had, for a target that is out of reach.
	nearest float64
	// tolerances are the distances below which nothing is gained, and noise is the deviation in units of those.
	tolerances []float64
	noise      float64
	budget     int
}

// A param is continuous, unless it has levels. Those are steps or else labels.
type param struct {
	levels     int
	isLabelled bool
}

func continuous(count int) []param { return make([]param, count) }
func steps(count int) param        { return param{levels: count} }
func choices(count int) param      { return param{levels: count, isLabelled: true} }

// coordinate is that of a level.
func (p param) coordinate(level int) float64 { return float64(level) / float64(p.levels-1) }

func one(f func(u []float64) float64) func([]float64) []float64 {
	return func(u []float64) []float64 { return []float64{f(u)} }
}

func between(low, high float64) func(*rand.Rand) []float64 {
	return func(rng *rand.Rand) []float64 { return []float64{low + (high-low)*rng.Float64()} }
}

// labelled picks a label's own constant.
func labelled(u float64, constants ...float64) float64 {
	return constants[int(math.Round(u*float64(len(constants)-1)))]
}

// development are the problems on which the search's constants were chosen.
var development = []problem{
	{name: "titration-2", params: continuous(2), measure: one(titration), targets: between(5, 8),
		tolerances: []float64{0.01}, budget: 30},
	{name: "viscosity-4", params: continuous(4), measure: one(viscosity), targets: between(200, 800),
		tolerances: []float64{0.5}, budget: 30},
	{name: "borehole-8", params: continuous(8), measure: one(borehole), tolerances: []float64{0.05}, budget: 40},
	{name: "coating-mixed-4", params: append(continuous(2), steps(5), choices(4)), measure: one(coating),
		tolerances: []float64{0.1}, budget: 30},
	{name: "conversion-noisy-3", params: continuous(3), measure: one(conversion), targets: between(60, 90),
		tolerances: []float64{0.2}, noise: 5, budget: 40},
	{name: "polymer-two-4", params: continuous(4), measure: polymer, tolerances: []float64{0.1, 0.2}, budget: 40},
	{name: "peak-unreachable-3", params: continuous(3), measure: one(peak), targets: between(100, 100), nearest: 10,
		tolerances: []float64{0.05}, budget: 30},
}

// heldOut were left out of that choice.
var heldOut = []problem{
	{name: "buffer-3", params: continuous(3), measure: one(buffer), targets: between(6, 8),
		tolerances: []float64{0.01}, budget: 30},
	{name: "branin-2", params: continuous(2), measure: one(branin), targets: between(20, 120),
		tolerances: []float64{0.1}, budget: 30},
	{name: "piston-7", params: continuous(7), measure: one(piston), tolerances: []float64{0.0005}, budget: 40},
	{name: "filter-steps-4", params: []param{steps(24), steps(24), steps(12), steps(12)}, measure: one(cutOff),
		tolerances: []float64{2}, budget: 40},
	{name: "gel-labels-5", params: append(continuous(3), choices(6), choices(3)), measure: one(gel),
		tolerances: []float64{0.1}, budget: 40},
	{name: "friedman-noisy-5", params: continuous(5), measure: one(friedman),
		tolerances: []float64{0.05}, noise: 5, budget: 40},
	{name: "colour-three-3", params: continuous(3), measure: colour, tolerances: []float64{0.2, 0.2, 0.2}, budget: 40},
	{name: "beam-two-5", params: continuous(5), measure: beam, tolerances: []float64{0.01, 0.02}, budget: 40},
	{name: "haze-unreachable-4", params: continuous(4), measure: one(haze), targets: between(1, 1), nearest: 1,
		tolerances: []float64{0.005}, budget: 30},
}
