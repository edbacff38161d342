package space

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// A backtracker goes through the combinations of the discrete parameters' levels, the nearest to a target first.
// It splits a box of levels until one combination is left, and drops each box that the rules exclude as a whole
// (branch and prune; Van Hentenryck, McAllester and Kapur, 1997).
type backtracker struct {
	Region
	rng *rand.Rand
	// target has no NaN. It also gives the parameters that are not split.
	target []float64
	// stages holds the parameters to split. Those of one stage are all settled before the next.
	stages [][]int
	// low and high are the box at hand: each parameter's first and last level.
	low, high []int
	// budget is how many more boxes may be judged.
	budget int
	// visit is given each combination that is not excluded, and returns whether to go on.
	visit func(u []float64) bool
}

// newBacktracker splits the parameters that decide conditions first, and then the groups in turn.
func (r Region) newBacktracker(target []float64, groups [][]int, rng *rand.Rand) *backtracker {
	b := &backtracker{Region: r, rng: rng, target: target}
	b.low, b.high = r.wholeBox()
	for k, dim := range r.Dims {
		if dim.Decides {
			b.stages = append(b.stages, []int{k})
		}
	}
	b.stages = append(b.stages, groups...)
	return b
}

// wholeBox gives each parameter's first and last level. Both are 0 for a continuous one.
func (r Region) wholeBox() (low, high []int) {
	low = make([]int, len(r.Dims))
	high = make([]int, len(r.Dims))
	for k, dim := range r.Dims {
		high[k] = max(dim.Levels-1, 0)
	}
	return low, high
}

// run reports whether it went through the whole box.
func (b *backtracker) run(ctx context.Context) bool {
	b.budget--
	if b.budget < 0 || ctx.Err() != nil {
		return false
	}
	if b.judgesBoxes() && !b.Guides.Possible(b.low, b.high) {
		return true
	}
	k := b.nextToSplit()
	if k < 0 {
		return b.visit(b.nearest())
	}
	low, high := b.low[k], b.high[k]
	defer func() { b.low[k], b.high[k] = low, high }()
	for _, part := range b.split(k) {
		if part.isEmpty() {
			continue
		}
		b.low[k], b.high[k] = part.low, part.high
		if !b.run(ctx) {
			return false
		}
	}
	return true
}

// nearest is the point of the box that is nearest to the target.
func (b *backtracker) nearest() []float64 {
	u := slices.Clone(b.target)
	for k, dim := range b.Dims {
		if dim.Levels > 0 {
			u[k] = dim.At(xmath.Clamp(b.targetLevel(k), b.low[k], b.high[k]))
		}
	}
	return u
}

func (b *backtracker) targetLevel(k int) int { return b.Dims[k].Level(b.target[k]) }

// nextToSplit chooses a parameter, or returns -1. Inactive ones are passed over: if all that are active at one
// point of the box are settled, then all its points are the same setting.
func (b *backtracker) nextToSplit() int {
	var settled []float64 // made only when it is needed, as it runs every rule
	isOpen := func(k int) bool {
		if b.low[k] == b.high[k] {
			return false
		}
		if !b.Dims[k].Conditional {
			return true
		}
		if settled == nil {
			settled = b.nearest()
			b.Settle(settled)
		}
		return !math.IsNaN(settled[k])
	}
	for _, stage := range b.stages {
		if k := b.chooseIn(stage, isOpen); k >= 0 {
			return k
		}
	}
	return -1
}

// chooseIn returns the first open parameter that can still have its target's level, or else the widest, or -1.
func (b *backtracker) chooseIn(stage []int, isOpen func(k int) bool) int {
	widest := -1
	widestRatio := 0.0
	for _, k := range stage {
		if !isOpen(k) {
			continue
		}
		if level := b.targetLevel(k); b.low[k] <= level && level <= b.high[k] {
			return k
		}
		// It is the ratio of the ends that blurs a product or a quotient.
		ratio := float64(b.high[k]+1) / float64(b.low[k]+1)
		if ratio > widestRatio {
			widest, widestRatio = k, ratio
		}
	}
	return widest
}

// A levelRange includes both its ends.
type levelRange struct{ low, high int }

var noLevels = levelRange{low: 0, high: -1}

func (r levelRange) isEmpty() bool { return r.low > r.high }

// split divides a parameter's levels into parts, the nearest to the target first. Some may be empty.
func (b *backtracker) split(k int) [3]levelRange {
	low, high := b.low[k], b.high[k]
	wanted := b.targetLevel(k)

	middle := low + (high-low)/2
	lowerHalf := levelRange{low: low, high: middle}
	upperHalf := levelRange{low: middle + 1, high: high}
	if wanted < low {
		return [3]levelRange{lowerHalf, upperHalf, noLevels}
	}
	if wanted > high {
		return [3]levelRange{upperHalf, lowerHalf, noLevels}
	}

	exact := levelRange{low: wanted, high: wanted}
	below := levelRange{low: low, high: wanted - 1}
	above := levelRange{low: wanted + 1, high: high}
	if b.rng.IntN(2) == 0 {
		return [3]levelRange{exact, below, above}
	}
	return [3]levelRange{exact, above, below}
}
