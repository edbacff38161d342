package prune

import (
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
)

// leastMoves is how often a curve must have changed before another's equal values are no accident of rounding.
const leastMoves = 2

// idleParams tells for each parameter whether two complete runs have differed in it, and had the very same curve.
// A program with a fixed seed does that where it rounds a parameter, or does not use it.
func (p peers) idleParams(params int) []bool {
	idle := make([]bool, params)
	byResult := map[float64]run{}
	for _, r := range p.runs {
		// Runs that are stuck can agree whatever their settings.
		if r.stopped || 2*moves(r.curve) < len(r.curve.Values) {
			continue
		}
		other, isKnown := byResult[r.result]
		if !isKnown || !slices.Equal(r.curve.Values, other.curve.Values) {
			byResult[r.result] = r
			continue
		}
		for k := range idle {
			idle[k] = idle[k] || differ(r.x[k], other.x[k])
		}
	}
	return idle
}

// twinsResult is that of the complete run which a run retraces value for value. It reports false unless they differ
// only in idle parameters, as another may act late, like the epoch at which a rate decays.
func (p peers) twinsResult(r run) (result float64, found bool) {
	if moves(r.curve) < leastMoves {
		return 0, false
	}
	for _, other := range p.runs {
		if other.stopped || other.length != r.length || !retraces(r.curve, other.curve) {
			continue
		}
		disagrees := found && other.result != result
		if disagrees || !p.differOnlyIdly(r.x, other.x) {
			return 0, false
		}
		result, found = other.result, true
	}
	return result, found
}

func (p peers) differOnlyIdly(a, b []float64) bool {
	for k, isIdle := range p.idle {
		if !isIdle && differ(a[k], b[k]) {
			return false
		}
	}
	return slices.Contains(p.idle, true) // or else the program has not shown that it repeats itself
}

// differ compares coordinates, of which an inactive one is NaN.
func differ(a, b float64) bool { return a != b && !(math.IsNaN(a) && math.IsNaN(b)) }

// retraces reports whether a curve has a longer one's value at each step that both have kept.
func retraces(curve, whole history.Curve) bool {
	if len(whole.Steps) < len(curve.Steps) {
		return false
	}
	for i, value := range curve.Values {
		isLast := i == len(curve.Values)-1
		if value != whole.Values[i] && (!isLast || curve.Steps[i] == whole.Steps[i]) {
			return false
		}
	}
	return true
}

func moves(curve history.Curve) int {
	count := 0
	for i := 1; i < len(curve.Values); i++ {
		if curve.Values[i] != curve.Values[i-1] {
			count++
		}
	}
	return count
}
