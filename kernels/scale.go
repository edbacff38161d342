package kernels

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Scale describes the size of data.
type Scale struct {
	// Spreads has the standard deviation of each input, leaving out a few points if they lie very far from the rest.
	Spreads []float64
	// Others is empty unless an input has structure at very different sizes, as with far points, distant clusters or
	// heavy tails. Then only a fit can tell which size matters, and each element is a further guess at Spreads.
	// They run from the narrowest to the widest.
	Others [][]float64
	// Variance is the mean square of the targets.
	Variance float64
}

const (
	// sampleSize is how many values of an input are searched for structure. It keeps the time linear.
	sampleSize = 1024
	// distinctRatio is how many times larger one spread must be than another to count as a second size.
	// A fit finds its way across less than that by itself.
	distinctRatio = 5

	// A point is far if it lies more than farWidths beyond the bulk, which is all but farShare at either end.
	farWidths = 3
	farShare  = 0.1

	// Guesses lie up to a factor of guessRatio apart, which a fit's starts cover, unless that takes over maxGuessSteps.
	guessRatio    = 100
	maxGuessSteps = 6
)

// ScaleOf measures points, for targets of the given variance. An input that does not vary has a spread of 1.
// It panics if there are no points, or they differ in length.
func ScaleOf(x [][]float64, variance float64) Scale {
	if len(x) == 0 || slices.ContainsFunc(x, func(point []float64) bool { return len(point) != len(x[0]) }) {
		panic("kernels: ScaleOf needs at least one point, and all of the same length")
	}
	inputs := make([]spreads, len(x[0]))
	scale := Scale{Spreads: make([]float64, len(inputs)), Variance: variance}
	column := make([]float64, len(x))
	sample := sampleOf(x)
	for k := range inputs {
		for i, point := range x {
			column[i] = point[k] - x[0][k] // so that a large offset costs no digits
		}
		deviation := stat.PopStdDev(column, nil)
		for i, point := range sample {
			column[i] = point[k]
		}
		inputs[k] = spreadsOf(column[:len(sample)], deviation)
		scale.Spreads[k] = inputs[k].likeliest
	}
	scale.Others = guesses(inputs)
	return scale
}

// sampleOf draws at random, since even steps could fall in with a grid's order. It always draws alike.
func sampleOf(x [][]float64) [][]float64 {
	if len(x) <= sampleSize {
		return x
	}
	rng := rand.New(rand.NewPCG(0, 0))
	sample := make([][]float64, sampleSize)
	for i := range sample {
		sample[i] = x[rng.IntN(len(x))]
	}
	return sample
}

// spreads are the sizes of one input. Ordinarily they are all its standard deviation.
type spreads struct{ narrowest, likeliest, widest float64 }

// spreadsOf measures an input, given a sample that it may overwrite, and the standard deviation of all its values.
func spreadsOf(sample []float64, deviation float64) spreads {
	if deviation == 0 {
		deviation = 1
	} else if math.IsNaN(deviation) { // the squares have overflowed
		deviation = math.Inf(1)
	}
	s := spreads{narrowest: deviation, likeliest: deviation, widest: deviation}
	if !isCrowded(sample, deviation) {
		return s
	}
	slices.Sort(sample)
	if near := deviationWithoutFar(sample); near > 0 && near*distinctRatio < deviation {
		s.likeliest = near
		s.narrowest = near
	}
	if closed := deviationWithGapsClosed(sample); closed > 0 && closed*distinctRatio < s.narrowest {
		s.narrowest = closed
	}
	if math.IsInf(s.widest, 0) {
		s.widest = s.likeliest
	}
	return s
}

// isCrowded tells whether values lie close together far more often than their deviation suggests.
// It spares ordinary data the sorting.
func isCrowded(values []float64, deviation float64) bool {
	const (
		binsPerDeviation = 32
		// One pair in 110 shares a bin if the values are uniform or normal, and one in 22 at the distinctRatio.
		crowdedShare = 1.0 / 40
	)
	var counts [256]int32 // beyond 8 deviations the bins come round again
	binsPerUnit := binsPerDeviation / deviation
	sharing := int32(0)
	for _, v := range values {
		bin := uint8(int((v - values[0]) * binsPerUnit))
		sharing += counts[bin]
		counts[bin]++
	}
	pairs := len(values) * (len(values) - 1) / 2
	return float64(sharing) > crowdedShare*float64(pairs)
}

func deviationWithoutFar(sorted []float64) float64 {
	tail := int(math.Round(farShare * float64(len(sorted))))
	low, high := sorted[tail], sorted[len(sorted)-1-tail]
	if low == high {
		return 0
	}
	reach := farWidths * (high - low)
	first, _ := slices.BinarySearch(sorted, low-reach)
	end, _ := slices.BinarySearch(sorted, high+reach)
	return stat.PopStdDev(sorted[first:end], nil)
}

// deviationWithGapsClosed is the deviation that the values would have if they were as dense everywhere as they are
// where most of them lie. For clusters, it is about that of the clusters put side by side. It overwrites sorted.
func deviationWithGapsClosed(sorted []float64) float64 {
	distinct := slices.Compact(sorted)
	gaps := distinct[:len(distinct)-1]
	if len(gaps) == 0 {
		return 0
	}
	for i := range gaps {
		gaps[i] = distinct[i+1] - distinct[i]
	}
	slices.Sort(gaps)
	// For n values that are uniform over a width w, the median gap is w·ln 2/n, and the deviation is w/√12.
	width := gaps[(len(gaps)-1)/2] * float64(len(distinct)) / math.Ln2
	return width / math.Sqrt(12)
}

// guesses returns Scale.Others: steps of equal ratio from each input's narrowest spread to its widest.
func guesses(inputs []spreads) [][]float64 {
	steps := 0.0
	for _, s := range inputs {
		if s.narrowest < s.widest {
			steps = max(steps, math.Ceil(math.Log(s.widest/s.narrowest)/math.Log(guessRatio)))
		}
	}
	if steps == 0 {
		return nil
	}
	steps = min(steps, maxGuessSteps)
	var all [][]float64
	for step := 0.0; step <= steps; step++ {
		guess := make([]float64, len(inputs))
		for k, s := range inputs {
			guess[k] = s.narrowest
			if s.narrowest < s.widest {
				guess[k] = math.Pow(s.narrowest, 1-step/steps) * math.Pow(s.widest, step/steps)
			}
		}
		all = append(all, guess)
	}
	return all
}

// mapSpreads returns the scale with a change made to its spreads, and to each other guess at them.
func (s Scale) mapSpreads(change func(spreads []float64) []float64) Scale {
	changed := Scale{Spreads: change(s.Spreads), Variance: s.Variance}
	for _, other := range s.Others {
		changed.Others = append(changed.Others, change(other))
	}
	return changed
}
