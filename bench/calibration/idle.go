package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/bayesopt"
)

// idleRows have programs in which no parameter matters.
func idleRows() []row {
	idle := func(noise string, run program) row {
		name := "No parameter matters; " + noise
		return row{name: name, event: "A gain is claimed", most: 0.05, happens: claimsGain(run)}
	}
	return []row{
		idle("Gaussian noise", func(_ bayesopt.Point, _ int, random *rand.Rand) float64 {
			return 100 + 10*random.NormFloat64()
		}),
		idle("heavy-tailed noise", func(_ bayesopt.Point, _ int, random *rand.Rand) float64 {
			return 100 + 5*distuv.StudentsT{Sigma: 1, Nu: 2, Src: random}.Rand()
		}),
		idle("noise, and a drift of 1% a run", func(_ bayesopt.Point, earlierRuns int, random *rand.Rand) float64 {
			return 100 + float64(earlierRuns) + 2*random.NormFloat64()
		}),
		idle("noise, and a 20% jump at trial 15", func(_ bayesopt.Point, earlierRuns int, random *rand.Rand) float64 {
			if earlierRuns >= 14 {
				return 120 + 2*random.NormFloat64()
			}
			return 100 + 2*random.NormFloat64()
		}),
		idle("noise, rounded to its own size", func(_ bayesopt.Point, _ int, random *rand.Rand) float64 {
			return math.Round(100 + random.NormFloat64())
		}),
	}
}
