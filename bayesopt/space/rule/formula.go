package rule

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/vm"
	"github.com/expr-lang/expr/vm/runtime"
)

// A Formula computes a number from parameters and from other numbers, its inputs. It is safe for concurrent use.
type Formula struct {
	program *vm.Program
	inputs  []string
	reads   []string
}

// realFunctions are those that a score is likely to need, and that expr lacks.
var realFunctions = map[string]func(float64) float64{
	"log": math.Log, "log10": math.Log10, "exp": math.Exp, "sqrt": math.Sqrt,
}

func onAnyNumber(f func(float64) float64) func(args ...any) (any, error) {
	return func(args ...any) (any, error) { return f(runtime.ToFloat64(roundFractions(args[0]))), nil }
}

var errNoNumber = errors.New("it does not give a number (to make one of a condition, write x > 3 ? 1 : 0)")

// ParseFormula reads a formula. Each name in it that is no parameter is an input.
func ParseFormula(source string, params map[string]Param) (*Formula, error) {
	tree, err := parseSyntax(source)
	if err != nil {
		return nil, err
	}
	if err := checkCalls(tree.Node, realFunctions); err != nil {
		return nil, err
	}
	known := maps.Clone(params)
	f := &Formula{}
	for _, name := range freeNames(tree.Node) {
		if _, isKnown := known[name]; !isKnown {
			known[name] = Param{Type: Float}
			f.inputs = append(f.inputs, name)
		}
	}
	names := &nameReader{params: known}
	ast.Walk(&tree.Node, names)
	if names.err != nil {
		return nil, names.err
	}
	var options []expr.Option
	for name, function := range realFunctions {
		options = append(options, expr.Function(name, onAnyNumber(function), new(func(any) float64)))
	}
	if err := checkTypes(source, known, names.read, options...); err != nil {
		return nil, err
	}
	if checkTypes(source, known, names.read, append(options, expr.AsFloat64())...) != nil {
		return nil, errNoNumber
	}
	f.reads = names.read
	ast.Walk(&tree.Node, listReader{params: params})
	f.program, err = compileExact(tree.Node)
	if err != nil {
		return nil, firstLine(err)
	}
	return f, nil
}

// Inputs names them in the order of their first use.
func (f *Formula) Inputs() []string { return slices.Clone(f.inputs) }

// Reads names the parameters and the inputs that the formula mentions.
func (f *Formula) Reads() []string { return slices.Clone(f.reads) }

// Value computes the formula from the inputs and the active parameters, by name.
func (f *Formula) Value(values map[string]any) (float64, error) {
	result, err := expr.Run(f.program, values)
	if err != nil {
		return 0, firstLine(err)
	}
	switch number := roundFractions(result).(type) {
	case int, float64:
		return runtime.ToFloat64(number), nil
	default:
		return 0, fmt.Errorf("it gives %v, and not a number", number)
	}
}

// freeNames lists the whole names that an expression reads, other than those of its own variables.
func freeNames(root ast.Node) []string {
	finder := &nameFinder{}
	ast.Walk(&root, finder)
	var names []string
	for _, mention := range finder.mentions {
		if name := dottedName(mention); name != "$env" && !slices.Contains(finder.declared, name) {
			names = append(names, name)
		}
	}
	return names
}

// A nameFinder visits a node after its parts, so it takes back a part that turns out to be no name of its own.
type nameFinder struct {
	mentions []ast.Node
	declared []string
}

// Visit implements ast.Visitor.
func (f *nameFinder) Visit(n *ast.Node) {
	switch whole := (*n).(type) {
	case *ast.MemberNode:
		if dottedName(whole) != "" {
			f.takeBack(whole.Node)
		}
	case *ast.CallNode:
		f.takeBack(whole.Callee)
	case *ast.VariableDeclaratorNode:
		f.declared = append(f.declared, whole.Name)
	}
	if dottedName(*n) != "" {
		f.mentions = append(f.mentions, *n)
	}
}

func (f *nameFinder) takeBack(part ast.Node) {
	f.mentions = slices.DeleteFunc(f.mentions, func(n ast.Node) bool { return n == part })
}
