package model

import (
	"slices"

	"github.com/tune/tune/surrogate"
)

// A tie makes one hyperparameter the same as an earlier one, so there is one fewer to learn.
type tie struct{ follower, leader int }

// ties are in the order of their followers.
type ties []tie

func (ts ties) expand(free []float64) []float64 {
	all := slices.Grow(slices.Clone(free), len(ts))
	for _, t := range ts {
		all = slices.Insert(all, t.follower, all[t.leader])
	}
	return all
}

func (ts ties) contract(all []float64) []float64 {
	free := slices.Clone(all)
	for _, t := range slices.Backward(ts) {
		free = slices.Delete(free, t.follower, t.follower+1)
	}
	return free
}

// free is a fit in terms of the hyperparameters that follow no other.
func (ts ties) free(all surrogate.Problem) surrogate.Problem {
	whole := make([]float64, len(all.Start))
	loss := func(gradient, x []float64) float64 {
		loss := all.Loss(whole, ts.expand(x))
		for _, t := range slices.Backward(ts) { // a leader may follow another
			whole[t.leader] += whole[t.follower]
		}
		copy(gradient, ts.contract(whole))
		return loss
	}
	return surrogate.Problem{
		Loss: loss, Start: ts.contract(all.Start), Lower: ts.contract(all.Lower), Upper: ts.contract(all.Upper),
	}
}

// lengthOf is the place of an input's length among the hyperparameters. Each term's lengths follow its variance.
func lengthOf(input int) int { return 1 + input }

// tieComponents gives all the components of one choice the same length, as few trials cannot tell more. It also lists
// the inputs whose lengths stay free.
func (l layout) tieComponents() (tied ties, free []int) {
	free = slices.Clone(l.lone)
	for _, inputs := range l.described {
		own, first, others := inputs[0], inputs[1], inputs[2:]
		free = append(free, own, first)
		for _, k := range others {
			tied = append(tied, tie{follower: lengthOf(k), leader: lengthOf(first)})
		}
	}
	return tied, free
}

// tieAdditive has the additive term share the lengths of the interacting one.
func (l layout) tieAdditive() (tied ties) {
	first := lengthOf(l.inputs) + 1 // past the term's own variance
	for i, k := range append(slices.Clone(l.lone), slices.Concat(l.described...)...) {
		tied = append(tied, tie{follower: first + i, leader: lengthOf(k)})
	}
	return tied
}
