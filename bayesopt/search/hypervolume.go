package search

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/parallel"
	"github.com/tune/tune/internal/xslices"
)

// A hypervolume is the expected hypervolume improvement (Emmerich, Deutz and Klinkenberg, 2011). What the front does
// not dominate is cut into boxes. As the objectives are independent, a box's expected part is a product of
// differences of expected improvements.
type hypervolume struct {
	fantasies []fantasy
	levels    [][]float64 // by objective: -Inf, the front's values in order, and the reference
	weights   [][]float64 // of the span under each level, which undo the warp
	tents     [][]tent    // by objective, for each finite level of a match
	boxes     []box
	cost      time.Duration
}

// A box has a span for each objective, and a span indexes two of its levels.
type (
	box  []span
	span struct{ low, high int }
)

func (s step) newHypervolume(fantasies []fantasy, f front) *hypervolume {
	h := &hypervolume{fantasies: fantasies, cost: s.costOf(len(fantasies))}
	for j, fantasy := range fantasies {
		levels := []float64{math.Inf(-1), f.reference[j]}
		for _, point := range f.points {
			levels = append(levels, point[j])
		}
		slices.Sort(levels)
		levels = slices.Compact(levels)
		weights := make([]float64, len(levels))
		var tents []tent
		for k := 1; k < len(levels); k++ {
			if fantasy.Match != nil { // its levels are distances, which are not warped
				weights[k] = 1
				tents = append(tents, newTent(fantasy.Model, levels[k]))
				continue
			}
			middle := (levels[k] + levels[max(k-1, 1)]) / 2
			weights[k] = 1 / fantasy.Warp.Slope(fantasy.Warp.Invert(middle))
		}
		h.levels = append(h.levels, levels)
		h.weights = append(h.weights, weights)
		h.tents = append(h.tents, tents)
	}
	h.boxes = h.cut(f.points, len(fantasies)-1)
	return h
}

// cut slices the undominated part of the objectives up to j along that last one.
func (h *hypervolume) cut(points [][]float64, j int) (boxes []box) {
	points = slices.SortedFunc(slices.Values(points), func(a, b []float64) int { return cmp.Compare(a[j], b[j]) })
	levelOf := func(i int) int {
		if i == len(points) {
			return len(h.levels[j]) - 1 // the reference
		}
		level, _ := slices.BinarySearch(h.levels[j], points[i][j])
		return level
	}
	if j == 0 {
		return []box{{{low: 0, high: levelOf(0)}}}
	}
	low := 0
	for passed := range len(points) + 1 {
		high := levelOf(passed)
		if high > low {
			for _, b := range h.cut(points[:passed], j-1) {
				boxes = append(boxes, append(b, span{low, high}))
			}
		}
		low = high
	}
	return boxes
}

// An expectation is a value, with its derivatives by one objective's mean and deviation.
type expectation struct{ value, byMean, byStd float64 }

// expectedImprovement is that on a level. Beyond these deviates it is linear, or nothing, to rounding.
func expectedImprovement(level, mean, std float64) expectation {
	const surelyBelow, surelyAbove = 8, -12
	switch z := (level - mean) / std; {
	case z > surelyBelow:
		return expectation{value: level - mean, byMean: -1}
	case z > surelyAbove:
		chance := math.Erfc(-z/math.Sqrt2) / 2
		density := math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
		return expectation{value: std * (density + z*chance), byMean: -chance, byStd: density}
	default:
		return expectation{}
	}
}

// leastStd keeps deviates finite where a model is certain.
const leastStd = 1e-12

func (h *hypervolume) improvementOnLevel(j, k int, mean, std float64) expectation {
	if h.tents[j] == nil {
		return expectedImprovement(h.levels[j][k], mean, std)
	}
	score, byMean, byStd := h.tents[j][k-1].Slopes(mean, std, 0)
	value := math.Exp(score)
	return expectation{value: value, byMean: value * byMean, byStd: value * byStd}
}

// tabulate sets, for each level, the expected weighted length between the outcome and the level.
func (h *hypervolume) tabulate(table []expectation, j int, mean, std float64) {
	var last expectation
	for k := 1; k < len(table); k++ {
		own, weight := h.improvementOnLevel(j, k, mean, max(std, leastStd)), h.weights[j][k]
		table[k] = expectation{
			value:  table[k-1].value + weight*(own.value-last.value),
			byMean: table[k-1].byMean + weight*(own.byMean-last.byMean),
			byStd:  table[k-1].byStd + weight*(own.byStd-last.byStd),
		}
		last = own
	}
}

// sumBoxes gives the expected improvement, and its derivatives by each objective's mean and deviation.
func (h *hypervolume) sumBoxes(tables [][]expectation) (total float64, slopes [mostForHypervolume]expectation) {
	for _, b := range h.boxes {
		product := 1.0
		for j, s := range b {
			product *= tables[j][s.high].value - tables[j][s.low].value
		}
		if !(product > 0) {
			continue
		}
		total += product
		for j, s := range b {
			high, low := tables[j][s.high], tables[j][s.low]
			others := product / (high.value - low.value)
			slopes[j].byMean += others * (high.byMean - low.byMean)
			slopes[j].byStd += others * (high.byStd - low.byStd)
		}
	}
	return total, slopes
}

// surface is the logarithm of the expected improvement.
func (h *hypervolume) surface(scores []float64, gradients, x [][]float64) {
	const tiny = 1e-300 // keeps the logarithm finite
	count := len(h.fantasies)
	means, stds := xslices.Matrix(count, len(x)), xslices.Matrix(count, len(x))
	meanSlopes, stdSlopes := make([][][]float64, count), make([][][]float64, count)
	tables := make([][]expectation, count)
	parallel.For(count, h.cost, func(j int) {
		meanSlopes[j], stdSlopes[j] = zerosLike(gradients), zerosLike(gradients)
		tables[j] = make([]expectation, len(h.levels[j]))
		h.fantasies[j].GradientsTo(means[j], stds[j], meanSlopes[j], stdSlopes[j], x)
	})
	for i := range x {
		for j, table := range tables {
			h.tabulate(table, j, means[j][i], stds[j][i])
		}
		total, slopes := h.sumBoxes(tables)
		total += tiny
		scores[i] = math.Log(total)
		if gradients == nil {
			continue
		}
		clear(gradients[i])
		for j := range tables {
			floats.AddScaled(gradients[i], slopes[j].byMean/total, meanSlopes[j][i])
			floats.AddScaled(gradients[i], slopes[j].byStd/total, stdSlopes[j][i])
		}
	}
}
