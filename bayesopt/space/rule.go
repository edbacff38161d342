package space

import (
	"fmt"
	"unsafe"

	"github.com/tune/tune/bayesopt/space/rule"
)

// A Rule is a condition on a setting.
//
// The search can only try a Go function on whole settings. Where that allows few, it needs one to start from, such
// as the defaults. A rule from [ParseRule] is exact, and leads the search to the settings that it allows.
//
// A rule that has a Holds is judged by that alone, and its Text is read only where it has none. So a parsed rule
// whose Holds is replaced becomes a Go function like any other.
type Rule struct {
	// Text is the rule as config.yaml would write it. It is stored with the study, so it must say what Holds does.
	// Without it, only programs that give Holds themselves can ask for trials.
	Text string `json:"text"`
	// Holds must not keep or change the point.
	Holds func(Point) bool `json:"-"`

	// parsed is what parsing made of the text, and parsedHolds the function that it gave. Read them through expr.
	parsed      *rule.Expr
	parsedHolds func(Point) bool
	demand      *rule.Demand // of parsed
}

// expr is the expression that Holds computes, or nil if Holds is a Go function.
func (r Rule) expr() *rule.Expr {
	if !sameClosure(r.Holds, r.parsedHolds) {
		return nil
	}
	return r.parsed
}

// sameClosure reports whether one function is a copy of the other. Go has no == for that, and reflect gives only the
// address of the code, which all parsed rules share. A func value is a pointer to its closure, so that is compared.
func sameClosure(f, g func(Point) bool) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(&f)) == *(*unsafe.Pointer)(unsafe.Pointer(&g))
}

// Reads names the parameters that the rule reads, in the order of their first use. It reports false if they are not
// known: for a Go function, and for a rule that computes a name, as in $env[name].
func (r Rule) Reads() ([]string, bool) {
	expr := r.expr()
	if expr == nil || expr.ComputesNames() {
		return nil, false
	}
	return expr.Reads(), true
}

// Linear returns the comparisons that must all hold, and reports whether the rule is known to consist of linear ones.
// They describe it where the parameters that it reads are active.
func (r Rule) Linear() ([]rule.Linear, bool) {
	expr := r.expr()
	if expr == nil {
		return nil, false
	}
	return expr.Linear()
}

// linearPart is what the rule is known to ask in terms of linear comparisons.
func (r Rule) linearPart() rule.Demand {
	if _, known := r.Reads(); !known {
		return rule.Demand{Partial: true}
	}
	return *r.demand
}

// What a comparison comes out as if it reads an inactive parameter.
const (
	ruleIfInactive      = true  // so that the rule does not apply
	conditionIfInactive = false // so that conditions nest
)

// check judges a setting. It gives ifInactive where the rule reads an inactive parameter.
func (r Rule) check(p Point, ifInactive bool) (bool, error) {
	expr := r.expr()
	if expr == nil {
		return r.call(p, ifInactive), nil
	}
	holds, err := expr.Holds(p, ifInactive)
	if err != nil {
		return false, fmt.Errorf("the rule %s fails at %s: %w", r.Text, p.describe(expr.Reads()), err)
	}
	return holds, nil
}

// holdsAsMeasured reports whether a setting keeps the rule, but for equalities that are a little off.
func (r Rule) holdsAsMeasured(p Point) bool { return r.expr() != nil && r.expr().HoldsAsMeasured(p) }

// call runs a Go function. It gives ifInactive where that reads an inactive parameter with Of.
func (r Rule) call(p Point, ifInactive bool) (holds bool) {
	if r.Holds == nil {
		return true
	}
	defer func() {
		switch cause := recover(); cause.(type) {
		case nil:
		case inactiveError:
			holds = ifInactive
		default:
			panic(cause)
		}
	}()
	return r.Holds(p)
}

// violation is zero where the rule holds. Of a Go function, no more is known than that it does not.
func (r Rule) violation(p Point) float64 {
	if expr := r.expr(); expr != nil {
		return expr.Violation(p)
	}
	if r.call(p, ruleIfInactive) {
		return 0
	}
	return 1
}

// over judges a box of settings.
func (r Rule) over(box rule.Box, ifInactive bool) rule.Truth {
	expr := r.expr()
	if expr == nil {
		return rule.Maybe
	}
	return expr.Over(box, ifInactive)
}
