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
