package main

import (
	"math"
	"math/rand/v2"
)

// A problem has measurements to match, as functions on the unit cube.
type problem struct {
	name string
	// levels has, for each parameter, 0 if it is continuous, the number of its steps, or minus that of its labels.
	levels  []int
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
	{name: "titration-2", levels: make([]int, 2), measure: one(titration), targets: between(5, 8),
		tolerances: []float64{0.01}, budget: 30},
	{name: "viscosity-4", levels: make([]int, 4), measure: one(viscosity), targets: between(200, 800),
		tolerances: []float64{0.5}, budget: 30},
	{name: "borehole-8", levels: make([]int, 8), measure: one(borehole), tolerances: []float64{0.05}, budget: 40},
	{name: "coating-mixed-4", levels: []int{0, 0, 5, -4}, measure: one(coating),
		tolerances: []float64{0.1}, budget: 30},
	{name: "conversion-noisy-3", levels: make([]int, 3), measure: one(conversion), targets: between(60, 90),
		tolerances: []float64{0.2}, noise: 5, budget: 40},
	{name: "polymer-two-4", levels: make([]int, 4), measure: polymer, tolerances: []float64{0.1, 0.2}, budget: 40},
	{name: "peak-unreachable-3", levels: make([]int, 3), measure: one(peak), targets: between(100, 100), nearest: 10,
		tolerances: []float64{0.05}, budget: 30},
}

// heldOut were left out of that choice.
var heldOut = []problem{
	{name: "buffer-3", levels: make([]int, 3), measure: one(buffer), targets: between(6, 8),
		tolerances: []float64{0.01}, budget: 30},
	{name: "branin-2", levels: make([]int, 2), measure: one(branin), targets: between(20, 120),
		tolerances: []float64{0.1}, budget: 30},
	{name: "piston-7", levels: make([]int, 7), measure: one(piston), tolerances: []float64{0.0005}, budget: 40},
	{name: "filter-steps-4", levels: []int{24, 24, 12, 12}, measure: one(cutOff), tolerances: []float64{2}, budget: 40},
	{name: "gel-labels-5", levels: []int{0, 0, 0, -6, -3}, measure: one(gel), tolerances: []float64{0.1}, budget: 40},
	{name: "friedman-noisy-5", levels: make([]int, 5), measure: one(friedman),
		tolerances: []float64{0.05}, noise: 5, budget: 40},
	{name: "colour-three-3", levels: make([]int, 3), measure: colour, tolerances: []float64{0.2, 0.2, 0.2}, budget: 40},
	{name: "beam-two-5", levels: make([]int, 5), measure: beam, tolerances: []float64{0.01, 0.02}, budget: 40},
	{name: "haze-unreachable-4", levels: make([]int, 4), measure: one(haze), targets: between(1, 1), nearest: 1,
		tolerances: []float64{0.005}, budget: 30},
}
