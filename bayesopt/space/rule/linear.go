package rule

import (
	"maps"
	"math/big"
	"slices"
)

// A Relation is how a sum compares with a bound.
type Relation string

// The relations.
const (
	Less   Relation = "<"
	AtMost Relation = "<="
	Equal  Relation = "=="
)

var relations = map[op]Relation{opLess: Less, opAtMost: AtMost, opEqual: Equal}

// A Linear is a comparison of a weighted sum of parameters with a bound.
type Linear struct {
	Weights  map[string]*big.Rat // by the parameter's name
	Relation Relation
	Bound    *big.Rat
}

// Linear returns the comparisons that must all hold, if the rule consists of linear ones.
func (e *Expr) Linear() ([]Linear, bool) {
	var all []Linear
	for _, n := range e.root.conjuncts() {
		linear := linearOf(n)
		if linear == nil {
			return nil, false
		}
		all = append(all, *linear)
	}
	return all, true
}

// linearOf returns nil unless a node is a linear comparison.
func linearOf(n *node) *Linear {
	relation, isComparison := relations[n.op]
	if !isComparison {
		return nil
	}
	difference := affineOf(branch(opSubtract, n.args...))
	if difference == nil {
		return nil
	}
	bound := negated(difference[constantTerm])
	delete(difference, constantTerm)
	return &Linear{Weights: difference, Relation: relation, Bound: bound}
}

// An affine holds the weight of each parameter, and a constant term.
type affine map[string]*big.Rat

// constantTerm is no parameter's name.
const constantTerm = ""

// affineOf returns nil if the term is not affine.
func affineOf(n *node) affine {
	switch n.op {
	case opNumber:
		return affine{constantTerm: rational(n.number)}
	case opParam:
		return affine{constantTerm: new(big.Rat), n.name: big.NewRat(1, 1)}
	case opAdd, opSubtract, opMultiply, opDivide:
		return combine(n.op, affineOf(n.args[0]), affineOf(n.args[1]))
	default:
		return nil
	}
}

// combine does arithmetic on two terms. It returns nil if the result is not affine.
func combine(op op, a, b affine) affine {
	switch {
	case a == nil || b == nil:
		return nil
	case op == opAdd:
		return a.plus(b)
	case op == opSubtract:
		return a.plus(b.times(big.NewRat(-1, 1)))
	case op == opMultiply && a.isConstant():
		return b.times(a[constantTerm])
	case op == opMultiply && b.isConstant():
		return a.times(b[constantTerm])
	case op == opDivide && b.isConstant() && b[constantTerm].Sign() != 0:
		return a.times(new(big.Rat).Inv(b[constantTerm]))
	default:
		return nil
	}
}

func (a affine) isConstant() bool { return len(a) == 1 }

func (a affine) plus(b affine) affine {
	total := maps.Clone(a)
	for name, weight := range b {
		if own := a[name]; own != nil {
			weight = new(big.Rat).Add(own, weight)
		}
		total[name] = weight
	}
	return total
}

func (a affine) times(factor *big.Rat) affine {
	product := affine{}
	for name, weight := range a {
		product[name] = new(big.Rat).Mul(weight, factor)
	}
	return product
}

// smoothOps have no steps or kinks.
var smoothOps = []op{opNumber, opAdd, opSubtract, opMultiply, opDivide, opPower}

// Equates reports whether the rule demands that two formulas be equal which read only parameters of a given kind,
// and have no steps or kinks, but are not linear. If those are continuous, that leaves no volume.
func (e *Expr) Equates(ofKind func(name string) bool) bool {
	isParam := func(n *node) bool { return n.op == opParam }
	disqualifies := func(n *node) bool {
		if n.op == opParam {
			return !ofKind(n.name)
		}
		return !slices.Contains(smoothOps, n.op)
	}
	return slices.ContainsFunc(e.root.conjuncts(), func(n *node) bool {
		isUnsolved := n.op == opEqual && demandOf(n, true, true).isPartial()
		return isUnsolved && n.hasBelow(isParam) && !n.hasBelow(disqualifies)
	})
}
