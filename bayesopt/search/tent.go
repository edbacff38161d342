package search

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/internal/model"
)

// A tent is the improvement of a match on a bar, max(0, bar - distance), over the model's scale: it rises to its
// height at the peak, and falls again. Its corners are exact, and its sides are taken to be straight under a warp.
// As an acquisition function it gives the logarithm of its expectation, and ignores the best value.
type tent struct {
	peak, height float64
	left, right  float64 // the widths of its sides
}

func newTent(m *model.Model, bar float64) tent {
	bar = max(bar, leastDistance)
	low, peak, high := m.Band(bar)
	return tent{peak: peak, height: bar, left: max(peak-low, leastDistance), right: max(high-peak, leastDistance)}
}

func (t tent) Score(mean, std, best float64) float64 { return scoreOf(t.Slopes(mean, std, best)) }

// narrowTent is the width, in the lengths over which the density changes, below which the closed form loses more
// digits to cancellation than a normal bump does by standing in for the tent.
const narrowTent = 0.01

// steepestSide is the least width of one side, in the same lengths. The ramps of a steeper one cancel to rounding
// errors, which at this width are as small as the area that the widening adds.
const steepestSide = 1e-7

func (t tent) Slopes(mean, std, _ float64) (score, byMean, byStd float64) {
	std = max(std, leastStd)
	miss, side := mean-t.peak, 1.0
	if miss < 0 { // mirrored, the tent lies in the lower tail, where the expected improvement has all its digits
		miss, side = -miss, -1
		t.left, t.right = t.right, t.left
	}
	score = math.NaN()
	length := std / (1 + miss/std)
	if t.left+t.right > narrowTent*length {
		t.left = max(t.left, steepestSide*length)
		t.right = max(t.right, steepestSide*length)
		score, byMean, byStd = t.ofRamps(miss, std)
	}
	if !(score > math.Inf(-1)) {
		score, byMean, byStd = t.ofBump(miss, std)
	}
	return math.Log(t.height) + score, side * byMean, byStd
}

// ofRamps is the closed form for a height of 1. A tent is a sum of three ramps, one at each corner, and the expectation
// of a ramp is the usual expected improvement. Each is taken relative to the largest, so that none underflows.
func (t tent) ofRamps(miss, std float64) (score, byMean, byStd float64) {
	ramps := [...]struct{ corner, weight float64 }{
		{corner: t.right, weight: 1 / t.right},
		{corner: 0, weight: -1/t.right - 1/t.left},
		{corner: -t.left, weight: 1 / t.left},
	}
	var largest, sum float64
	for k, ramp := range ramps {
		own, ownByMean, ownByStd := acquisition.EI{}.Slopes(miss, std, ramp.corner)
		if k == 0 {
			largest = own
		}
		share := ramp.weight * math.Exp(own-largest)
		sum += share
		byMean += share * ownByMean
		byStd += share * ownByStd
	}
	return largest + math.Log(sum), byMean / sum, byStd / sum
}

// ofBump replaces a tent of height 1 by the normal density that has the same area, mean and variance.
func (t tent) ofBump(miss, std float64) (score, byMean, byStd float64) {
	area := (t.left + t.right) / 2
	centre := (t.right - t.left) / 3
	variance := (t.left*t.left + t.left*t.right + t.right*t.right) / 18
	total := math.Sqrt(std*std + variance)
	z := (miss - centre) / total
	score = math.Log(area/total) + distuv.UnitNormal.LogProb(z)
	return score, -z / total, (z*z - 1) * std / (total * total)
}
