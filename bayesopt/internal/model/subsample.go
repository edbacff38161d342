package model

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/internal/xslices"
)

// A stratum fills a sample up to a share of its size, with the trials of the lowest rank.
type stratum struct {
	upTo float64
	rank func(int) float64
}

// evenRest fills a sample evenly from the whole history, and in the same way each time, by the golden ratio.
var evenRest = stratum{upTo: 1, rank: func(i int) float64 {
	_, fraction := math.Modf(float64(i) * math.Phi)
	return fraction
}}

// stratified samples up to size of the trials, in their order.
func stratified(trials []int, size int, strata ...stratum) (chosen []int) {
	if len(trials) <= size {
		return trials
	}
	for _, s := range strata {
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

// subsample chooses about size of the data's places, by strata that rank those.
func (d Data) subsample(size int, strata ...stratum) Data {
	places := stratified(xslices.Indexes(len(d.Y)), size, strata...)
	if !d.pick(places).Varies() { // the few that differ were left out
		places = append(places, floats.MinIdx(d.Y), floats.MaxIdx(d.Y))
		slices.Sort(places)
	}
	return d.pick(slices.Compact(places))
}
