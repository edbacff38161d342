package rule

// This file reads the ways to count conditions, as in (a > 0) + (b > 0) and count([a, b], # > 0).

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

var comparators = []string{"<", "<=", "==", "!=", ">=", ">", "in"}

// countedConditions has a condition count as 1 or 0 where it is added up, which expr itself refuses.
type countedConditions struct{}

// Visit implements ast.Visitor.
func (countedConditions) Visit(syntax *ast.Node) {
	switch n := (*syntax).(type) {
	case *ast.BinaryNode:
		if n.Operator == "+" || n.Operator == "-" || n.Operator == "*" {
			asNumber(&n.Left)
			asNumber(&n.Right)
		}
	case *ast.BuiltinNode:
		counts := n.Name == "sum" || n.Name == "int"
		if !counts || len(n.Arguments) == 0 {
			return
		}
		switch last := n.Arguments[len(n.Arguments)-1].(type) {
		case *ast.PredicateNode:
			asNumber(&last.Node)
		case *ast.ArrayNode:
			for i := range last.Nodes {
				asNumber(&last.Nodes[i])
			}
		default:
			if n.Name == "int" && asNumber(&n.Arguments[0]) {
				*syntax = n.Arguments[0]
			}
		}
	}
}

// asNumber rewrites a condition, and reports whether the syntax was one.
func asNumber(syntax *ast.Node) bool {
	n, isBinary := (*syntax).(*ast.BinaryNode)
	if !isBinary {
		return false
	}
	if _, joins := connectives[n.Operator]; !joins && !slices.Contains(comparators, n.Operator) {
		return false
	}
	ast.Patch(syntax, &ast.ConditionalNode{Cond: n, Exp1: &ast.IntegerNode{Value: 1}, Exp2: &ast.IntegerNode{}})
	return true
}

// indicator builds condition ? 1 : 0, and returns nil for any other choice.
func (b *builder) indicator(n *ast.ConditionalNode) *node {
	is := func(syntax ast.Node, value int) bool {
		integer, isInteger := syntax.(*ast.IntegerNode)
		return isInteger && integer.Value == value
	}
	if !is(n.Exp1, 1) || !is(n.Exp2, 0) {
		return nil
	}
	return branch(opIndicator, b.term(n.Cond))
}

// overItems builds a builtin that goes through a list which is written out. It returns nil for any other.
func (b *builder) overItems(n *ast.BuiltinNode) *node {
	if len(n.Arguments) == 0 {
		return nil
	}
	name := n.Name
	if inner, isBuiltin := n.Arguments[0].(*ast.BuiltinNode); isBuiltin && name == "len" && inner.Name == "filter" {
		name, n = "count", inner
	}
	join, isKnown := overLists[name]
	list, isWritten := n.Arguments[0].(*ast.ArrayNode)
	nestsPredicates := b.item != nil && len(n.Arguments) > 1
	if !isKnown || !isWritten || nestsPredicates {
		return nil
	}
	isPlain := true
	joined := fold(join, list.Nodes, func(item ast.Node) *node {
		each := b.term(item)
		if len(n.Arguments) > 1 {
			each = b.applied(n.Arguments[1], each)
			isPlain = isPlain && !b.needsProgram
		}
		switch name {
		case "count":
			return branch(opIndicator, each)
		case "none":
			return branch(opNot, each)
		default:
			return each
		}
	})
	if !isPlain {
		return nil
	}
	return joined
}

// overLists gives the operation that joins the items, for each builtin that overItems takes.
var overLists = map[string]op{"sum": opAdd, "count": opAdd, "all": opAnd, "none": opAnd, "any": opOr}

// applied builds a predicate with an item in the place of #.
func (b *builder) applied(predicate ast.Node, item *node) *node {
	b.item, b.needsProgram = item, false
	defer func() { b.item = nil }()
	if p, isPredicate := predicate.(*ast.PredicateNode); isPredicate {
		predicate = p.Node
	}
	return b.term(predicate)
}
