package rule

import (
	"encoding/json"

	"github.com/expr-lang/expr/ast"
)

// asList is the function that decodes the value of a parameter of the type List.
const asList = "as list"

// listReader has a rule see lists where a setting holds their JSON. It must walk a tree only once.
type listReader struct{ params map[string]Param }

// Visit implements ast.Visitor.
func (r listReader) Visit(n *ast.Node) {
	if name, ok := (*n).(*ast.IdentifierNode); ok && r.params[name.Value].Type == List {
		ast.Patch(n, call(asList, name))
	}
}

// decodeList leaves a choice's other values as they are.
func decodeList(args ...any) any {
	text, _ := args[0].(string)
	var list []any
	if json.Unmarshal([]byte(text), &list) != nil || list == nil {
		return args[0]
	}
	return list
}
