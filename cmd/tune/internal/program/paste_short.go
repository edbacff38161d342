package program

import (
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/simplify"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

// ShortCommandLine is CommandLine without the options that only pass a default. It does the same where the defaults
// are the program's own. It is empty if there is no such option.
func (p Program) ShortCommandLine(params []bayesopt.Spec, t bayesopt.Trial, changes []simplify.Change) string {
	whole, _ := p.CommandLine(params, t)
	changed := map[string]bool{}
	for _, change := range changes {
		changed[change.Name] = true
	}
	s := shortener{params: params, changed: changed, args: p.changedArgs(params, changes)}
	p.Prepare = s.words(p.Prepare)
	p.Command = s.words(p.Command)
	if short, _ := p.CommandLine(params, t); short != whole {
		return short
	}
	return ""
}

// changedArgs gives templates for those words of {args} that pass a change.
func (p Program) changedArgs(params []bayesopt.Spec, changes []simplify.Change) []string {
	var templates []string
	for _, change := range changes {
		e := p.newExpander(params, bayesopt.Point{change.Name: change.Value})
		for _, word := range e.args {
			templates = append(templates, strings.TrimSuffix(word, e.values[change.Name])+braced(change.Name))
		}
	}
	return templates
}

// A shortener rewrites a command's templates, so that their options pass only the changed parameters.
type shortener struct {
	params  []bayesopt.Spec
	changed map[string]bool
	args    []string // what {args} comes to
}

// words keeps an argument that stands by its position, and whatever a script names by itself.
func (s shortener) words(templates []string) []string {
	var words []string
	for i, template := range templates {
		isSpare := i > 0 && !shell.IsScript(templates, i) && s.passesOnlyDefaults(template)
		switch {
		case template == braced(allArgs):
			words = append(words, s.args...)
		case isSpare && shell.IsValueOf(templates[i-1], template):
			words = words[:len(words)-1] // the flag goes with its value
		case isSpare && strings.HasPrefix(template, "-"):
		default:
			words = append(words, s.withArgs(template))
		}
	}
	return words
}

// passesOnlyDefaults reports whether a word ends in its only placeholder, which is of an unchanged parameter.
func (s shortener) passesOnlyDefaults(template string) bool {
	names := bracedNames(template)
	if len(names) != 1 || !isParam(names[0], s.params) || s.changed[names[0]] {
		return false
	}
	before, endsInIt := strings.CutSuffix(template, braced(names[0]))
	return endsInIt && !strings.Contains(before, " ") && strings.Count(before, "=") <= 1
}

// withArgs shortens an {args} that is part of a word.
func (s shortener) withArgs(template string) string {
	return braces.ReplaceAllStringFunc(template, func(match string) string {
		if match == braced(allArgs) {
			return strings.Join(s.args, " ")
		}
		return match
	})
}
