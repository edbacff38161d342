package search

import (
	"errors"
	"math"
	"slices"
)

var (
	// ErrExhausted reports that every setting has been tried.
	ErrExhausted = errors.New("every setting has been tried")
	// ErrNoSetting reports rules that allow no setting.
	ErrNoSetting = errors.New("the rules allow no setting, or under one in 100,000: loosen them, or narrow the ranges")
)

// mostDraws finds the settings of rules that leave one part in 100,000, nineteen times in twenty.
const mostDraws = 300_000

// spread chooses without a model: the centre first, and then the point that is least like the earlier
// ones in every parameter. The first trials keep off the edges, which are seldom best and tell least.
func (r Request) spread() ([]float64, error) {
	earlier := slices.DeleteFunc(slices.Clone(r.History[max(0, len(r.History)-64):]), func(o *Observation) bool { return o == nil })
	if len(earlier) == 0 {
		centre := r.draw(0)
		if r.Space.snap(centre, r.Random) && !r.Tried(centre) {
			return centre, nil
		}
	}
	candidates, err := r.untried(24, min(1, 0.7+0.02*float64(max(0, len(earlier)-8))))
	if err != nil {
		return nil, err
	}
	best, lowest := candidates[0], math.Inf(1)
	for _, u := range candidates {
		crowding := 0.0
		for _, o := range earlier {
			likeness := 0.0
			for k, dim := range r.Space.Dims {
				likeness -= math.Log(dim.gap(u[k], o.X[k]) + 0.1)
			}
			crowding += math.Exp(2 * likeness / math.Sqrt(float64(len(u))))
		}
		if crowding < lowest {
			best, lowest = u, crowding
		}
	}
	return best, nil
}

// draw returns a random point of the cube of the given width about the centre.
func (r Request) draw(width float64) []float64 {
	u := make([]float64, len(r.Space.Dims))
	for k, dim := range r.Space.Dims {
		if u[k] = r.Random.Float64(); !dim.Unordered {
			u[k] = 0.5 + width*(u[k]-0.5)
		}
	}
	return u
}

// untried finds at least one new setting, and up to count, preferably within a width of the centre.
func (r Request) untried(count int, width float64) (found [][]float64, err error) {
	allowed, listable := false, r.Space.size() <= 1e6
	consider := func(u []float64) {
		if allowed = true; !r.Tried(u) {
			found = append(found, u)
		}
	}
	for draws := 0; len(found) < count && draws < mostDraws; draws++ {
		if draws == 10*count {
			width = 1
		}
		if draws > 200*count && (listable || len(found) > 0) {
			break
		}
		if u := r.draw(width); r.Space.snap(u, r.Random) {
			consider(u)
		}
	}
	if len(found) == 0 && listable {
		for u := range r.Space.all() {
			if consider(u); len(found) == count {
				break
			}
		}
	}
	switch {
	case len(found) > 0:
		return found, nil
	case allowed || slices.ContainsFunc(r.History, func(o *Observation) bool { return o.Eligible(r.Objectives) }):
		return nil, ErrExhausted
	default:
		return nil, ErrNoSetting
	}
}
