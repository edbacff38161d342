package analysis

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// filledIn gives an encoded setting's inactive parameters the middle of their range, for a sweep may activate them.
func filledIn(encoding *space.Encoding, setting []float64) []float64 {
	const middle = 0.5
	filled := slices.Clone(setting)
	for k, axis := range encoding.Axes {
		if math.IsNaN(filled[k]) {
			filled[k] = axis.Encode(axis.Decode(middle))
		}
	}
	return filled
}

// A sweeper varies the setting of a trial.
type sweeper struct {
	encoding *space.Encoding
	region   space.Region
	start    []float64
	// keepsRules tells that the trial does. Otherwise a broken rule is no fault of the value that is swept.
	keepsRules bool
}

func newSweeper(study *history.Snapshot, trial int) sweeper {
	s := sweeper{encoding: study.Encoding, region: study.Encoding.Region()}
	s.start = filledIn(study.Encoding, study.Observations[trial].X)
	s.keepsRules = s.settle(slices.Clone(s.start))
	return s
}

// settle takes out of a setting what is inactive, and reports whether the rules allow it.
func (s sweeper) settle(u []float64) bool { return s.region.Settle == nil || s.region.Settle(u) }

// A line has the encoded setting for each of some values of a parameter, and whether a rule forbids it.
type line struct {
	values    []any
	settings  [][]float64
	forbidden []bool
}

// sweep gives parameter k each of some values. Tied parameters give way, but for the kept ones, and a value for which
// they cannot is left out. They do not keep to their steps, so only the linear rules judge such a setting.
func (s sweeper) sweep(values []any, k int, kept ...int) line {
	kept = append(kept, k)
	isTied := s.region.HasTies() && slices.ContainsFunc(kept, func(k int) bool { return s.region.Dims[k].Tied })
	var l line
	for _, value := range values {
		u := slices.Clone(s.start)
		u[k] = s.encoding.Axes[k].Encode(value)
		if isTied && !s.region.Slide(u, kept...) {
			continue
		}
		isAllowed := s.settle(u)
		l.values = append(l.values, value)
		l.settings = append(l.settings, u)
		l.forbidden = append(l.forbidden, !isAllowed && !isTied && s.keepsRules)
	}
	return l
}
