package kernels

import (
	"fmt"
	"iter"
	"slices"

	"github.com/tune/tune/internal/tile"
)

// A node is a term of a kernel's formula, and the one implementation of Kernel. It never changes once it is made.
// Its hyperparameters come before those of its parts.
type node struct {
	kind   Kind
	hypers []Hyper
	parts  []*node // nil where the user gave nil, which Adapt reports

	nu       float64      // of a Matern
	table    *maternTable // of a Matern whose ν has no closed form
	exponent float64      // of a Power
	inputs   []int        // of an On or an Unordered
	name     string       // of a Custom
	custom   Covariance   // of a Custom, as the user gave it: the current values are in hypers
}

// leaf returns a node without parts.
func leaf(kind Kind, hypers ...Hyper) *node { return &node{kind: kind, hypers: hypers} }

func (n *node) root() *node { return n }

func roots(kernels ...Kernel) []*node {
	nodes := make([]*node, len(kernels))
	for i, k := range kernels {
		if k != nil {
			nodes[i] = k.root()
		}
	}
	return nodes
}

// clone returns a copy of the tree, whose hyperparameters can be replaced without changing n.
func (n *node) clone() *node {
	if n == nil {
		return nil
	}
	copied := *n
	copied.hypers = slices.Clone(n.hypers)
	copied.parts = slices.Clone(n.parts)
	for i, part := range n.parts {
		copied.parts[i] = part.clone()
	}
	return &copied
}

// allHypers yields the hyperparameters of the tree, in the order of the formula.
func (n *node) allHypers() iter.Seq[*Hyper] {
	return func(yield func(*Hyper) bool) { n.yieldHypers(yield) }
}

func (n *node) yieldHypers(yield func(*Hyper) bool) (more bool) {
	if n == nil {
		return true
	}
	for i := range n.hypers {
		if !yield(&n.hypers[i]) {
			return false
		}
	}
	for _, part := range n.parts {
		if !part.yieldHypers(yield) {
			return false
		}
	}
	return true
}

// valueCount is the number of values in the tree's hyperparameters.
func (n *node) valueCount() int {
	count := 0
	for h := range n.allHypers() {
		count += len(h.Values)
	}
	return count
}

func (n *node) Hypers() []Hyper {
	var all []Hyper
	for h := range n.allHypers() {
		all = append(all, h.clone())
	}
	return all
}

func (n *node) With(hypers []Hyper) Kernel {
	changed := n.clone()
	places := slices.Collect(changed.allHypers())
	if len(hypers) != len(places) {
		panic(fmt.Sprintf("kernels: %v has %d hyperparameters, not %d", n, len(places), len(hypers)))
	}
	for i, place := range places {
		h := hypers[i].clone()
		h.role = place.role // a Hyper made outside this package has none
		*place = h
	}
	return changed
}

// Evaluator implements tile.Kernel.
func (n *node) Evaluator(b tile.Binding) tile.Evaluator {
	switch n.kind {
	case KindAdditive:
		return newAdditive(b)
	case KindCategorical:
		return newCategorical(b)
	case KindCauchy:
		return newCauchy(b)
	case KindConstant:
		return newConstant(b)
	case KindCustom:
		return newPairwise(b, n.custom)
	case KindDotProduct:
		return newDotProduct(b)
	case KindMatern:
		return newMatern(n, b)
	case KindOn:
		return newRestricted(n.parts[0], n.inputs, b)
	case KindPeriodic:
		return newPeriodic(b)
	case KindPower:
		return &power{base: n.parts[0].Evaluator(b), exponent: n.exponent}
	case KindProduct:
		return joinParts(n.parts, b, newProduct)
	case KindRationalQuadratic:
		return newRational(b)
	case KindRBF:
		return newGaussian(b)
	case KindSum:
		return joinParts(n.parts, b, newSum)
	case KindUnordered:
		b.Categorical = replaced(b.Categorical, n.inputs, true)
		return n.parts[0].Evaluator(b)
	default:
		panic("kernels: no evaluator for the kind " + n.kind)
	}
}
