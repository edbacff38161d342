// Package runner turns a setting into a process, and the process's output into metrics.
package runner

import (
	"maps"
	"os"
	"regexp"
	"slices"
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
	// private matches the names of variables that may hold a secret, or that differ between machines without changing any result.
	private = regexp.MustCompile(`(?i)token($|[^i]|i[^sz])|key|secret|pass|(^|_)pin$|cred|auth|url|uri|dsn|proxy|devices|path|dir$|home`)
	// A short number, as in MAX_TOKENS=512, is a setting under any name but these.
	shortNumber, privateNumber = regexp.MustCompile(`^(?i:[-+.e\d]{1,6}|true|false)$`), regexp.MustCompile(`(?i)pass($|[^e])|secret|pin$|visible_devices`)
)

func isPrivate(name, value string) bool {
	return private.MatchString(name) && (!shortNumber.MatchString(value) || privateNumber.MatchString(name))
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
		return isPrivate(name, value) && len(identifiers(value)) == 0 || text.Redact(value) != value
	})
}

const templateDigest = "the template "

// Stored is the program as a study keeps it. The values of variables are withheld unless they pass
// something to the program. Digests let a later run notice that those, or the templates, have changed.
func (p Program) Stored(params []bayesopt.Spec) Program {
	p.Digests = map[string]string{}
	for source := range p.Templates {
		content, _ := os.ReadFile(p.path(source)) // Check has read it
		p.Digests[templateDigest+source] = digest(content)
	}
	return p.without(func(name, value string) bool {
		constant := !slices.ContainsFunc(identifiers(value), func(n string) bool { return isKnown(n, params) })
		withheld := constant || text.Redact(value) != value
		if withheld && !isPrivate(name, value) {
			p.Digests["the variable "+name] = digest([]byte(text.Redact(value)))
		}
		return withheld
	})
}

// builds reports whether there is a prepare step that gets a parameter, in its words or its environment.
func (p Program) builds(params []bayesopt.Spec) bool {
	passes := func(name string) bool {
		return name == "args" || name == "trial.params" || slices.ContainsFunc(params, func(s bayesopt.Spec) bool { return s.Name == name })
	}
	return p.Prepare != nil && slices.ContainsFunc(identifiers(strings.Join(slices.AppendSeq(slices.Clone(p.Prepare), maps.Values(p.Env)), " ")), passes)
}

// SharesFiles reports whether trials that ran together would undo each other's build, as nothing tells
// the prepare step where to keep it apart.
func (p Program) SharesFiles(params []bayesopt.Spec) bool {
	// In the environment a slot is a device as a rule, and a number a label.
	ownFolder := func(value string) bool { return slices.Contains(identifiers(value), "trial.dir") }
	return p.builds(params) && !keepsApart(strings.Join(p.Prepare, " ")) && !slices.ContainsFunc(slices.Collect(maps.Values(p.Env)), ownFolder)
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
		return slices.Contains([]string{"slot", "trial.dir", "trial.number"}, name)
	})
}
