package model

import (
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

// trustRegionGap is the mean squared gap within which trials lie right at the incumbent. Those are the trust
// region's business, and are among the best anyway.
const trustRegionGap = 0.0004

// Window takes all the trials while they are few. Of more it takes those that tell most about where the search
// is: the nearest to the incumbent. The best, the latest and a spread of the rest keep the whole space in view.
func (p Problem) Window(incumbent int) Window {
	w := p.All()
	size := p.Config.WindowSize
	w.Pending = w.Pending[max(0, len(w.Pending)-size):]
	allFit := len(w.Done) <= size && len(w.Failed) <= size/2
	if allFit || len(w.Done) == 0 {
		return w
	}
	if !slices.Contains(w.Done, incumbent) {
		incumbent = Least(w.Done, 1, p.rankBy(0))[0]
	}
	distance := p.DistanceFrom(incumbent)
	nearest := func(i int) float64 {
		if d := distance(i); d > trustRegionGap*float64(len(p.Region.Dims)) {
			return d
		}
		return math.Inf(1)
	}
	latest := func(i int) float64 { return -float64(i) }

	w.Failed = stratified(w.Failed, size/2,
		stratum{latestFailedShare, latest}, stratum{nearFailedShare, nearest}, evenRest)
	strata := []stratum{{latestShare, latest}}
	for objective := range p.Objectives {
		upTo := latestShare + bestShare*float64(objective+1)/float64(p.Objectives)
		strata = append(strata, stratum{upTo, p.rankBy(objective)})
	}
	strata = append(strata, stratum{nearShare, nearest}, evenRest)
	w.Done = stratified(w.Done, size, strata...)
	return w
}

// DistanceFrom returns the squared distance of each trial from the given one.
func (p Problem) DistanceFrom(trial int) func(int) float64 {
	origin := p.Observations[trial].X
	return func(i int) float64 { return p.Region.SquaredDistance(p.Observations[i].X, origin) }
}

// rankBy orders trials by an objective, with those that cannot be recommended last.
func (p Problem) rankBy(objective int) func(int) float64 {
	return func(i int) float64 {
		if o := p.Observations[i]; o.Eligible() {
			return o.Outcomes[objective]
		}
		return math.Inf(1)
	}
}
