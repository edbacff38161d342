package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// A builder turns expr's syntax into a tree.
type builder struct {
	params map[string]Param
	// lets are the declarations that enclose the syntax at hand, the outermost first.
	lets []let
	// uncompiled waits for the end, since compiling rewrites the syntax.
	uncompiled []part
	// item stands for # within a predicate. needsProgram tells that the tree has no node for a part of that.
	item         *node
	needsProgram bool
}

// A let is the declaration of a variable, with the tree of its value.
type let struct {
	*ast.VariableDeclaratorNode
	value *node
}

// largestInlined keeps variables that each use the last twice from making a tree of exponential size.
const largestInlined = 2000

// A part is a node that needs a program, with the syntax to compile it from.
type part struct {
	node   *node
	syntax ast.Node
}

var (
	connectives = map[string]op{"and": opAnd, "&&": opAnd, "or": opOr, "||": opOr}
	operators   = map[string]op{
		"<": opLess, "<=": opAtMost, "==": opEqual,
		"+": opAdd, "-": opSubtract, "*": opMultiply, "/": opDivide, "%": opRemainder, "**": opPower, "^": opPower,
	}
	// folds are the builtins that join any number of values, two at a time.
	folds = map[string]op{"min": opMin, "max": opMax}
)

// logic takes and, or and ?: apart, so that an inactive parameter decides only its own comparison.
func (b *builder) logic(syntax ast.Node) *node {
	switch n := syntax.(type) {
	case *ast.BinaryNode:
		if op, ok := connectives[n.Operator]; ok {
			return branch(op, b.logic(n.Left), b.logic(n.Right))
		}
	case *ast.ConditionalNode:
		return branch(opIf, b.logic(n.Cond), b.logic(n.Exp1), b.logic(n.Exp2))
	}
	return b.withProgram(branch(opClause, b.term(syntax)), syntax)
}

// withProgram arranges for a node to get the program that computes it.
func (b *builder) withProgram(n *node, syntax ast.Node) *node {
	for _, let := range slices.Backward(b.lets) {
		syntax = &ast.VariableDeclaratorNode{Name: let.Name, Value: let.Value, Expr: syntax}
	}
	names := &nameReader{params: b.params}
	ast.Walk(&syntax, names)
	n.reads = names.read
	n.computesNames = ast.Find(syntax, func(n ast.Node) bool { return dottedName(n) == "$env" }) != nil
	b.uncompiled = append(b.uncompiled, part{node: n, syntax: syntax})
	return n
}

// term builds a part of a clause.
func (b *builder) term(syntax ast.Node) *node {
	if n := b.takeApart(syntax); n != nil {
		return n
	}
	if b.item != nil { // no program can read the item
		b.needsProgram = true
		return branch(opOther)
	}
	return b.withProgram(branch(opOther), syntax)
}

// takeApart returns nil for syntax that the tree has no node for.
func (b *builder) takeApart(syntax ast.Node) *node {
	switch n := syntax.(type) {
	case *ast.IntegerNode:
		return constant(n.Value)
	case *ast.FloatNode:
		return constant(n.Value)
	case *ast.IdentifierNode:
		return b.identifier(n.Value)
	case *ast.UnaryNode:
		return b.unary(n)
	case *ast.BinaryNode:
		return b.binary(n)
	case *ast.PointerNode:
		if n.Name == "" {
			return b.item
		}
	case *ast.ConditionalNode:
		return b.indicator(n)
	case *ast.BuiltinNode:
		return b.builtin(n)
	case *ast.VariableDeclaratorNode:
		b.lets = append(b.lets, let{VariableDeclaratorNode: n, value: b.term(n.Value)})
		body := b.term(n.Expr)
		b.lets = b.lets[:len(b.lets)-1]
		return body
	}
	return nil
}

// identifier builds a parameter, or inlines a variable.
func (b *builder) identifier(name string) *node {
	if _, isParam := b.params[name]; isParam {
		return &node{op: opParam, name: name}
	}
	i := slices.IndexFunc(b.lets, func(l let) bool { return l.Name == name })
	if i < 0 || b.lets[i].value.size > largestInlined {
		return nil
	}
	return b.lets[i].value
}

func (b *builder) unary(n *ast.UnaryNode) *node {
	switch n.Operator {
	case "-":
		return branch(opSubtract, constant(0), b.term(n.Node))
	case "+":
		return b.term(n.Node)
	default:
		return branch(opNot, b.term(n.Node))
	}
}

func (b *builder) binary(n *ast.BinaryNode) *node {
	if op, ok := connectives[n.Operator]; ok {
		return branch(op, b.term(n.Left), b.term(n.Right))
	}
	if op, ok := operators[n.Operator]; ok {
		return branch(op, b.term(n.Left), b.term(n.Right))
	}
	switch n.Operator {
	case ">":
		return branch(opLess, b.term(n.Right), b.term(n.Left))
	case ">=":
		return branch(opAtMost, b.term(n.Right), b.term(n.Left))
	case "!=":
		return branch(opNot, branch(opEqual, b.term(n.Left), b.term(n.Right)))
	case "in":
		return b.membership(n)
	}
	return nil
}

// membership writes "in" as comparisons, for a range or a list that is written out.
func (b *builder) membership(n *ast.BinaryNode) *node {
	if span, isRange := asRange(n.Right); isRange {
		value := b.term(n.Left)
		fromStart := branch(opAtMost, b.term(span.Left), value)
		toEnd := branch(opAtMost, value, b.term(span.Right))
		whole := branch(opEqual, branch(opRemainder, value, constant(1)), constant(0))
		return branch(opAnd, branch(opAnd, fromStart, toEnd), whole)
	}
	list, ok := n.Right.(*ast.ArrayNode)
	if !ok {
		return nil
	}
	value := b.term(n.Left)
	return fold(opOr, list.Nodes, func(item ast.Node) *node { return branch(opEqual, value, b.term(item)) })
}

// asRange finds syntax such as 1..10.
func asRange(syntax ast.Node) (*ast.BinaryNode, bool) {
	span, isBinary := syntax.(*ast.BinaryNode)
	return span, isBinary && span.Operator == ".."
}

func (b *builder) builtin(n *ast.BuiltinNode) *node {
	if n.Name == "abs" {
		return branch(opAbs, b.term(n.Arguments[0]))
	}
	op, ok := folds[n.Name]
	if !ok {
		return b.overItems(n)
	}
	if list, ok := n.Arguments[0].(*ast.ArrayNode); ok && len(n.Arguments) == 1 {
		return fold(op, list.Nodes, b.term)
	}
	if len(n.Arguments) == 1 { // of a list that is computed
		return nil
	}
	return fold(op, n.Arguments, b.term)
}

// fold joins items from the left, two at a time. It returns nil if there are none.
func fold(op op, items []ast.Node, build func(ast.Node) *node) *node {
	if len(items) == 0 {
		return nil
	}
	joined := build(items[0])
	for _, item := range items[1:] {
		joined = branch(op, joined, build(item))
	}
	return joined
}
