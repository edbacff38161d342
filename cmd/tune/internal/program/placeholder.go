package program

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// The placeholders that are not parameters.
const (
	allArgs     = "args"
	trialSlot   = "slot"
	trialNumber = "trial.number"
	trialDir    = "trial.dir"
	trialSeed   = "trial.seed"
	trialParams = "trial.params"
	// trialCheckpoint is a folder within trialDir that survives interruptions.
	trialCheckpoint = "trial.checkpoint"
	// envPrefix starts {env.NAME}.
	envPrefix = "env."
)

// Builtins lists the placeholders that are not parameters, but for {env.NAME}.
var Builtins = []string{allArgs, trialSlot, trialNumber, trialDir, trialSeed, trialParams, trialCheckpoint}

var (
	// braces matches {x}, and what must not be taken for it: the escape {{x}}, and a shell's ${x}.
	braces       = regexp.MustCompile(`\{\{[^{}]+\}\}|\$?\{[^{}]+\}`)
	identifier   = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)
	variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

func braced(name string) string { return "{" + name + "}" }

// unbraced returns x if a match of braces is {x}.
func unbraced(match string) (name string, ok bool) {
	if strings.HasPrefix(match, "$") || strings.HasPrefix(match, "{{") {
		return "", false
	}
	return strings.Trim(match, "{}"), true
}

// bracedNames lists what stands in single braces in some texts, whether or not it is a placeholder.
func bracedNames(texts ...string) []string {
	var names []string
	for _, text := range texts {
		for _, match := range braces.FindAllString(text, -1) {
			if name, ok := unbraced(match); ok {
				names = append(names, name)
			}
		}
	}
	return names
}

// mentions reports whether a text has any of the names in single braces.
func mentions(text string, names ...string) bool {
	return slices.ContainsFunc(bracedNames(text), func(name string) bool { return slices.Contains(names, name) })
}

func isPlaceholder(name string, params []bayesopt.Spec) bool {
	return isBuiltin(name) || isParam(name, params)
}

func isBuiltin(name string) bool { return isVariable(name) || slices.Contains(Builtins, name) }

func isParam(name string, params []bayesopt.Spec) bool {
	return slices.ContainsFunc(params, func(spec bayesopt.Spec) bool { return spec.Name == name })
}

func isVariable(name string) bool {
	_, ok := variableOf(name)
	return ok
}

// variableOf returns NAME for the placeholder env.NAME.
func variableOf(placeholder string) (name string, ok bool) {
	name, ok = strings.CutPrefix(placeholder, envPrefix)
	return name, ok && variableName.MatchString(name)
}

// unfilled is the placeholder of a variable, which is shown in place of its value.
func unfilled(variable string) string { return braced(envPrefix + variable) }

// isConstant reports whether a text is the same in every trial, and holds no {env.NAME}.
func isConstant(text string, params []bayesopt.Spec) bool {
	return !slices.ContainsFunc(bracedNames(text), func(name string) bool { return isPlaceholder(name, params) })
}
