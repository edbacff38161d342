package model

import (
	"cmp"
	"math"
	"slices"
)

// A Window is the trials that models see, as indexes into the observations.
type Window struct {
	Done, Failed, Pending []int
}

// All is the window of every trial that tells anything.
func (p Problem) All() (w Window) {
	isKnown := func(v float64) bool { return !math.IsNaN(v) }
	for i, o := range p.Observations {
		switch {
		case o.Pending:
			w.Pending = append(w.Pending, i)
		case o.Failed:
			w.Failed = append(w.Failed, i)
		case slices.ContainsFunc(o.Outcomes, isKnown):
			w.Done = append(w.Done, i)
		}
	}
	return w
}

// A window is filled up to these shares of its size, by each ranking in turn.
const (
	latestShare = 0.05
	bestShare   = 0.15 // on top of the latest, and divided among the objectives
	nearShare   = 0.75

	latestFailedShare = 0.3
	nearFailedShare   = 0.7
)

// crowdDistance is the mean squared gap of the crowd right at the incumbent. That is the trust region's
// business, and is among the best anyway.
const crowdDistance = 0.0004

// Window takes all the trials while they are few. Of more it takes those that tell most about where the search
// is: the nearest to the incumbent. The best, the latest and a spread of the rest keep the whole space in view.
func (p Problem) Window(incumbent int) Window {
	w, size := p.All(), p.Config.WindowSize
	w.Pending = w.Pending[max(0, len(w.Pending)-size):]
	if len(w.Done) == 0 || len(w.Done) <= size && len(w.Failed) <= size/2 {
		return w
	}
	if !slices.Contains(w.Done, incumbent) {
		incumbent = Least(w.Done, 1, p.merit(0))[0]
	}
	distance := p.DistanceFrom(incumbent)
	nearest := func(i int) float64 {
		if d := distance(i); d > crowdDistance*float64(len(p.Region.Dims)) {
			return d
		}
		return math.Inf(1)
	}
	latest := func(i int) float64 { return -float64(i) }

	w.Failed = blend(w.Failed, size/2, share{latestFailedShare, latest}, share{nearFailedShare, nearest}, rest)
	shares := []share{{latestShare, latest}}
	for objective := range p.Objectives {
		upTo := latestShare + bestShare*float64(objective+1)/float64(p.Objectives)
		shares = append(shares, share{upTo, p.merit(objective)})
	}
	w.Done = blend(w.Done, size, append(shares, share{nearShare, nearest}, rest)...)
	return w
}

// DistanceFrom returns the squared distance of each trial from the given one.
func (p Problem) DistanceFrom(trial int) func(int) float64 {
	origin := p.Observations[trial].X
	return func(i int) float64 { return p.Region.SquaredDistance(p.Observations[i].X, origin) }
}

// merit orders trials by an objective, with those that cannot be recommended last.
func (p Problem) merit(objective int) func(int) float64 {
	return func(i int) float64 {
		if o := p.Observations[i]; o.Eligible() {
			return o.Outcomes[objective]
		}
		return math.Inf(1)
	}
}

// A share fills a selection up to a part of its size, with the trials of the lowest rank.
type share struct {
	upTo float64
	rank func(int) float64
}

// rest fills a selection evenly from the whole history, and in the same way each time, by the golden ratio.
var rest = share{upTo: 1, rank: func(i int) float64 {
	_, fraction := math.Modf(float64(i) * math.Phi)
	return fraction
}}

// blend selects up to size of the trials, in their order.
func blend(trials []int, size int, shares ...share) (chosen []int) {
	if len(trials) <= size {
		return trials
	}
	for _, s := range shares {
		want := int(s.upTo * float64(size))
		for _, i := range Least(trials, want, s.rank) {
			if len(chosen) < want && !slices.Contains(chosen, i) {
				chosen = append(chosen, i)
			}
		}
	}
	slices.Sort(chosen)
	return chosen
}

// Least returns up to count of the indexes, from the lowest rank up, in linear time. Of equals the later comes first.
func Least(indexes []int, count int, rank func(int) float64) []int {
	type ranked struct {
		index int
		rank  float64
	}
	var kept []ranked
	limit := math.Inf(1)
	prune := func() {
		slices.SortFunc(kept, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), b.index-a.index) })
		if len(kept) >= count && count > 0 {
			kept = kept[:count]
			limit = kept[count-1].rank
		}
	}
	for _, i := range slices.Backward(indexes) { // later trials tend to rank lower
		if r := rank(i); r < limit || len(kept) < count {
			kept = append(kept, ranked{i, r})
		}
		if len(kept) > 2*count {
			prune()
		}
	}
	prune()
	lowest := make([]int, min(count, len(kept)))
	for i := range lowest {
		lowest[i] = kept[i].index
	}
	return lowest
}
