package rule

import (
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// The exact functions that replace no single operator or builtin.
const (
	negation = "negation"
	inRange  = "in range"
	asFloats = "as floats"
)

// callPrefix keeps the names of the exact functions apart from those of parameters, which hold no control character.
const callPrefix = "\x00"

// takeFloats are the builtins that look into numbers, and have no exact form. The rest only pass them on.
var takeFloats = []string{"log2", "string", "type", "toJSON", "sort", "sortBy", "groupBy", "uniq"}

// functionTable gives the exact functions to expr's compiler.
var functionTable = func() conf.FunctionsTable {
	table := conf.FunctionsTable{}
	for name, f := range exactFunctions {
		table[callPrefix+name] = &builtin.Function{
			Name: callPrefix + name,
			Func: func(args ...any) (any, error) { return f(args...), nil },
		}
	}
	for name, f := range realFunctions {
		table[name] = &builtin.Function{Name: name, Func: onAnyNumber(f)}
	}
	return table
}()

// compileExact gives a program for expr's machine, in which all arithmetic is exact. It rewrites the syntax.
func compileExact(syntax ast.Node) (*vm.Program, error) {
	ast.Walk(&syntax, exactCalls{})
	config := conf.CreateNew()
	config.Functions = functionTable
	return compiler.Compile(&parser.Tree{Node: syntax}, config)
}

// exactCalls replaces operators and builtins with calls of the exact functions.
type exactCalls struct{}

// Visit implements ast.Visitor.
func (exactCalls) Visit(syntax *ast.Node) {
	switch n := (*syntax).(type) {
	case *ast.UnaryNode:
		if n.Operator == "-" {
			ast.Patch(syntax, call(negation, n.Node))
		}
	case *ast.BinaryNode:
		span, isRange := asRange(n.Right)
		if n.Operator == "in" && isRange { // too long to list, perhaps
			ast.Patch(syntax, call(inRange, n.Left, span.Left, span.Right))
		} else if exactFunctions[n.Operator] != nil {
			ast.Patch(syntax, call(n.Operator, n.Left, n.Right))
		}
	case *ast.BuiltinNode:
		ast.Patch(syntax, exactBuiltin(n))
	}
}

func exactBuiltin(n *ast.BuiltinNode) ast.Node {
	switch {
	case n.Name == "sum":
		return exactSum(n)
	case exactFunctions[n.Name] != nil:
		return call(n.Name, n.Arguments...)
	case slices.Contains(takeFloats, n.Name):
		return withFloatArguments(n)
	default:
		return n
	}
}

// exactSum writes sum(list, each) as the exact sum of map(list, each), since only a builtin takes a predicate.
func exactSum(n *ast.BuiltinNode) ast.Node {
	var each ast.Node = &ast.PredicateNode{Node: &ast.PointerNode{}} // the item itself
	if len(n.Arguments) > 1 {
		each = n.Arguments[1]
	}
	return call("sum", &ast.BuiltinNode{Name: "map", Arguments: []ast.Node{n.Arguments[0], each}})
}

// withFloatArguments rounds the fractions that a builtin is given, or that its predicate returns.
func withFloatArguments(n *ast.BuiltinNode) ast.Node {
	rewritten := &ast.BuiltinNode{Name: n.Name}
	for _, argument := range n.Arguments {
		if predicate, ok := argument.(*ast.PredicateNode); ok {
			argument = &ast.PredicateNode{Node: call(asFloats, predicate.Node)}
		} else {
			argument = call(asFloats, argument)
		}
		rewritten.Arguments = append(rewritten.Arguments, argument)
	}
	return rewritten
}

// call is the syntax that calls an exact function.
func call(name string, args ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: callPrefix + name}, Arguments: args}
}
