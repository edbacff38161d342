// Package runner turns a setting into a process, and the process's output into metrics.
package runner

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/metric"
	"github.com/tune/tune/internal/text"
)

// The metrics that tune measures itself.
const (
	WallTime = "wall_time"
	CPUTime  = "cpu_time"
	MaxRSS   = "max_rss"
)

// Measured lists them.
var Measured = []string{WallTime, CPUTime, MaxRSS}

// IsTime reports whether a metric is a time that tune measures.
func IsTime(metric string) bool { return metric == WallTime || metric == CPUTime }

// A Program tells how to run a trial. It is stored with the study, as JSON.
type Program struct {
	// Dir is the working directory, and Folder holds a folder for each trial. Both are absolute.
	Dir    string `json:"dir"`
	Folder string `json:"folder"`

	Prepare []string `json:"prepare,omitempty"`
	Command []string `json:"command,omitempty"`
	Verify  []string `json:"verify,omitempty"`

	Env map[string]string `json:"env,omitempty"`
	// Withheld names the variables that Stored took out of Env.
	Withheld  []string          `json:"withheld_env,omitempty"`
	Digests   map[string]string `json:"digests,omitempty"`
	Templates map[string]string `json:"templates,omitempty"` // from a source to its destination
	Bools     map[string]Bool   `json:"bools,omitempty"`
	Slots     []string          `json:"slots,omitempty"`
	// Slurm holds the options of srun. It is nil, and not just empty, where trials run locally.
	Slurm []string `json:"slurm,omitzero"`

	Metrics []metric.Spec `json:"metrics,omitempty"`
	Timeout time.Duration `json:"timeout_ns,omitzero"`
}

// A Bool is how a parameter is spelled in the command.
type Bool struct {
	True  string `json:"if_true"`
	False string `json:"if_false"`
}

var (
	// private matches the names of variables that are not shown. It errs on the side of hiding.
	private = regexp.MustCompile(`(?i)token|key|secret|pass|cred|auth|url|uri|dsn|proxy|devices|path|dir$|home`)
	// secret and place match those that may differ between runs or machines without changing any result.
	secret = regexp.MustCompile(`(?i)(token|secret|password|passwd|(^|_|api)(key|pass|creds?|credentials|auth)|devices)($|_)`)
	place  = regexp.MustCompile(`(?i)(url|uri|dsn|proxy|path|dir|home)s?$`)
)

// isIncidental reports whether a variable's value has no bearing on results.
func isIncidental(name, value string) bool {
	_, notNumber := strconv.ParseFloat(value, 64)
	return secret.MatchString(name) || place.MatchString(name) && notNumber != nil || text.Redact(value) != value
}

// without returns the program with the chosen variables withheld.
func (p Program) without(withhold func(name, value string) bool) Program {
	p.Env, p.Withheld = maps.Clone(p.Env), slices.Clone(p.Withheld)
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if withhold(name, p.Env[name]) {
			p.Withheld = append(p.Withheld, name)
			delete(p.Env, name)
		}
	}
	return p
}

// public is the program as it may be shown.
func (p Program) public() Program {
	return p.without(func(name, value string) bool {
		return private.MatchString(name) && len(identifiers(value)) == 0 || text.Redact(value) != value
	})
}

const templateDigest = "the template "

// Stored is the program as a study keeps it. The values of variables are withheld unless they pass
// something to the program. Digests let a later run notice that those, or the templates, have changed.
func (p Program) Stored(params []bayesopt.Spec) Program {
	p.Digests = map[string]string{}
	digest := func(content string) string { return fmt.Sprintf("%.4x", sha256.Sum256([]byte(content))) }
	for source := range p.Templates {
		content, _ := os.ReadFile(p.path(source)) // Check has read it
		p.Digests[templateDigest+source] = digest(string(content))
	}
	return p.without(func(name, value string) bool {
		constant := !slices.ContainsFunc(identifiers(value), func(n string) bool { return isKnown(n, params) })
		if constant && !isIncidental(name, value) {
			p.Digests["the variable "+name] = digest(value)
		}
		return constant || text.Redact(value) != value
	})
}

// SharesFiles reports whether trials that ran together would undo each other's prepare step: it gets a
// parameter, in its words or its environment, and nothing tells it where to keep apart what it makes.
func (p Program) SharesFiles(params []bayesopt.Spec) bool {
	words, env := strings.Join(p.Prepare, " "), strings.Join(slices.Collect(maps.Values(p.Env)), " ")
	known := func(name string) bool { return name != "slot" && isKnown(name, params) }
	return p.Prepare != nil && slices.ContainsFunc(identifiers(words+" "+env), known) &&
		!keepsApart(words) && !keepsApart(strings.ReplaceAll(env, "{slot}", "")) // a slot there is a device, as a rule
}

// SharedTemplate returns the source of a template that all trials write to the same place, if there is one.
func (p Program) SharedTemplate() (source string, shared bool) {
	for _, source := range slices.Sorted(maps.Keys(p.Templates)) {
		if !keepsApart(p.Templates[source]) {
			return source, true
		}
	}
	return "", false
}

// keepsApart reports whether a text differs between any two trials that run together.
func keepsApart(text string) bool {
	return slices.ContainsFunc(identifiers(text), func(name string) bool {
		return slices.Contains([]string{"slot", "trial.dir", "trial.number", "trial.params"}, name)
	})
}
