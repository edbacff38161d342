package space

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"
)

const (
	// enumerationEffort bounds the boxes of an enumeration times the parameters, to a few seconds. It is enough for
	// two million settings of three parameters, even if no box can be excluded.
	enumerationEffort = 13_000_000
	// A box costs no less with fewer than fewestParamsCharged parameters.
	fewestParamsCharged = 3
	// boxesPerSetting is what halving takes if no box is excluded: a binary tree has twice as many nodes as leaves.
	boxesPerSetting = 2
)

// enumerate gives visit each allowed setting of a finite space once, until that returns false. It reports whether
// it has given them all.
func (r Region) enumerate(ctx context.Context, visit func(u []float64) bool) bool {
	budget := enumerationEffort / max(len(r.Dims), fewestParamsCharged)
	skipsBoxes := r.hasConditions() || r.judgesBoxes()
	if r.hasRules() && !skipsBoxes && boxesPerSetting*r.Size() > float64(budget) { // it could not finish
		return false
	}
	corner := make([]float64, len(r.Dims))
	b := r.newBacktracker(corner, r.enumerationOrder(), fixedRandom())
	b.budget = budget

	// A setting comes up again if a parameter is split before the one that decides whether it is active.
	seen := map[string]bool{}
	b.visit = func(u []float64) bool {
		if r.Settle != nil && !r.Settle(u) {
			return r.Err() == nil
		}
		key, _ := binary.Append(nil, binary.LittleEndian, u) // it takes any floats
		if seen[string(key)] {
			return true
		}
		seen[string(key)] = true
		return visit(u)
	}
	return b.run(ctx)
}

// enumerationOrder puts the parameters of the rules first, so that boxes are excluded early, and conditional ones last.
func (r Region) enumerationOrder() [][]int {
	var ruled, unconditional, conditional [][]int
	if r.hasRules() {
		ruled = r.Guides.Groups
	}
	for k, dim := range r.Dims {
		if dim.Conditional {
			conditional = append(conditional, []int{k})
		} else {
			unconditional = append(unconditional, []int{k})
		}
	}
	return slices.Concat(ruled, unconditional, conditional)
}

// All yields each allowed combination of levels of a finite space.
func (r Region) All() iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		for number := range int(r.Size()) {
			u := r.combination(number)
			allowed := r.Settle == nil || r.Settle(u)
			if allowed && !yield(u) {
				return
			}
		}
	}
}

// combination reads a number in mixed radix, with a digit for each parameter's level.
func (r Region) combination(number int) []float64 {
	u := make([]float64, len(r.Dims))
	for k, dim := range r.Dims {
		u[k] = dim.At(number % dim.Levels)
		number /= dim.Levels
	}
	return u
}
