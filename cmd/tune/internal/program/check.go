package program

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A KeyError is a fault of the program that a key of the configuration is to blame for.
type KeyError struct {
	Key []string
	Err error
}

func (e *KeyError) Error() string { return strings.Join(e.Key, ".") + ": " + e.Err.Error() }

func blame(err error, key ...string) error { return &KeyError{Key: key, Err: err} }

// A checker goes through the texts of a program.
type checker struct {
	program      Program
	params       []bayesopt.Spec
	placeholders []string // but for {env.NAME}
}

// Check finds what would go wrong with the placeholders, before any trial runs. Its error is a *KeyError.
func (p Program) Check(params []bayesopt.Spec) error {
	c := checker{program: p, params: p.withWorkload(params), placeholders: slices.Clone(Builtins)}
	for _, spec := range c.params {
		c.placeholders = append(c.placeholders, spec.Name)
	}
	for _, step := range p.allSteps() {
		if err := c.command(step.Words); err != nil {
			return blame(err, step.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if err := c.value(p.Env[name]); err != nil {
			return blame(err, "env", name)
		}
	}
	for _, source := range p.sources() {
		if err := c.template(source); err != nil {
			return blame(err, "templates", source)
		}
	}
	for _, spec := range p.Metrics {
		if err := c.value(spec.File); err != nil {
			return blame(err, "metrics", spec.Name, "file")
		}
	}
	return cmp.Or(p.checkReach(params), p.checkWorkloads(params))
}

func (c checker) command(words []string) error {
	if shell.IsAssignment(words[0]) {
		return fmt.Errorf("it starts with %s, and no shell runs it: "+
			"set variables under env, or start the command with env", words[0])
	}
	for i, word := range words {
		check := c.word
		if shell.IsScript(words, i) {
			check = c.script
		}
		if err := check(word); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) word(word string) error {
	if err := c.value(word); err != nil {
		return err
	}
	if mentions(word, allArgs) && word != braced(allArgs) {
		return errors.New("{args} stands for several words, so it must be a word of its own; " + joinHint)
	}
	return nil
}

func (c checker) script(script string) error {
	if err := c.code(script); err != nil {
		return err
	}
	for _, name := range bracedNames(script) {
		for _, spec := range c.params {
			if name != spec.Name && name != allArgs {
				continue
			}
			if err := c.paramInScript(spec, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// paramInScript checks a parameter that a placeholder, its own or {args}, brings into a script.
func (c checker) paramInScript(spec bayesopt.Spec, placeholder string) error {
	if spec.When != nil && placeholder != allArgs {
		return fmt.Errorf(`{%s} is conditional, and the whole script would be dropped with it: `+
			`pass it as an argument, as in [sh, -c, 'prog "$@"', sh, "--%[1]s={%[1]s}"], or in env`, placeholder)
	}
	var spellings []string
	for _, value := range spec.Levels() {
		spellings = append(spellings, c.program.spell(spec, value))
	}
	return checkInert(placeholder, spellings)
}

func (c checker) template(source string) error {
	p := c.program
	destination := p.Templates[source]
	if p.path(destination) == p.path(source) {
		return errors.New("the template would overwrite itself")
	}
	return errors.Join(c.code(p.texts[source].text), c.value(destination))
}

// code checks a script or a file, in which braces have other uses too.
func (c checker) code(code string) error {
	for _, name := range bracedNames(code) {
		if err := c.bracedName(name, false); err != nil {
			return err
		}
	}
	return nil
}

// value checks a word, a variable or a path.
func (c checker) value(value string) error {
	for _, name := range bracedNames(value) {
		isOptionsValue := strings.HasSuffix(value, "="+braced(name)) && !strings.Contains(value, " ")
		isWholeValue := value == braced(name) || isOptionsValue
		if err := c.bracedName(name, isWholeValue); err != nil {
			return err
		}
	}
	return nil
}

// formatted matches a name with a format of Python's, as in lr:.3f.
var formatted = regexp.MustCompile(`^(.+):\d*(\.\d+)?[defg]$`)

// awkStatements stand in braces like a placeholder, and are none.
var awkStatements = []string{"print", "next", "exit", "getline"}

// bracedName checks what stands in single braces. An unknown name is an error if it looks like a slip of the hand,
// or if it makes up all of a value.
func (c checker) bracedName(name string, isWholeValue bool) error {
	parts := formatted.FindStringSubmatch(name)
	if parts != nil && slices.Contains(c.placeholders, parts[1]) {
		return fmt.Errorf("{%s}: a placeholder takes no format: write {%s}, and round with the parameter's step",
			name, parts[1])
	}
	if isPlaceholder(name, c.params) || !identifier.MatchString(name) || slices.Contains(awkStatements, name) {
		return nil
	}
	isMisspelled := len(name) > 1 && text.Nearest(name, c.placeholders) != ""
	if isWholeValue || isMisspelled || strings.HasPrefix(name, "trial.") {
		return fmt.Errorf("{%s} is not a parameter: %s (for the text itself, write {{%[1]s}})",
			name, text.Suggest(name, c.placeholders))
	}
	return nil
}
