package rule

import (
	"cmp"
	"fmt"

	"github.com/expr-lang/expr"
)

// A Box is a set of settings. A parameter that is neither fixed nor open is inactive.
type Box struct {
	// Fixed holds the values that all the settings share.
	Fixed map[string]any
	// Open holds the ranges of the parameters that vary.
	Open map[string]Range
	// Unsure marks those of both that may be inactive in some of the settings.
	Unsure map[string]bool
}

// A Range holds the values that a parameter may have. Its ends are NaN unless they are all numbers.
type Range struct {
	Low, High float64
	Whole     bool // they are all integers
}

// Holds judges a setting, which maps each active parameter to its value. A comparison that reads an inactive
// parameter comes out as ifInactive. A part that fails, as where text is compared with a number, is an error unless
// the rest decides without it.
func (e *Expr) Holds(setting map[string]any, ifInactive bool) (bool, error) {
	j := judge{Box: Box{Fixed: setting}}
	truth := j.truth(e.root, truthOf(ifInactive))
	if truth == Maybe {
		return false, j.failure
	}
	return truth == Yes, nil
}

// Over judges all the settings of a box at once. Yes and No are sure, and Maybe is always a possible answer.
func (e *Expr) Over(box Box, ifInactive bool) Truth {
	j := judge{Box: box}
	return j.truth(e.root, truthOf(ifInactive))
}

// A judge evaluates a tree on a box.
type judge struct {
	Box
	// measuring has opOther computed. To judge, it is quicker to compute the whole clause.
	measuring bool
	// asMeasured widens the tolerance of equalities.
	asMeasured bool
	failure    error // the first
}

// truth judges a node. A clause that reads an inactive parameter comes out as ifInactive.
func (j *judge) truth(n *node, ifInactive Truth) Truth {
	switch n.op {
	case opClause:
		return j.clause(n, ifInactive)
	case opAnd:
		left := j.truth(n.args[0], ifInactive)
		if left == No {
			return No
		}
		return min(left, j.truth(n.args[1], ifInactive))
	case opOr:
		left := j.truth(n.args[0], ifInactive)
		if left == Yes {
			return Yes
		}
		return max(left, j.truth(n.args[1], ifInactive))
	case opNot:
		return j.truth(n.args[0], ifInactive).not()
	case opIf:
		switch j.truth(n.args[0], No) {
		case Yes:
			return j.truth(n.args[1], ifInactive)
		case No:
			return j.truth(n.args[2], ifInactive)
		default:
			return either(j.truth(n.args[1], ifInactive), j.truth(n.args[2], ifInactive))
		}
	case opLess, opAtMost, opEqual:
		if j.isTolerant(n.equality) {
			return j.nearlyEqual(n.equality)
		}
		truth := compare(n.op, j.interval(n.args[0]), j.interval(n.args[1]))
		if truth != Maybe {
			return truth
		}
		return j.compareFixed(n)
	default:
		return Maybe
	}
}

// clause judges by intervals, and runs the program only if they leave it open and all that it reads is fixed.
func (j *judge) clause(n *node, ifInactive Truth) Truth {
	allFixed := !n.computesNames || j.Open == nil
	mayBeInactive := false
	for _, name := range n.reads {
		_, open := j.Open[name]
		if !open && j.Fixed[name] == nil {
			return ifInactive
		}
		allFixed = allFixed && !open
		mayBeInactive = mayBeInactive || j.Unsure[name]
	}
	truth := j.truth(n.args[0], ifInactive)
	if truth == Maybe && allFixed {
		truth = j.exactly(n)
	}
	if mayBeInactive {
		return either(truth, ifInactive)
	}
	return truth
}

// exactly runs a clause's program.
func (j *judge) exactly(n *node) Truth {
	value, err := expr.Run(n.program, j.Fixed)
	if holds, ok := value.(bool); ok && err == nil {
		return truthOf(holds)
	}
	if err == nil {
		err = fmt.Errorf("it gives %v, and not true or false", roundFractions(value))
	}
	j.failure = cmp.Or(j.failure, firstLine(err))
	return Maybe
}

// indicated is the interval of an indicator, by the truth of its condition.
var indicated = [...]interval{No: between(0, 0, true), Maybe: between(0, 1, true), Yes: between(1, 1, true)}

// interval bounds a term over the box.
func (j *judge) interval(n *node) interval {
	switch n.op {
	case opNumber:
		return around(n.number)
	case opParam:
		if r, open := j.Open[n.name]; open {
			return between(r.Low, r.High, r.Whole)
		}
		return around(j.Fixed[n.name])
	case opIndicator:
		return indicated[j.truth(n.args[0], Maybe)]
	case opAbs:
		return j.interval(n.args[0]).abs()
	case opAdd, opSubtract, opMultiply, opDivide, opRemainder, opPower, opMin, opMax:
		return apply(n.op, j.interval(n.args[0]), j.interval(n.args[1]))
	case opOther:
		if j.measuring {
			value, _ := expr.Run(n.program, j.Fixed) // nothing is known of what fails
			return around(value)
		}
	}
	return unknown
}
