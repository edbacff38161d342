package rule

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// numericBuiltins are those of expr's functions that give a number from numbers or a list.
var numericBuiltins = []string{
	"abs", "ceil", "floor", "int", "len", "log2", "max", "mean", "median", "min", "round", "sum",
}

// checkCalls refuses a call of what is neither a builtin, which the parser has told apart, nor a further function.
func checkCalls(root ast.Node, further map[string]func(float64) float64) error {
	unknown := ast.Find(root, func(n ast.Node) bool {
		call, isCall := n.(*ast.CallNode)
		if !isCall {
			return false
		}
		name := dottedName(call.Callee)
		return name != "" && further[name] == nil
	})
	if unknown == nil {
		return nil
	}
	known := slices.AppendSeq(slices.Clone(numericBuiltins), maps.Keys(further))
	slices.Sort(known)
	return fmt.Errorf("there is no function %s: those for numbers are %s, and a power is written x ** 2",
		dottedName(unknown.(*ast.CallNode).Callee), strings.Join(known, ", "))
}
