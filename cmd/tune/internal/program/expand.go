package program

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

// An expander replaces placeholders by their texts in one run.
type expander struct {
	params []bayesopt.Spec
	values map[string]string // by placeholder; it lacks the inactive parameters
	args   []string          // the words of {args}
	// wordless has the parameters whose empty value stands for no word, and not for an empty one.
	wordless map[string]bool
	// workload is the run's, if it has one.
	workload string
	// variable gives the text of {env.NAME}.
	variable func(name string) string
}

// newExpander knows the parameters and {env.NAME}, but nothing of a run.
func (p Program) newExpander(params []bayesopt.Spec, point bayesopt.Point) expander {
	e := expander{params: params, values: map[string]string{}, wordless: map[string]bool{}, variable: os.Getenv}
	for _, spec := range params {
		value, active := point[spec.Name]
		if !active {
			continue
		}
		spelling := p.spell(spec, value)
		_, isSpelledBool := p.Bools[spec.Name]
		e.values[spec.Name] = spelling
		e.wordless[spec.Name] = spelling == "" && (isSpelledBool || choosesAmongOptions(spec))
		switch {
		case !isSpelledBool || !isOptionOrEmpty(spelling):
			e.args = append(e.args, "--"+spec.Name+"="+spelling)
		case spelling != "":
			e.args = append(e.args, spelling)
		}
	}
	e.values[allArgs] = strings.Join(e.args, " ")
	return e
}

// runExpander knows all the placeholders of a run whose folder is dir.
func (p Program) runExpander(params []bayesopt.Spec, run bayesopt.Run, dir string, slot int) expander {
	e := p.newExpander(params, run.Point)
	values := map[string]string{
		trialSlot:       p.slot(slot),
		trialNumber:     strconv.Itoa(run.Trial),
		trialSeed:       strconv.Itoa(run.Seed),
		trialDir:        dir,
		trialParams:     filepath.Join(dir, paramsName),
		trialCheckpoint: filepath.Join(dir, checkpointName),
	}
	if run.Workload != "" {
		values[workloadName] = run.Workload
		e.workload = run.Workload
	}
	maps.Copy(values, e.values) // a study that was made in Go may have a parameter of such a name
	e.values = values
	e.params = p.withWorkload(params)
	return e
}

// withVariables is the expander with another text for each {env.NAME}.
func (e expander) withVariables(variable func(name string) string) expander {
	e.variable = variable
	return e
}

// spell writes a value as the program gets it.
func (p Program) spell(spec bayesopt.Spec, value any) string {
	spelling, isSpelledBool := p.Bools[spec.Name]
	switch {
	case !isSpelledBool:
		return spec.Format(value)
	case value == true:
		return spelling.True
	case value == false:
		return spelling.False
	default:
		return ""
	}
}

// choosesAmongOptions reports whether a parameter is like ["", -flto], where the empty value means no option.
func choosesAmongOptions(spec bayesopt.Spec) bool {
	return !slices.ContainsFunc(spec.Values, func(value any) bool { return !isOptionOrEmpty(spec.Format(value)) })
}

func isOptionOrEmpty(word string) bool { return word == "" || word[0] == '-' }

// text replaces the placeholders, and reports whether all their parameters are active.
func (e expander) text(template string) (string, bool) {
	allActive := true
	expanded := braces.ReplaceAllStringFunc(template, func(match string) string {
		replacement, active := e.replace(match)
		allActive = allActive && active
		return replacement
	})
	return expanded, allActive
}

// replace gives the text for one match of braces.
func (e expander) replace(match string) (replacement string, active bool) {
	if strings.HasPrefix(match, "$") {
		return match, true
	}
	name := strings.Trim(match, "{}")
	if strings.HasPrefix(match, "{{") {
		if identifier.MatchString(name) || isPlaceholder(name, e.params) {
			return braced(name), true
		}
		return match, true // it is another language's, as {{.Name}} is Go's
	}
	if value, known := e.values[name]; known {
		return value, true
	}
	if variable, ok := variableOf(name); ok && !isParam(name, e.params) {
		return e.variable(variable), true
	}
	return match, !isPlaceholder(name, e.params)
}

// words expands a command. A value never adds a word.
func (e expander) words(templates []string) ([]string, error) {
	var words []string
	for i, template := range templates {
		if shell.IsScript(templates, i) {
			if err := e.checkScript(template); err != nil {
				return nil, err
			}
		}
		word, active := e.text(template)
		isWordless := word == "" && e.wordless[strings.Trim(template, "{}")]
		switch {
		case template == braced(allArgs):
			words = append(words, e.args...)
		case active && !isWordless:
			words = append(words, word)
		case !active && i > 0 && shell.IsValueOf(templates[i-1], template):
			words = words[:len(words)-1] // the flag goes with its value
		}
	}
	return words, nil
}

// checkScript refuses to put into a script what the shell would not read as it stands.
func (e expander) checkScript(script string) error {
	for _, name := range bracedNames(script) {
		if err := e.checkVariable(name); err != nil {
			return err
		}
		values := []string{e.values[name]}
		if name == allArgs {
			values = e.args
		}
		if err := checkInert(name, values); err != nil {
			return err
		}
	}
	return nil
}

// checkVariable is checkInert for {env.NAME}, whose value must not be told.
func (e expander) checkVariable(placeholder string) error {
	name, ok := variableOf(placeholder)
	if !ok || isParam(placeholder, e.params) {
		return nil
	}
	value := e.variable(name)
	isStandIn := value == unfilled(name) || value == marked(name)
	if isStandIn || shell.IsInert(value) {
		return nil
	}
	return fmt.Errorf(`the shell would read {%s} as code or as several words: in a script, write "$%s"`,
		placeholder, name)
}

func checkInert(name string, values []string) error {
	for _, value := range values {
		if !shell.IsInert(value) {
			return fmt.Errorf(`{%s} can be %q, which the shell would read as code or as several words: `+
				`pass it as an argument, as in [sh, -c, 'prog "$1"', sh, "{%[1]s}"]`, name, value)
		}
	}
	return nil
}

// file expands a template file, and drops the lines that hold an inactive parameter.
func (e expander) file(template string) string {
	var content strings.Builder
	for line := range strings.Lines(template) {
		if expanded, active := e.text(line); active {
			content.WriteString(expanded)
		}
	}
	return content.String()
}

// job expands the program's steps and variables.
func (p Program) job(e expander) (launch.Job, error) {
	job := launch.Job{Dir: p.Dir, Timeout: p.Timeout, CleanupTimeout: cleanupTimeout}
	for _, step := range p.allSteps() {
		words, err := e.words(step.Words)
		if err != nil {
			return launch.Job{}, err
		}
		if step.Name == launch.CleanupStep {
			job.Cleanup = words
			continue
		}
		if len(words) == 0 {
			return launch.Job{}, fmt.Errorf("no word of the %s is left for this setting", step.Name)
		}
		job.Steps = append(job.Steps, launch.Step{Name: step.Name, Words: words})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if value, active := e.text(p.Env[name]); active {
			job.Env = append(job.Env, name+"="+value)
		} else {
			job.Env = append(job.Env, name) // which unsets it
		}
	}
	return job, nil
}
