package search

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/acquisition"
)

// Undominated returns the items that no other is as low as in every value and lower in one, in order of their values.
func Undominated(items []int, values func(int) []float64) (front []int) {
	for _, item := range slices.SortedStableFunc(slices.Values(items), func(a, b int) int { return slices.Compare(values(a), values(b)) }) {
		own, beaten := values(item), false
		for _, earlier := range slices.Backward(front) { // only an earlier one can beat it, and of two objectives only the last
			other := values(earlier)
			if beaten = !slices.Equal(other, own) && slices.EqualFunc(other, own, func(a, b float64) bool { return a <= b }); beaten || len(own) == 2 {
				break
			}
		}
		if !beaten {
			front = append(front, item)
		}
	}
	return front
}

// frontGain scores a point by what it adds to the Pareto front, and returns the trials on the front, shuffled.
func (r Request) frontGain(outlooks []outlook, feasible []int) (acquisition.Surface, []int) {
	points, all := matrix(len(outlooks[0].known), len(outlooks)), make([]int, len(outlooks[0].known))
	for i := range points {
		for j, o := range outlooks {
			all[i], points[i][j] = i, o.known[i]
		}
	}
	at := func(i int) []float64 { return points[i] }
	front, leaders := pick(points, Undominated(all, at)), pick(feasible, Undominated(all[:len(feasible)], at))
	r.Random.Shuffle(len(leaders), func(i, j int) { leaders[i], leaders[j] = leaders[j], leaders[i] })

	// The reference lies well past the front, so that the front can grow at its ends. It does not follow the
	// worst trials, which would distort it.
	ideal, reference := slices.Clone(front[0]), slices.Clone(front[0])
	for j := range outlooks {
		for _, point := range front {
			ideal[j], reference[j] = min(ideal[j], point[j]), max(reference[j], point[j])
		}
		reference[j] += 1.8
	}
	if _, isEI := r.Acquisition.(acquisition.EI); len(outlooks) > 3 || r.Acquisition != nil && !isEI {
		return r.scalarized(outlooks, front, ideal, reference), leaders
	}
	r.Random.Shuffle(len(front), func(i, j int) { front[i], front[j] = front[j], front[i] })
	return newVolume(outlooks, front[:min(len(front), 400/len(outlooks)/len(outlooks))], reference).surface, leaders
}

// scalarized draws a direction, finds where the Chebyshev scalarization along it meets the front, and asks for
// an improvement on that corner in every objective.
func (r Request) scalarized(outlooks []outlook, front [][]float64, ideal, reference []float64) acquisition.Surface {
	// Aiming past a mixture of two points of the front keeps the direction among trade-offs that exist.
	a, b, share := front[r.Random.IntN(len(front))], front[r.Random.IntN(len(front))], r.Random.Float64()
	direction, reach := make([]float64, len(ideal)), math.Inf(1)
	for j := range direction {
		direction[j] = share*a[j] + (1-share)*b[j] - ideal[j] + 0.3*r.Random.ExpFloat64()*(reference[j]-ideal[j])
	}
	if j := r.Random.IntN(4 * len(ideal)); j < len(ideal) { // now and then it aims at one end of the front
		direction[j] /= 100
	}
	for _, point := range front {
		needed := 0.0
		for j := range point {
			needed = max(needed, (point[j]-ideal[j])/direction[j])
		}
		reach = min(reach, needed)
	}
	parts := make([]acquisition.Surface, len(outlooks))
	for j, o := range outlooks {
		parts[j] = r.improvement(o, ideal[j]+reach*direction[j])
	}
	return sum(parts)
}

// A volume is the expected gain in hypervolume. What the front does not dominate is cut into boxes; as
// the objectives are independent, a box's expected part is a product of differences of expected improvements.
type volume struct {
	outlooks []outlook
	levels   [][]float64 // by objective: -Inf, the front's values in order, and the reference
	weights  [][]float64 // of the span under each level, which undo the warp
	boxes    [][]span
}

// A span indexes two levels.
type span struct{ low, high int }

