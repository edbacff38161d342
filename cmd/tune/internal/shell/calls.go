package shell

import (
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Call is one simple command. Its words have lost their quotes, and nothing in them is expanded.
type Call struct {
	// Dir is where a script has gone with cd. It is empty for the working directory.
	Dir   string
	Words []string // none for the redirections of a compound command
	// Reads has the files after <, and Writes those after > and >>.
	Reads, Writes []string
}

// Path is that of a file which the call names, from the working directory.
func (c Call) Path(name string) string {
	if c.Dir == "" || filepath.IsAbs(name) {
		return name
	}
	return c.Dir + "/" + name // not cleaned, as a ".." would take a placeholder away
}

// Calls lists a command itself, and then the commands of the scripts that it gives to a shell, in their order.
// A script that is not in the language of sh or bash adds none.
func Calls(words []string) []Call { return withScripts(Call{Words: words}) }

func withScripts(call Call) []Call {
	calls := []Call{call}
	for i, word := range call.Words {
		if !IsScript(call.Words, i) {
			continue
		}
		reader := scriptReader{script: word, dir: call.Dir}
		syntax.Walk(parse(word), reader.visit)
		calls = append(calls, reader.calls...)
	}
	return calls
}

// A scriptReader collects the calls of a script.
type scriptReader struct {
	script string
	dir    string
	calls  []Call
}

func (r *scriptReader) visit(node syntax.Node) (descend bool) {
	switch node := node.(type) {
	case *syntax.Subshell:
		r.readSubshell(node.Stmts)
		return false
	case *syntax.CmdSubst:
		r.readSubshell(node.Stmts)
		return false
	case *syntax.Stmt:
		r.readStatement(node)
	}
	return true
}

// readSubshell reads statements whose cd does not outlast them.
func (r *scriptReader) readSubshell(statements []*syntax.Stmt) {
	dir := r.dir
	for _, statement := range statements {
		syntax.Walk(statement, r.visit)
	}
	r.dir = dir
}

func (r *scriptReader) readStatement(statement *syntax.Stmt) {
	call := Call{Dir: r.dir}
	if simple, ok := statement.Cmd.(*syntax.CallExpr); ok {
		for _, word := range simple.Args {
			call.Words = append(call.Words, r.unquoted(word.Parts))
		}
	}
	for _, redirect := range statement.Redirs {
		switch redirect.Op {
		case syntax.RdrIn:
			call.Reads = append(call.Reads, r.unquoted(redirect.Word.Parts))
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			call.Writes = append(call.Writes, r.unquoted(redirect.Word.Parts))
		}
	}
	r.calls = append(r.calls, withScripts(call)...)
	if len(call.Words) > 1 && call.Words[0] == "cd" {
		r.dir = call.Path(call.Words[len(call.Words)-1])
	}
}

func (r *scriptReader) unquoted(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(r.unquoted(part.Parts))
		case *syntax.Lit:
			word.WriteString(strings.ReplaceAll(part.Value, `\ `, " "))
		default:
			word.WriteString(r.script[part.Pos().Offset():part.End().Offset()])
		}
	}
	return word.String()
}
