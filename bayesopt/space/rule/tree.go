package rule

import (
	"slices"

	"github.com/expr-lang/expr/vm"
)

// An op is what a node does with its arguments.
type op int

const (
	// opOther is whatever the tree does not take apart, such as text, lists and most builtins.
	opOther op = iota
	// opClause is the part of a rule that an inactive parameter decides: usually one comparison.
	opClause

	// The connectives. opIf has the condition and the two branches.
	opAnd
	opOr
	opNot
	opIf

	// The comparisons. The others are written with these and opNot.
	opLess
	opAtMost
	opEqual

	// The terms of arithmetic.
	opNumber
	opParam
	opAdd
	opSubtract
	opMultiply
	opDivide
	opRemainder
	opPower
	opAbs
	opMin
	opMax
	// opIndicator is 1 where its condition holds, and else 0.
	opIndicator
)

// A node is an operation on its arguments. A variable's node is shared by all its uses.
type node struct {
	op   op
	args []*node
	size int // the nodes below it, with a shared one counted at each use

	number any    // of opNumber: an int or a float64
	name   string // of opParam

	equality *equality // of some opEqual

	// These are set for opClause and opOther.
	reads         []string
	computesNames bool
	program       *vm.Program
}

func branch(op op, args ...*node) *node {
	n := &node{op: op, args: args}
	for _, arg := range args {
		n.size += 1 + arg.size
	}
	return n
}

func constant(number any) *node { return &node{op: opNumber, number: number} }

// conjuncts lists the parts of a rule that must all hold.
func (n *node) conjuncts() []*node {
	if n.op != opAnd && n.op != opClause {
		return []*node{n}
	}
	var all []*node
	for _, arg := range n.args {
		all = append(all, arg.conjuncts()...)
	}
	return all
}

// hasBelow reports whether any of the node's descendants matches.
func (n *node) hasBelow(matches func(*node) bool) bool {
	return slices.ContainsFunc(n.args, func(arg *node) bool { return matches(arg) || arg.hasBelow(matches) })
}
