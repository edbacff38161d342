package program

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// Secrets reach a program in three ways. A constant under env is never shown or stored, whatever its name.
// {env.NAME} is shown and stored unfilled. A credential that was typed into a command can only be guessed at,
// so masking it is a second line of defence.

// variables names those that the program reads as {env.NAME}.
func (p Program) variables(params []bayesopt.Spec) []string {
	var names []string
	for _, placeholder := range p.mentioned() {
		if name, ok := variableOf(placeholder); ok && !isParam(placeholder, params) {
			names = append(names, name)
		}
	}
	return xslices.Union(names)
}

// CheckVariables reports an {env.NAME} that could not be filled in now.
func (p Program) CheckVariables(params []bayesopt.Spec) error {
	for _, name := range p.variables(params) {
		if _, set := os.LookupEnv(name); !set {
			return fmt.Errorf("{env.%s} needs the variable %[1]s, which is not set "+
				"(for the text itself, write {{env.%[1]s}})", name)
		}
	}
	return nil
}

// shellVariable matches $NAME and ${NAME}, which say where a credential is without giving it away.
var shellVariable = regexp.MustCompile(`^"?\$\{?\w+\}?"?$`)

// maskCredentials returns words without their credentials, and those. What holds a placeholder is none.
func maskCredentials(words []string, params []bayesopt.Spec) (masked, credentials []string) {
	masked = text.ReplaceCredentials(words, func(s string) string {
		if s == text.Mask || !isConstant(s, params) || shellVariable.MatchString(s) {
			return s
		}
		credentials = append(credentials, s)
		return text.Mask
	})
	return masked, credentials
}

// secrets are what the public form of a program leaves out.
type secrets struct {
	constants   map[string]string   // by variable
	credentials map[string][]string // by the key of the configuration that holds them
}

// public returns the program as it may be shown and stored.
func (p Program) public(params []bayesopt.Spec) (Program, secrets) {
	params = p.withWorkload(params)
	hidden := secrets{constants: map[string]string{}, credentials: map[string][]string{}}
	mask := func(key string, words []string) []string {
		masked, credentials := maskCredentials(words, params)
		if credentials != nil {
			hidden.credentials[key] = credentials
		}
		return masked
	}
	shown := p
	shown.Prepare = mask("prepare", p.Prepare)
	shown.Command = mask("command", p.Command)
	shown.Verify = mask("verify", p.Verify)
	shown.Cleanup = mask(launch.CleanupStep, p.Cleanup)
	shown.Slurm = mask("slurm", p.Slurm)
	shown.Env = map[string]string{}
	shown.Withheld = slices.Clone(p.Withheld)
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		value := p.Env[name]
		if isConstant(value, params) {
			hidden.constants[name] = value
			shown.Withheld = append(shown.Withheld, name)
		} else {
			shown.Env[name] = mask(envPrefix+name, []string{value})[0]
		}
	}
	return shown, hidden
}

// shortestSecret is the length below which a value cannot be told from the rest of a message, as in "exit status 1".
const shortestSecret = 6

// Scrubber takes the program's secrets out of what it has printed, or what is said about it.
func (p Program) Scrubber(params []bayesopt.Spec) *strings.Replacer {
	_, hidden := p.public(params)
	standIns := map[string]string{}
	for _, secret := range slices.Concat(slices.Collect(maps.Values(hidden.credentials))...) {
		standIns[strings.Trim(secret, `"'`)] = text.Mask
	}
	for name, value := range hidden.constants {
		standIns[value] = "$" + name
	}
	for _, name := range p.Withheld { // a stored program's constants may be in the environment
		standIns[os.Getenv(name)] = "$" + name
	}
	for _, name := range p.variables(params) {
		standIns[os.Getenv(name)] = unfilled(name)
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, secret := range slices.SortedFunc(maps.Keys(standIns), longestFirst) {
		if len(secret) >= shortestSecret {
			pairs = append(pairs, secret, standIns[secret])
		}
	}
	return strings.NewReplacer(pairs...)
}
