package program

import (
	"path/filepath"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

// roles tells what the commands do with their files, by name. A file that it lacks is filewatch.Data.
func (p Program) roles(params []bayesopt.Spec) map[string]filewatch.Role {
	roles := map[string]filewatch.Role{}
	assign := func(role filewatch.Role, files []filewatch.File) {
		for _, file := range files {
			roles[file.Name] = max(roles[file.Name], role)
		}
	}
	role := p.codeRole(params)
	if len(p.Command) > 0 {
		assign(role, p.filesOnPath(p.Command[0], params))
	}
	for _, call := range shell.Calls(p.Command) {
		assign(role, p.spelledFiles(codeOf(call), params))
		if mayBuild(call) {
			role = filewatch.BuiltCode // for what the script runs after it
		}
	}
	assign(filewatch.Output, p.spelledFiles(p.knownOutputs(), params))
	return roles
}

// knownOutputs lists the templates' destinations, the metrics' files, and those after > or >> in the steps' scripts.
func (p Program) knownOutputs() []string {
	paths := p.writtenPaths()
	for _, step := range p.steps() {
		for _, call := range shell.Calls(step.Words) {
			for _, name := range call.Writes {
				paths = append(paths, call.Path(name))
			}
		}
	}
	return paths
}

// codeRole is that of the code which the command starts with.
func (p Program) codeRole(params []bayesopt.Spec) filewatch.Role {
	switch {
	case p.Prepare == nil:
		return filewatch.Code
	case p.builds(params):
		return filewatch.BuiltCode
	default:
		return filewatch.PreparedCode
	}
}

// codeOf lists the paths of what a call runs: its program, unless that is looked up, and its scripts.
func codeOf(call shell.Call) (paths []string) {
	if len(call.Words) > 0 && filepath.Base(call.Words[0]) != call.Words[0] {
		paths = append(paths, call.Path(call.Words[0]))
	}
	for _, script := range call.Scripts() {
		paths = append(paths, call.Path(script))
	}
	return paths
}

// mayBuild reports whether a call could make a file. A shell that is given a script leaves that to the script's calls.
func mayBuild(call shell.Call) bool {
	for i := range call.Words {
		if shell.IsScript(call.Words, i) {
			return false
		}
	}
	return len(call.Words) > 0 && !slices.Contains([]string{"cd", "set"}, call.Words[0])
}
