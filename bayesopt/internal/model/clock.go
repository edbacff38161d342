package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// A clock places trials in time, from -0.5 to 0.5: evenly, or on the two sides of a sudden change.
type clock struct {
	first, last int
	onset       int // the first trial after the change, or gradual
}

const gradual = -1

func (c clock) time(trial int) float64 {
	if c.onset == gradual {
		return float64(trial-c.first)/float64(c.last-c.first) - 0.5
	}
	return math.Copysign(0.5, float64(trial-c.onset))
}

// logPrior charges a sudden change for the choice of its onset among some trials.
func (c clock) logPrior(trials int) float64 {
	if c.onset == gradual {
		return 0
	}
	return -math.Log(float64(trials))
}

// clocksFor gives the gradual clock, and a sudden one for where each series changes its level most.
func clocksFor(trials []int, series ...[]float64) []clock {
	clocks := []clock{{first: trials[0], last: trials[len(trials)-1], onset: gradual}}
	for _, values := range series {
		clocks = append(clocks, clock{onset: trials[changePoint(values)]})
	}
	return slices.Compact(clocks)
}

// changePoint is the split of a series whose two means differ by the most standard errors (Hinkley, 1970).
func changePoint(series []float64) int {
	const fewestInPhase = 3
	n := len(series)
	differences := make([]float64, n)
	for k := fewestInPhase; k <= n-fewestInPhase; k++ {
		gap := stat.Mean(series[:k], nil) - stat.Mean(series[k:], nil)
		differences[k] = math.Abs(gap) * math.Sqrt(float64(k*(n-k)))
	}
	return floats.MaxIdx(differences)
}
