package main

import (
	"math/rand/v2"

	"github.com/tune/tune/bayesopt"
)

// gainRows have programs whose best setting beats the defaults by three deviations of the noise.
func gainRows() []row {
	const gain = 3
	gaining := func(shape string, share func(x float64) float64) row {
		run := func(p bayesopt.Point, _ int, random *rand.Rand) float64 {
			return 100 + gain*share(paramX.Of(p)) + random.NormFloat64()
		}
		name := "A true gain of three times the noise, " + shape
		return row{name: name, event: "A gain is claimed", least: 0.8, most: 1, happens: claimsGain(run)}
	}
	// Each share is 0 at the default of x, and 1 at its best.
	return []row{
		gaining("on a hill", func(x float64) float64 { return 1 - (x-0.7)*(x-0.7)/(0.6*0.6) }),
		gaining("on a slope", func(x float64) float64 { return (x - 0.1) / 0.9 }),
	}
}
