package search

import (
	"context"
	"math"
)

const (
	// designCandidates are drawn for each trial, and designMemory earlier ones are kept away from.
	designCandidates, designMemory = 24, 64
	// After widenAfter trials without a model, the design widens by widenBy for each, to reach the edges too.
	widenAfter, widenBy = 8, 0.02
	// gapFloor keeps a level that two settings share from counting without bound.
	gapFloor = 0.1
)

// spaceFilling chooses without a model: the centre first, and then the candidate that is least like the
// earlier trials in every parameter, as in a maximum projection design (Joseph, Gul and Ba, 2015).
func (s step) spaceFilling(ctx context.Context) ([]float64, error) {
	var earlier [][]float64
	for _, o := range s.Observations[max(0, len(s.Observations)-designMemory):] {
		if !o.Excluded {
			earlier = append(earlier, o.X)
		}
	}
	if len(earlier) == 0 {
		centre := s.Region.Centre(s.rng)
		if s.Region.Project(centre, s.rng) && !s.tried(centre) {
			return centre, nil
		}
	}
	width := min(1, s.config.InitialWidth+widenBy*float64(max(0, len(earlier)-widenAfter)))
	candidates, err := s.finder().Untried(ctx, designCandidates, width)
	if err != nil {
		return nil, err
	}
	best, lowest := candidates[0], math.Inf(1)
	cheapness := s.cheapnessAt(ctx, candidates)
	for i, u := range candidates {
		if crowding := s.crowding(u, earlier) * math.Exp(-cheapness[i]); crowding < lowest {
			best, lowest = u, crowding
		}
	}
	return best, nil
}

// crowding is high where a setting is near another in any of its parameters.
func (s step) crowding(u []float64, others [][]float64) (sum float64) {
	for _, other := range others {
		likeness := 0.0
		for k, dim := range s.Region.Dims {
			likeness -= math.Log(dim.Unlikeness(u[k], other[k]) + gapFloor)
		}
		sum += math.Exp(2 * likeness / math.Sqrt(float64(len(u))))
	}
	return sum
}
