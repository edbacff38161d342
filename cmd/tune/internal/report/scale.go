package report

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// A scale places values along an axis, from 0 to 1. Every chart is drawn in these coordinates, so
// that values of any size, on any kind of axis, are the same to it.
type scale struct {
	title     string
	low, high float64 // after any logarithm
	log       bool
	spec      bayesopt.Spec
	levels    []any // of a choice
}

const (
	// marginShare of a range is added at each end, so that no dot sits on the frame.
	marginShare = 0.04
	// A range whose margin is below this share of its values is a single value, as far as an axis can show.
	resolution = 1e-12
	// A single value gets this share of itself as a margin, and never less than tiniestMargin.
	singleValueShare = 0.05
	tiniestMargin    = 1e-300
)

func rangeScale(title string, low, high float64, log bool) scale {
	if log {
		low, high = math.Log10(low), math.Log10(high)
	}
	margin := marginOf(low, high)
	return scale{
		title: title,
		low:   max(low-margin, -math.MaxFloat64),
		high:  min(high+margin, math.MaxFloat64),
		log:   log,
	}
}

func marginOf(low, high float64) float64 {
	margin := marginShare * halfDistance(low, high) * 2
	if margin > resolution*math.Abs(high) {
		return margin
	}
	if high == 0 {
		return 1
	}
	return max(singleValueShare*math.Abs(high), tiniestMargin)
}

// halfDistance cannot overflow, as the whole distance might.
func halfDistance(from, to float64) float64 { return to/2 - from/2 }

func paramScale(spec bayesopt.Spec) scale {
	if levels := spec.Levels(); len(levels) > 0 {
		// Each level is in the middle of a slot of width 1.
		return scale{title: spec.Name, low: -0.5, high: float64(len(levels)) - 0.5, spec: spec, levels: levels}
	}
	s := rangeScale(spec.Name, spec.Min, spec.Max, spec.Log)
	s.spec = spec
	return s
}

const (
	// Above this ratio of the ends, the small values would be crushed on a linear axis.
	logRatio = 30
	// Above this one, an end is an outlier, and even a log axis would crush the rest.
	wildRatio = 1e9
	// A linear axis reaches this many times as far from the best value as all but the worst fifth do.
	outlierReach = 3
)

func needsLog(low, high float64) bool { return low > 0 && high/low > logRatio }

// metricScale keeps a few wild values from flattening the others: it takes logarithms or, failing that,
// leaves them at the edge on the objective's worse side.
func metricScale(o bayesopt.Objective, values []float64) scale {
	if len(values) == 0 {
		return rangeScale(o.Name, 0, 1, false)
	}
	sorted := slices.Sorted(slices.Values(values))
	last := len(sorted) - 1
	low, high := sorted[0], sorted[last]
	if needsLog(low, high) && high/low < wildRatio {
		return rangeScale(o.Name, low, high, true)
	}
	fifth := len(sorted) / 5
	if o.Maximize {
		reach := outlierReach * (high - sorted[fifth])
		if reach > 0 {
			low = max(low, high-reach)
		}
	} else if o.Match == nil { // the best of a match may lie anywhere among its values
		reach := outlierReach * (sorted[last-fifth] - low)
		if reach > 0 {
			high = min(high, low+reach)
		}
	}
	return rangeScale(o.Name, low, high, false)
}

// at places a number, at the edge if it lies beyond.
func (s scale) at(v float64) float64 {
	if s.log {
		v = math.Log10(max(v, math.SmallestNonzeroFloat64))
	}
	share := halfDistance(s.low, v) / halfDistance(s.low, s.high)
	return min(max(share, 0), 1)
}

// place is at for a parameter's value. It is NaN for one that has no place.
func (s scale) place(value any) float64 {
	if s.levels != nil {
		if i := slices.Index(s.levels, value); i >= 0 {
			return s.at(float64(i))
		}
		return math.NaN()
	}
	switch v := value.(type) {
	case int:
		return s.at(float64(v))
	case float64:
		return s.at(v)
	default:
		return math.NaN()
	}
}
