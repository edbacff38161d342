// Package rule reads conditions on a setting, written in the language of expr-lang.org, and judges them exactly.
//
// A float64 stands for the decimal that it is printed as, so 0.1 + 0.2 == 0.3, and integers do not overflow.
// Dividing by zero gives an infinity, as in floating point. 0 / 0 and a remainder by zero are not numbers: they are
// equal to nothing, and neither above nor below anything.
//
// [Parse] checks a rule's names and types (parse.go, names.go), and builds a tree of it (build.go, tree.go).
// [Expr.Holds] and [Expr.Over] judge that tree (judge.go) by the first of three methods that is sure:
//
//  1. Interval arithmetic settles most settings, and whole boxes of them (interval.go).
//  2. Fixed point settles ties between short decimals (fixed.go).
//  3. expr's own machine runs the rest, with its arithmetic replaced by that of fractions (compile.go, exact.go).
//
// The tree also tells a search how far a setting is from keeping the rule (violation.go), and what it asks in
// terms of linear comparisons (linear.go, count.go, demand.go). A linear equality may have a tolerance (tolerance.go).
package rule

import (
	"slices"
)

// An Expr is a parsed rule. It never changes, and is safe for concurrent use.
type Expr struct {
	root          *node
	reads         []string
	computesNames bool
}

// Reads names the parameters that the rule mentions, in the order of their first use.
func (e *Expr) Reads() []string { return slices.Clone(e.reads) }

// ComputesNames reports whether the rule looks up names as it runs, as $env[name] does. It may then read any parameter.
func (e *Expr) ComputesNames() bool { return e.computesNames }
