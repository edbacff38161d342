package search

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

// A front is the Pareto front of the models' means, on their own scales.
type front struct {
	points [][]float64
	// ideal holds the best of each objective, and reference a value well past the worst on the front.
	// That does not follow the worst trials, which would distort it.
	ideal, reference []float64
}

const (
	// mostForHypervolume is the number of objectives beyond which a front has too many boxes.
	mostForHypervolume = 3
	// boxEffort, over the square of the objectives, bounds the points whose boxes are counted.
	boxEffort = 1000
)

// frontImprovement scores a point by what it adds to the Pareto front. Its leaders are the trials on that, shuffled.
func (s step) frontImprovement(fantasies []fantasy, eligible []int) score {
	points := xslices.Matrix(len(fantasies[0].known), len(fantasies))
	all := xslices.Indexes(len(points))
	for i, point := range points {
		for j, f := range fantasies {
			point[j] = f.known[i]
		}
	}
	at := func(i int) []float64 { return points[i] }
	leaders := xslices.Pick(eligible, history.Undominated(all[:len(eligible)], at))
	shuffle(leaders, s.rng)
	f := s.newFront(xslices.Pick(points, history.Undominated(all, at)))
	f.closeIn(fantasies)

	var surface acquisition.Surface
	if _, isEI := s.acquisition.(acquisition.EI); isEI && len(fantasies) <= mostForHypervolume {
		shuffle(f.points, s.rng)
		f.points = f.points[:min(len(f.points), boxEffort/len(fantasies)/len(fantasies))]
		surface = s.newHypervolume(fantasies, f).surface
	} else {
		surface = s.scalarized(fantasies, f)
	}
	return score{terms: []acquisition.Surface{surface}, leaders: leaders}
}

// A far reference point lets the front grow, and a near one fills it in evenly. With three objectives the far one alone
// would spend most trials on the front's rim, so it gets one in farPeriod.
const farPeriod, nearMargin = 3, 0.3

func (s step) newFront(points [][]float64) front {
	margin := s.config.ReferenceMargin
	if len(points[0]) == mostForHypervolume && len(s.Observations)%farPeriod != 0 {
		margin = nearMargin
	}
	f := front{points: points, ideal: slices.Clone(points[0]), reference: slices.Clone(points[0])}
	for j := range f.ideal {
		for _, point := range points {
			f.ideal[j] = min(f.ideal[j], point[j])
			f.reference[j] = max(f.reference[j], point[j])
		}
		f.reference[j] += margin
	}
	return f
}

// scalarized draws a direction, finds where the Chebyshev scalarization along it meets the front, and asks for
// an improvement on that corner in every objective. Random directions cover the front, as in ParEGO (Knowles, 2006).
func (s step) scalarized(fantasies []fantasy, f front) acquisition.Surface {
	direction := f.drawDirection(s.rng)
	reach := math.Inf(1)
	for _, point := range f.points {
		needed := 0.0
		for j := range point {
			needed = max(needed, (point[j]-f.ideal[j])/direction[j])
		}
		reach = min(reach, needed)
	}
	terms := make([]acquisition.Surface, len(fantasies))
	for j, fantasy := range fantasies {
		terms[j] = s.improvementOn(fantasy, f.ideal[j]+reach*direction[j])
	}
	return s.sum(terms)
}

const (
	// directionJitter is how far a direction strays from the front, as a share of each objective's range.
	directionJitter = 0.3
	// One direction in endPeriod aims at an end of the front, where an objective weighs endWeight times as much.
	endPeriod, endWeight = 4, 100
)

// drawDirection aims past a mixture of two points of the front, which keeps it among trade-offs that exist.
func (f front) drawDirection(rng *rand.Rand) []float64 {
	a := f.points[rng.IntN(len(f.points))]
	b := f.points[rng.IntN(len(f.points))]
	share := rng.Float64()
	direction := make([]float64, len(f.ideal))
	for j := range direction {
		mixed := share*a[j] + (1-share)*b[j]
		direction[j] = mixed - f.ideal[j] + directionJitter*rng.ExpFloat64()*(f.reference[j]-f.ideal[j])
	}
	if j := rng.IntN(endPeriod * len(direction)); j < len(direction) {
		direction[j] /= endWeight
	}
	return direction
}

func shuffle[T any](items []T, rng *rand.Rand) {
	rng.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
