package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/types"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/text"
)

func readRules(c *Campaign, f field) error {
	for _, item := range f.items() {
		source, err := item.text()
		if err != nil {
			return err
		}
		holds, err := compile(source, false, c.Params)
		if err != nil {
			return item.errorf("%w", err)
		}
		c.Options.Rules = append(c.Options.Rules, bayesopt.Rule{Text: source, Holds: holds})
	}
	return nil
}

type predicate = func(bayesopt.Point) bool

// compile turns an expression into a function. A comparison that reads an inactive parameter is false in
// a parameter's condition, and true in a rule.
func compile(source string, condition bool, params []bayesopt.Spec) (predicate, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, firstLine(err)
	}
	return compiler{params, !condition}.logic(tree.Node)
}

func firstLine(err error) error {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(line)
}

type compiler struct {
	params     []bayesopt.Spec
	ifInactive bool
}

// logic takes and, or and ?: apart, so that an inactive parameter decides only its own comparison.
func (c compiler) logic(node ast.Node) (predicate, error) {
	switch n := node.(type) {
	case *ast.BinaryNode:
		if either := n.Operator == "||" || n.Operator == "or"; either || n.Operator == "&&" || n.Operator == "and" {
			left, leftErr := c.logic(n.Left)
			right, err := c.logic(n.Right)
			return func(p bayesopt.Point) bool {
				if left(p) == either {
					return either
				}
				return right(p)
			}, cmp.Or(leftErr, err)
		}
	case *ast.ConditionalNode:
		test, testErr := compiler{params: c.params}.logic(n.Cond)
		then, thenErr := c.logic(n.Exp1)
		otherwise, err := c.logic(n.Exp2)
		return func(p bayesopt.Point) bool {
			if test(p) {
				return then(p)
			}
			return otherwise(p)
		}, cmp.Or(testErr, thenErr, err)
	}
	return c.comparison(node)
}

func (c compiler) comparison(node ast.Node) (predicate, error) {
	env, reader := types.Map{}, &nameReader{params: c.params}
	for _, spec := range c.params {
		env[spec.Name] = typeOf(spec)
	}
	program, err := expr.Compile(node.String(), expr.Env(env), expr.AsBool(), expr.Patch(reader))
	if err = cmp.Or(reader.err, err); err != nil {
		err = firstLine(err)
		if unknown, ok := strings.CutPrefix(err.Error(), "unknown name "); ok {
			name := strings.Fields(unknown)[0]
			err = fmt.Errorf("%s is not a parameter that can be read here (text needs quotes): %s", name, text.Suggest(name, slices.Sorted(maps.Keys(env))))
		}
		return nil, err
	}
	return func(p bayesopt.Point) bool {
		if slices.ContainsFunc(reader.read, func(name string) bool { return p[name] == nil }) {
			return c.ifInactive
		}
		holds, err := expr.Run(program, map[string]any(p))
		return err == nil && holds == true // as where it divides by zero
	}, nil
}

func typeOf(spec bayesopt.Spec) types.Type {
	switch spec.Kind {
	case bayesopt.FloatKind:
		return types.Float64
	case bayesopt.IntKind:
		return types.Int
	case bayesopt.BoolKind:
		return types.Bool
	default:
		if !slices.ContainsFunc(spec.Values, func(v any) bool { _, isText := v.(string); return !isText }) {
			return types.String
		}
		return types.Any
	}
}

// A nameReader notes the parameters that an expression reads, and checks the choices that it compares them with.
type nameReader struct {
	params []bayesopt.Spec
	read   []string
	err    error
}

func (r *nameReader) find(node ast.Node) (bayesopt.Spec, bool) {
	return bayesopt.Definition{Params: r.params}.Param(dotted(node))
}

// dotted reads model.lr and $env["a-b"] as names.
func dotted(node ast.Node) string {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return n.Value
	case *ast.MemberNode:
		if property, ok := n.Property.(*ast.StringNode); ok {
			return strings.TrimPrefix(dotted(n.Node)+"."+property.Value, "$env.")
		}
	}
	return ""
}

// Visit implements ast.Visitor.
func (r *nameReader) Visit(node *ast.Node) {
	if spec, ok := r.find(*node); ok {
		ast.Patch(node, &ast.IdentifierNode{Value: spec.Name})
		r.read = append(r.read, spec.Name)
	}
	comparison, ok := (*node).(*ast.BinaryNode)
	if !ok || !slices.Contains([]string{"==", "!=", "in"}, comparison.Operator) {
		return
	}
	spec, _ := r.find(comparison.Left)
	operands := []ast.Node{comparison.Right}
	if list, ok := comparison.Right.(*ast.ArrayNode); ok {
		operands = list.Nodes
	}
	for _, operand := range operands {
		if s, ok := operand.(*ast.StringNode); ok && spec.Kind == bayesopt.ChoiceKind && !spec.Contains(s.Value) {
			r.err = fmt.Errorf("%s is never the text %q: it is %v", spec.Name, s.Value, spec)
		}
	}
}
