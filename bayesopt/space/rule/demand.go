package rule

import (
	"math/big"
	"slices"

	"github.com/tune/tune/internal/xmath"
)

// A Demand is what a rule asks in terms of linear comparisons: one of them, or else that at least Need of its Parts
// hold. It may ask less than the rule does, and the zero value asks nothing.
type Demand struct {
	Linear *Linear
	Parts  []Demand
	Need   int
	// Partial tells that something has been left out here, as it is not linear.
	Partial bool
	// Clause, unless it is nil, is the part of the rule that this stands for.
	Clause *Clause
}

// A Clause is a part of a rule that an inactive parameter decides, or the denial of such a part.
type Clause struct {
	node       *node
	want       bool
	ifInactive bool
}

// Reads names the parameters that the clause mentions. The result must not be changed.
func (c *Clause) Reads() []string { return c.node.reads }

// Holds judges a setting. A clause that fails does not hold.
func (c *Clause) Holds(setting map[string]any) bool {
	j := judge{Box: Box{Fixed: setting}}
	return j.truth(c.node, truthOf(c.ifInactive)) == truthOf(c.want)
}

// Demand gives the linear part of a rule, in which a comparison that reads an inactive parameter is true.
func (e *Expr) Demand() Demand { return demandOf(e.root, true, true) }

// demandOf is what it takes for a node to come out as wanted.
func demandOf(n *node, want, ifInactive bool) Demand {
	switch n.op {
	case opClause:
		inner := demandOf(n.args[0], want, ifInactive)
		clause := &Clause{node: n, want: want, ifInactive: ifInactive}
		return Demand{Parts: []Demand{inner}, Need: 1, Clause: clause}
	case opNot:
		return demandOf(n.args[0], !want, ifInactive)
	case opAnd, opOr:
		left, right := demandOf(n.args[0], want, ifInactive), demandOf(n.args[1], want, ifInactive)
		if needsBoth := (n.op == opAnd) == want; needsBoth {
			return allOf(left, right)
		}
		return anyOf(left, right)
	case opIf:
		return anyOf(
			allOf(demandOf(n.args[0], true, false), demandOf(n.args[1], want, ifInactive)),
			allOf(demandOf(n.args[0], false, false), demandOf(n.args[2], want, ifInactive)),
		)
	case opLess, opAtMost, opEqual:
		if !want {
			return denialDemand(n.op, n.args[0], n.args[1])
		}
		return comparisonDemand(n.op, n.args[0], n.args[1])
	default:
		return Demand{Partial: true}
	}
}

func (d Demand) isPartial() bool { return d.Partial || slices.ContainsFunc(d.Parts, Demand.isPartial) }

func allOf(parts ...Demand) Demand { return Demand{Parts: parts, Need: len(parts)} }

func anyOf(parts ...Demand) Demand { return Demand{Parts: parts, Need: 1} }

// denialDemand is what it takes for a comparison to be false.
func denialDemand(op op, left, right *node) Demand {
	switch op {
	case opLess:
		return comparisonDemand(opAtMost, right, left)
	case opAtMost:
		return comparisonDemand(opLess, right, left)
	default:
		return anyOf(comparisonDemand(opLess, left, right), comparisonDemand(opLess, right, left))
	}
}

// comparisonDemand is what it takes for one to be true.
func comparisonDemand(op op, left, right *node) Demand {
	if linear := linearOf(branch(op, left, right)); linear != nil {
		return Demand{Linear: linear}
	}
	if op == opEqual && left.op == opMultiply && isZero(right) {
		return anyOf(comparisonDemand(op, left.args[0], right), comparisonDemand(op, left.args[1], right))
	}
	if op != opEqual && left.op == opAbs {
		negated := branch(opSubtract, constant(0), left.args[0])
		return allOf(comparisonDemand(op, left.args[0], right), comparisonDemand(op, negated, right))
	}
	return countDemand(op, left, right)
}

func isZero(n *node) bool { return n.op == opNumber && rational(n.number).Sign() == 0 }

// countDemand reads the comparison of a count with a number, on either side.
func countDemand(op op, left, right *node) Demand {
	if op == opEqual {
		return allOf(countDemand(opAtMost, left, right), countDemand(opAtMost, right, left))
	}
	conditions, most := left.counted(), constantOf(right)
	if conditions != nil && most != nil {
		return atMostOf(conditions, true, op, most)
	}
	least, conditions := constantOf(left), right.counted()
	if conditions != nil && least != nil {
		all := big.NewRat(int64(len(conditions)), 1)
		return atMostOf(conditions, false, op, all.Sub(all, least))
	}
	return Demand{Partial: true}
}

// atMostOf demands that fewer than a limit, or at most that many, of some conditions come out one way.
func atMostOf(conditions []*node, way bool, op op, limit *big.Rat) Demand {
	most, _ := floor(limit).Float64()
	if op == opLess && limit.IsInt() {
		most--
	}
	allowed := int(xmath.Clamp(most, -1, float64(len(conditions)))) // -1 can never be met
	d := Demand{Need: len(conditions) - allowed}
	for _, condition := range conditions {
		d.Parts = append(d.Parts, demandOf(condition, !way, true))
	}
	return d
}

// counted lists the conditions of a sum of indicators. It is nil for any other term.
func (n *node) counted() []*node {
	if n.op == opIndicator {
		return []*node{n.args[0]}
	}
	if n.op != opAdd {
		return nil
	}
	left, right := n.args[0].counted(), n.args[1].counted()
	if left == nil || right == nil {
		return nil
	}
	return append(left, right...)
}

// constantOf returns nil unless a term is plain arithmetic on numbers.
func constantOf(n *node) *big.Rat {
	if a := affineOf(n); a.isConstant() {
		return a[constantTerm]
	}
	return nil
}
