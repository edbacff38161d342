package rule

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"
)

// A Type is that of a parameter's values.
type Type int

// The types. A choice is Text if all its values are, and else Mixed. One that has lists is List: a setting holds
// each list as its JSON.
const (
	Mixed Type = iota
	Float
	Int
	Bool
	Text
	List
)

// checkedAs gives each type as expr's checker knows it.
var checkedAs = map[Type]types.Type{
	Mixed: types.Any, Float: types.Float64, Int: types.Int, Bool: types.Bool, Text: types.String,
	List: types.Any,
}

// A Param is a parameter that a rule may read.
type Param struct {
	Type Type
	// Values lists those of a choice. Comparing it with other text is a mistake.
	Values []any
	// Continuous tells that it is a range without steps, and Magnitude is its largest absolute value.
	Continuous bool
	Magnitude  float64
}

// Parse reads a rule about the given parameters, and checks its names and types.
func Parse(source string, params map[string]Param) (*Expr, error) {
	tree, err := parseSyntax(source)
	if err != nil {
		return nil, err
	}
	if err := checkCalls(tree.Node, nil); err != nil {
		return nil, err
	}
	names := &nameReader{params: params}
	ast.Walk(&tree.Node, names)
	if names.err != nil {
		return nil, names.err
	}
	if err := checkTypes(source, params, names.read, expr.AsBool()); err != nil {
		return nil, err
	}
	ast.Walk(&tree.Node, listReader{params: params})
	ast.Walk(&tree.Node, countedConditions{})
	b := &builder{params: params}
	e := &Expr{root: b.logic(tree.Node), reads: names.read}
	markEqualities(e.root, Yes, params)
	for _, part := range b.uncompiled {
		e.computesNames = e.computesNames || part.node.computesNames
		part.node.program, err = compileExact(part.syntax)
		if err != nil {
			return nil, firstLine(err)
		}
	}
	return e, nil
}

// placeholder matches a name as a command has it.
var placeholder = regexp.MustCompile(`\{([\pL_][\pL\pN_.]*)\}`)

func parseSyntax(source string) (*parser.Tree, error) {
	tree, err := parser.Parse(source)
	if err == nil {
		return tree, nil
	}
	if braced := placeholder.FindStringSubmatch(source); braced != nil {
		return nil, fmt.Errorf("%w: names have no braces here: write %s for %s", firstLine(err), braced[1], braced[0])
	}
	return nil, firstLine(err)
}

// firstLine drops the excerpt of the source that expr adds to its errors.
func firstLine(err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(line)
}

// checkTypes has expr compile the rule, only for the errors that it finds.
func checkTypes(source string, params map[string]Param, read []string, options ...expr.Option) error {
	env := types.Map{}
	for _, name := range read {
		env[name] = checkedAs[params[name].Type]
	}
	options = append(options, expr.Env(env), expr.Optimize(false),
		expr.Patch(&nameReader{params: params}), expr.Patch(anyRemainder{}), expr.Patch(countedConditions{}))
	_, err := expr.Compile(source, options...)
	if err == nil {
		return nil
	}
	err = firstLine(err)
	unknown, isUnknown := strings.CutPrefix(err.Error(), "unknown name ")
	if !isUnknown {
		return err
	}
	name := strings.Fields(unknown)[0]
	remedy := "text needs quotes"
	if lower := strings.ToLower(name); lower == "true" || lower == "false" {
		remedy = "write " + lower
	}
	message := fmt.Sprintf("%s is not a parameter that can be read here (%s)", name, remedy)
	return &UnknownWordError{Word: name, Known: slices.Sorted(maps.Keys(params)), message: message}
}

// anyRemainder has a % b checked as int(a / b), since expr's own % takes only integers.
type anyRemainder struct{}

// Visit implements ast.Visitor.
func (anyRemainder) Visit(n *ast.Node) {
	if remainder, ok := (*n).(*ast.BinaryNode); ok && remainder.Operator == "%" {
		quotient := &ast.BinaryNode{Operator: "/", Left: remainder.Left, Right: remainder.Right}
		quotient.SetLocation(remainder.Location())
		ast.Patch(n, &ast.BuiltinNode{Name: "int", Arguments: []ast.Node{quotient}})
	}
}
