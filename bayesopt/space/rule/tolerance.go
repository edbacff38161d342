package rule

import (
	"maps"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/internal/decimal"
)

const (
	// solvedShare is the share of its largest possible terms by which a linear equality may be off, if it reads a
	// continuous parameter. No decimal keeps 3 * a == 1 exactly.
	solvedShare = 1e-11
	// measuredShare is the share of its larger side by which it may be off in a setting that was weighed or rounded.
	measuredShare = 0.02
)

// An equality is what is known of a linear one that a rule demands, and that reads a parameter with fractions.
type equality struct {
	names   []string
	weights []float64
	bound   float64
	// tolerance is zero unless one of the parameters is continuous.
	tolerance float64
}

// markEqualities finds those that a node may need, if it is to come out as wanted.
func markEqualities(n *node, want Truth, params map[string]Param) {
	for i, arg := range n.args {
		switch {
		case n.op == opNot:
			markEqualities(arg, want.not(), params)
		case n.op == opIndicator || n.op == opIf && i == 0: // either way may be needed
			markEqualities(arg, Maybe, params)
		default:
			markEqualities(arg, want, params)
		}
	}
	if n.op != opEqual || want == No {
		return
	}
	if isPlain := n.size == len(n.args) && n.hasBelow(isNumber); isPlain { // a == 0.5 needs no arithmetic
		return
	}
	if linear := linearOf(n); linear != nil {
		n.equality = newEquality(linear, params)
	}
}

func isNumber(n *node) bool { return n.op == opNumber }

func newEquality(linear *Linear, params map[string]Param) *equality {
	e := &equality{names: slices.Sorted(maps.Keys(linear.Weights)), bound: decimal.Nearest(linear.Bound)}
	var hasFractions, isContinuous bool
	for _, name := range e.names {
		weight, param := decimal.Nearest(linear.Weights[name]), params[name]
		e.weights = append(e.weights, weight)
		e.tolerance += solvedShare * math.Abs(weight) * param.Magnitude
		hasFractions = hasFractions || param.Type == Float
		isContinuous = isContinuous || param.Continuous
	}
	if !hasFractions {
		return nil
	}
	if !isContinuous {
		e.tolerance = 0
	}
	return e
}

// HoldsAsMeasured is Holds for a rule and a setting whose amounts were weighed or rounded. A linear equality that
// reads a parameter of the type Float may then be off by a fiftieth.
func (e *Expr) HoldsAsMeasured(setting map[string]any) bool {
	j := judge{Box: Box{Fixed: setting}, asMeasured: true}
	return j.truth(e.root, Yes) == Yes
}

func (j *judge) isTolerant(e *equality) bool { return e != nil && (e.tolerance > 0 || j.asMeasured) }

// nearlyEqual judges an equality with its tolerance.
func (j *judge) nearlyEqual(e *equality) Truth {
	difference := around(-e.bound)
	sizes := math.Abs(e.bound)
	for i, name := range e.names {
		term := apply(opMultiply, around(e.weights[i]), j.interval(&node{op: opParam, name: name}))
		difference = apply(opAdd, difference, term)
		sizes += math.Abs(term.middle())
	}
	gap := difference.abs()
	tolerance := e.tolerance
	if j.asMeasured {
		largerSide := (sizes + gap.high) / 2
		tolerance += measuredShare * largerSide * (1 + solvedShare) // so that 98 for 100 is not left to rounding
	}
	return compare(opAtMost, gap, interval{low: tolerance, high: tolerance})
}
