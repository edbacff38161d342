package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/tune/tune/acquisition"
	"github.com/tune/tune/bayesopt/space"
)

// A maximizer looks for the best new setting. Only settings that the rules allow are ever ranked.
type maximizer struct {
	step
	surface acquisition.Surface // over settings
	ranked  []acquisition.Peak
	shunned [][]float64
}

// maximize scores candidates, climbs from the best of them, and then changes discrete parameters one at a time.
// It returns nil if it meets no new setting.
func (s step) maximize(sc score) []float64 {
	m := &maximizer{step: s, surface: s.overSettings(s.sum(sc.terms)), shunned: sc.shunned}
	if s.Region.Size() <= float64(s.config.ScoreAllUpTo) {
		m.rank(slices.Collect(s.Region.All()))
		return m.best().X
	}
	if s.listed != nil {
		m.rank(s.listed)
		return m.best().X
	}
	far := m.rank(s.farCandidates())
	near := m.rank(s.nearCandidates(s.Settings(sc.leaders), s.config.NearCandidates))
	if len(s.Informants) > 0 {
		advised := m.rank(s.aboutSourceBests(s.Informants))
		far = slices.Concat(advised[:min(len(advised), s.config.Starts/2)], far)
	}
	// Before they have climbed, far points always score lower, so each kind has its own starts.
	starts := slices.Concat(near[:min(len(near), s.config.Starts)], far[:min(len(far), s.config.Starts)])
	if blocked := m.climb(starts); blocked {
		m.evolve()
	}
	return m.sweep().X
}

// rank scores settings, keeps them, and returns them from the best down.
func (m *maximizer) rank(us [][]float64) []acquisition.Peak {
	same := func(a, b acquisition.Peak) bool { return m.Region.Within(a.X, b.X, 0) }
	peaks := slices.CompactFunc(acquisition.Rank(m.surface, us), same)
	m.ranked = append(m.ranked, peaks...)
	return peaks
}

func (m *maximizer) sort() {
	slices.SortStableFunc(m.ranked, func(a, b acquisition.Peak) int { return cmp.Compare(b.Score, a.Score) })
}

// best returns the highest new setting so far, if possible unlike the shunned ones. Its X is nil if there is none.
func (m *maximizer) best() acquisition.Peak {
	m.sort()
	var fallback acquisition.Peak
	for _, peak := range m.ranked {
		isShunned := slices.ContainsFunc(m.shunned, func(u []float64) bool { return m.Region.Near(u, peak.X) })
		switch {
		case isShunned && fallback.X != nil, m.tried(peak.X):
			continue
		case isShunned:
			fallback = peak
		default:
			return peak
		}
	}
	return fallback
}

// ridgeEffort multiplies the steps of a climb under constraints, as the best point lies on a ridge along their edge.
const ridgeEffort = 7

// climb follows the gradient in all the ordered parameters, as if they were continuous. It reports whether a
// rule that is not linear has ended a climb.
func (m *maximizer) climb(starts []acquisition.Peak) (blocked bool) {
	if !slices.ContainsFunc(m.Region.Dims, func(d space.Dim) bool { return !d.Unordered }) {
		return false
	}
	steps := m.config.ClimbSteps
	if m.hasConstraints() {
		steps *= ridgeEffort
	}
	var us [][]float64
	for i, end := range m.ascend(starts, steps) {
		u := slices.Clone(end)
		if m.Region.Project(u, m.rng) {
			us = append(us, u)
			continue
		}
		blocked = m.Region.Guides != nil
		if u := m.lastAllowed(starts[i].X, end); u != nil {
			us = append(us, u)
		}
		if u := m.nearestAllowed(end); u != nil {
			us = append(us, u)
		}
	}
	m.rank(us)
	return blocked
}

// ascend returns the end of the climb from each start. It keeps the linear rules, and knows nothing of the others.
func (m *maximizer) ascend(starts []acquisition.Peak, steps int) [][]float64 {
	peaks := starts
	if !m.Region.HasTies() {
		peaks = acquisition.Climb(m.surface, starts, m.movableBox, steps)
	}
	var ends, onRules [][]float64
	var places []int
	for i, peak := range peaks {
		ends = append(ends, peak.X)
		if m.Region.Solver == nil {
			continue
		}
		if !m.Region.HasTies() && m.Region.Snap(slices.Clone(peak.X), m.rng) { // the climb has kept the rules
			continue
		}
		if u := slices.Clone(peak.X); m.Region.Slide(u) {
			onRules = append(onRules, u)
			places = append(places, i)
		}
	}
	for i, end := range m.slide(onRules, steps) {
		ends[places[i]] = end
	}
	return ends
}

// isMovable is false for the unordered, the given and the inactive parameters.
func isMovable(dim space.Dim, at float64) bool { return !dim.Unordered && !dim.Held && !math.IsNaN(at) }

// movableBox holds the other parameters where they are.
func (m *maximizer) movableBox(u []float64) acquisition.Box {
	box := acquisition.Box{Lower: slices.Clone(u), Upper: slices.Clone(u)}
	for k, dim := range m.Region.Dims {
		if isMovable(dim, u[k]) {
			box.Lower[k], box.Upper[k] = 0, 1
		}
	}
	return box
}

// lastAllowed returns the end of a path or, if the rules forbid that, a point of it near their edge, by bisection.
func (m *maximizer) lastAllowed(from, to []float64) (found []float64) {
	const precision = 1e-4 // as a share of the path
	for share, stride := 1.0, 0.5; stride > precision; stride /= 2 {
		u := slices.Clone(from)
		for k := range u {
			u[k] += share * (to[k] - from[k])
		}
		switch {
		case !m.Region.Snap(u, m.rng):
			share -= stride
		case share == 1:
			return u
		default:
			found = u
			share += stride
		}
	}
	return found
}

// evolve goes on where the gradient leads out of the allowed settings: the best so far breed the next, by moves that
// keep the rules, as in differential evolution (Storn and Price, 1997).
func (m *maximizer) evolve() {
	const generations, parents, offspring = 16, 8, 48
	w := m.walker()
	for range generations {
		m.sort()
		var elite [][]float64
		for _, peak := range m.ranked[:min(len(m.ranked), parents)] {
			elite = append(elite, peak.X)
		}
		m.rank(w.Around(elite, offspring))
	}
}

// sweep moves to the best neighbour until none is better.
func (m *maximizer) sweep() acquisition.Peak {
	best := m.best()
	if len(m.ranked) == 0 {
		return best
	}
	for range m.config.Sweeps {
		var from [][]float64
		if best.X != nil {
			from = append(from, best.X)
		}
		if top := m.ranked[0]; best.X == nil || top.Score > best.Score { // tried already, but its neighbours may not be
			from = append(from, top.X)
		}
		m.rank(m.neighbours(from))
		last := best
		best = m.best()
		if last.X != nil && best.Score <= last.Score {
			break
		}
	}
	return best
}
