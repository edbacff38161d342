package search

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/internal/model"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/internal/xslices"
)

// A trustRegion is a box about the incumbent, within which one suggestion is modelled and chosen. A model of all the
// trials cannot resolve differences that are tiny beside their spread; a model of the nearest ones can, however
// close they lie. Local steps alternate with global ones, as in TREGO (Diouane et al., 2023).
type trustRegion struct{ low, width []float64 }

const (
	// A local model has localPerDim trials for each parameter, and localExtra more.
	localPerDim, localExtra = 5, 6
	// One step in localPeriod is local; one in stalePeriod, once the incumbent has long stayed the same.
	localPeriod, stalePeriod = 2, 8
	// leastReach is the precision of a continuous parameter's values.
	leastReach = 1e-7
)

// inTrustRegion returns the step among the trials nearest the incumbent, if this is the turn for one.
func (s step) inTrustRegion(incumbent int) (box trustRegion, local step, ok bool) {
	size := min(localPerDim*len(s.Region.Dims)+localExtra, s.config.WindowSize*3/4)
	if !s.isLocalTurn(incumbent, size) {
		return box, local, false
	}
	var inside []int
	for i, o := range s.Observations {
		if !o.Excluded && !o.Outside {
			inside = append(inside, i)
		}
	}
	nearest := model.Least(inside, size, s.DistanceFrom(incumbent))
	slices.Sort(nearest)
	box = cover(s.Region, s.Settings(nearest), s.Observations[incumbent].X)
	if slices.Min(box.width) >= 1 {
		return box, local, false
	}

	local = s
	local.exploration = s.config.LocalExploration
	local.tried = func(u []float64) bool { return s.tried(box.outside(u)) }
	local.Region = box.restrict(s.Region)
	local.Informants = nil // the nearest trials know better
	if s.Costs != nil {
		local.Costs = xslices.Pick(s.Costs, nearest)
	}
	local.Observations = nil
	for _, i := range nearest {
		o := *s.Observations[i]
		o.X = box.inside(o.X)
		local.Observations = append(local.Observations, &o)
	}
	return box, local, true
}

// isLocalTurn waits until the nearest trials are clearly fewer than all.
func (s step) isLocalTurn(incumbent, size int) bool {
	n, period := len(s.Observations), localPeriod
	if n-incumbent > 2*size {
		period = stalePeriod
	}
	isKnown := 0 <= incumbent && incumbent < n && s.Observations[incumbent].Has(0)
	isInReach := isKnown && s.hasHeldValues(s.Observations[incumbent].X)
	return s.config.TrustRegion && s.Objectives == 1 && isInReach && 2*n >= 3*size && n%period == 0
}

func (s step) hasHeldValues(u []float64) bool {
	for k, dim := range s.Region.Dims {
		if dim.Held && u[k] != dim.At(0) {
			return false
		}
	}
	return true
}

// cover centres a box on the incumbent, and makes it reach as far as the settings do in each continuous parameter.
func cover(region space.Region, us [][]float64, incumbent []float64) (box trustRegion) {
	for k, dim := range region.Dims {
		low, high := 0.0, 1.0
		if dim.Levels == 0 && !math.IsNaN(incumbent[k]) {
			reach := leastReach
			for _, u := range us {
				reach = max(reach, dim.Gap(u[k], incumbent[k]))
			}
			centre := min(max(incumbent[k], 0), 1)
			low, high = max(centre-reach, 0), min(centre+reach, 1)
		}
		box.low = append(box.low, low)
		box.width = append(box.width, high-low)
	}
	return box
}

// restrict gives a region in the box's coordinates. Discrete parameters keep their places.
func (t trustRegion) restrict(whole space.Region) space.Region {
	local := whole
	local.Solver = whole.Solver.Inside(t.low, t.width)
	if whole.Settle != nil {
		local.Settle = func(u []float64) bool {
			outer := t.outside(u)
			allowed := whole.Settle(outer)
			for k, v := range outer {
				if math.IsNaN(v) {
					u[k] = v
				}
			}
			return allowed
		}
	}
	if whole.Guides != nil {
		local.Guides = new(*whole.Guides)
		local.Guides.Violation = func(u []float64) float64 { return whole.Guides.Violation(t.outside(u)) }
	}
	return local
}

func (t trustRegion) inside(outer []float64) []float64 {
	u := make([]float64, len(outer))
	for k, v := range outer {
		u[k] = (v - t.low[k]) / t.width[k]
	}
	return u
}

func (t trustRegion) outside(u []float64) []float64 {
	outer := make([]float64, len(u))
	for k, v := range u {
		outer[k] = t.low[k] + v*t.width[k]
	}
	return outer
}
