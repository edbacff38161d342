package search

import (
	"context"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/space"
)

// initialBatches get their shared values as the initial design would. A batch adds many trials but only one value,
// and a model needs three to see a curve.
const initialBatches = 3

// thoroughPlaces is how many settings of a batch are chosen with full effort.
const thoroughPlaces = 8

// forLatePlace gives the constants for the rest of a large batch. No result has come since its first settings, so the
// fits have settled; and those settings have the peaks, so the others can cut short a climb that takes several models.
func (c Config) forLatePlace(outcomes int) Config {
	const mostClimbSteps = 4
	c.RefitAllUpTo = 0
	if outcomes > 1 {
		c.ClimbSteps = min(c.ClimbSteps, mostClimbSteps)
	}
	return c
}

// forBatch chooses the first setting of an early batch: the one whose shared values are least like the earlier ones.
// It returns nil if the choice is the model's.
func (s step) forBatch(ctx context.Context, r Request) []float64 {
	var shared []int
	for _, name := range r.Shared {
		if k := r.Encoding.Index(name); !s.Region.Dims[k].Held {
			shared = append(shared, k)
		}
	}
	if len(shared) == 0 {
		return nil
	}
	earlier := s.distinctIn(shared)
	hasModel := len(s.All().Done) >= s.config.InitialTrials
	isEarly := len(earlier) < initialBatches
	if len(earlier) == 0 || (hasModel && !isEarly) {
		return nil
	}
	width := s.config.InitialWidth
	if !isEarly {
		width = 1
	}
	const candidates = 4 * designCandidates             // enough to meet each of a dozen values
	us, _ := s.finder().Untried(ctx, candidates, width) // the design reports why there are none

	var best []float64
	widest := 0.0
	for _, u := range us {
		if gap := s.gapIn(shared, u, earlier); gap > widest {
			best, widest = u, gap
		}
	}
	return best
}

// batchSoFar gives the settings of the batch that have been chosen before this one.
func (s step) batchSoFar() (us [][]float64) {
	for _, o := range s.Observations[max(len(s.Observations)-s.place, 0):] {
		if o.Pending {
			us = append(us, o.X)
		}
	}
	return us
}

// distinctIn gives a trial's setting for each combination of values that some parameters have had.
func (s step) distinctIn(dims []int) (us [][]float64) {
	seen := map[uint64]bool{}
	for _, o := range slices.Backward(s.Observations) {
		values := make([]float64, len(dims))
		for j, k := range dims {
			values[j] = o.X[k]
		}
		if key := space.Key(values); !o.Excluded && !seen[key] {
			seen[key] = true
			us = append(us, o.X)
		}
	}
	return us
}

// gapIn is the distance in some parameters from a setting to the nearest of some others.
func (s step) gapIn(dims []int, u []float64, others [][]float64) float64 {
	nearest := math.Inf(1)
	for _, other := range others {
		sum := 0.0
		for _, k := range dims {
			sum += math.Sqrt(s.Region.Dims[k].Gap(u[k], other[k])) // so that a change in each counts for most
		}
		nearest = min(nearest, sum)
	}
	return nearest
}