func newVolume(outlooks []outlook, front [][]float64, reference []float64) *volume {
	v := &volume{outlooks: outlooks}
	for j, o := range outlooks {
		levels := []float64{math.Inf(-1), reference[j]}
		for _, point := range front {
			levels = append(levels, point[j])
		}
		slices.Sort(levels)
		levels = slices.Compact(levels)
		weights := make([]float64, len(levels))
		for k := 1; k < len(levels); k++ {
			weights[k] = 1 / o.warp.slope(o.warp.invert((levels[k]+levels[max(k-1, 1)])/2))
		}
		v.levels, v.weights = append(v.levels, levels), append(v.weights, weights)
	}
	v.boxes = v.cut(front, len(outlooks)-1)
	return v
}

// cut slices the undominated part of the objectives up to j along that last one.
func (v *volume) cut(front [][]float64, j int) (boxes [][]span) {
	front = slices.SortedFunc(slices.Values(front), func(a, b []float64) int { return cmp.Compare(a[j], b[j]) })
	low := 0
	for passed := 0; passed <= len(front) && (j > 0 || passed == 0); passed++ {
		high := len(v.levels[j]) - 1
		if passed < len(front) {
			high, _ = slices.BinarySearch(v.levels[j], front[passed][j])
		}
		if j == 0 {
			return [][]span{{{0, high}}}
		}
		if high > low {
			for _, box := range v.cut(front[:passed], j-1) {
				boxes = append(boxes, append(box, span{low, high}))
			}
		}
		low = high
	}
	return boxes
}

// An expectation is a value, with its derivatives by one objective's mean and deviation.
type expectation struct{ value, byMean, byStd float64 }

// below sets, for each level, the expected weighted length between the outcome and the level.
func (v *volume) below(dst []expectation, j int, mean, std float64) {
	var last expectation
	std = max(std, 1e-12)
	for k, level := range v.levels[j][1:] {
		var own expectation
		if z := (level - mean) / std; z > 8 {
			own = expectation{level - mean, -1, 0}
		} else if z > -12 {
			chance, density := math.Erfc(-z/math.Sqrt2)/2, math.Exp(-z*z/2)/math.Sqrt(2*math.Pi)
			own = expectation{std * (density + z*chance), -chance, density}
		}
		w := v.weights[j][k+1]
		dst[k+1] = expectation{dst[k].value + w*(own.value-last.value), dst[k].byMean + w*(own.byMean-last.byMean), dst[k].byStd + w*(own.byStd-last.byStd)}
		last = own
	}
}

func (v *volume) surface(scores []float64, gradients, x [][]float64) {
	count := len(v.outlooks)
	means, stds, meanSlopes, stdSlopes := matrix(count, len(x)), matrix(count, len(x)), make([][][]float64, count), make([][][]float64, count)
	tables := make([][]expectation, count)
	for j, o := range v.outlooks {
		meanSlopes[j], stdSlopes[j], tables[j] = like(gradients), like(gradients), make([]expectation, len(v.levels[j]))
		o.GradientsTo(means[j], stds[j], meanSlopes[j], stdSlopes[j], x)
	}
	for i := range x {
		for j := range tables {
			v.below(tables[j], j, means[j][i], stds[j][i])
		}
		var slopes [3]expectation
		total := 0.0
		for _, box := range v.boxes {
			product := 1.0
			for j, s := range box {
				product *= tables[j][s.high].value - tables[j][s.low].value
			}
			if !(product > 0) {
				continue
			}
			total += product
			for j, s := range box {
				high, low := tables[j][s.high], tables[j][s.low]
				others := product / (high.value - low.value)
				slopes[j].byMean += others * (high.byMean - low.byMean)
				slopes[j].byStd += others * (high.byStd - low.byStd)
			}
		}
		if scores[i] = math.Log(total + 1e-300); gradients != nil {
			clear(gradients[i])
			for j := range tables {
				floats.AddScaled(gradients[i], slopes[j].byMean/(total+1e-300), meanSlopes[j][i])
				floats.AddScaled(gradients[i], slopes[j].byStd/(total+1e-300), stdSlopes[j][i])
			}
		}
	}
}
