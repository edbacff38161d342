// Package program turns a setting into a command line and files, and evaluates runs with them.
//
// A run's way starts in runner.go: it claims what it needs (claim.go), expands the placeholders (expand.go), writes
// its files (templates.go), goes to a launch.Launcher, and becomes a result (result.go), from its output or from
// files (metricfile.go). What a study stores of a program, and how two of them compare, starts in fingerprint.go.
package program

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
	"github.com/tune/tune/internal/xslices"
)

// A Program tells how to run a trial. A study keeps it as JSON, in the form that Stored gives.
type Program struct {
	// Dir is the working directory, and Folder holds a folder for each trial. Both are absolute.
	Dir    string `json:"dir"`
	Folder string `json:"folder"`

	Prepare []string `json:"prepare,omitempty"`
	Command []string `json:"command,omitempty"`
	Verify  []string `json:"verify,omitempty"`
	// Cleanup runs once a result is measured, and so is no part of the fingerprint.
	Cleanup []string `json:"cleanup,omitempty"`

	Env       map[string]string `json:"env,omitempty"`
	Templates map[string]string `json:"templates,omitempty"` // from a source to its destination
	Bools     map[string]Bool   `json:"bools,omitempty"`
	Slots     []string          `json:"slots,omitempty"`
	// Workloads are the values of {workload}.
	Workloads []string `json:"workloads,omitempty"`
	// Slurm holds the options of srun. It is nil, and not just empty, where trials run locally.
	Slurm []string `json:"slurm,omitzero"`

	Metrics []metric.Spec `json:"metrics,omitempty"`
	Timeout time.Duration `json:"timeout_ns,omitzero"`
	// Keep is how many of the best trials keep their files, or 0 for all.
	Keep int `json:"keep,omitzero"`
	// IgnoreChanges names the files and variables that are no part of the fingerprint.
	IgnoreChanges []string `json:"ignore_changes,omitempty"`

	// Withheld names the constants that are left out of Env.
	Withheld []string `json:"withheld_env,omitempty"`
	// Digests stand for what is not stored: those constants, masked credentials and the templates' texts.
	Digests map[string]string `json:"digests,omitempty"`
	// Salt is that of the digests. Format 1 had none.
	Salt string `json:"salt,omitempty"`
	// Placeholders lists those in each template's text, by its source.
	Placeholders map[string][]string `json:"placeholders,omitempty"`

	// texts holds the templates as they were first read, so that an edit cannot reach a campaign under way.
	texts map[string]template
}

// A Bool is how a parameter is spelled in the command.
type Bool struct {
	True  string `json:"if_true"`
	False string `json:"if_false"`
}

// MetricNames lists the metrics that are read from the program's output or its files.
func (p Program) MetricNames() []string {
	return xslices.Map(p.Metrics, func(spec metric.Spec) string { return spec.Name })
}

// sources lists the templates, in order.
func (p Program) sources() []string { return slices.Sorted(maps.Keys(p.Templates)) }

// wordsAndVariables lists the words of all the steps but the cleanup, and the values under env.
func (p Program) wordsAndVariables() []string {
	return slices.Concat(p.Prepare, p.Command, p.Verify, slices.Sorted(maps.Values(p.Env)))
}

// given is what a step gets in its words and through env, as one text.
func (p Program) given(step []string) string {
	return strings.Join(slices.AppendSeq(slices.Clone(step), maps.Values(p.Env)), " ")
}

// gives reports whether a placeholder reaches a step, in its words or through env.
func (p Program) gives(step []string, placeholder string) bool {
	return mentions(p.given(step), placeholder)
}

// holdsVariables reports whether a template's text has an {env.NAME}.
func (p Program) holdsVariables(source string) bool {
	return slices.ContainsFunc(p.Placeholders[source], isVariable)
}

// passed lists what stands in braces in all that the program is given: its words, variables and templates' texts.
func (p Program) passed() []string {
	names := bracedNames(append(p.wordsAndVariables(), p.Cleanup...)...)
	for _, inText := range p.Placeholders {
		names = append(names, inText...)
	}
	return names
}

// mentioned adds to passed what stands in the templates' destinations and in the paths of the metrics' files.
func (p Program) mentioned() []string { return append(p.passed(), bracedNames(p.writtenPaths()...)...) }

// allSteps adds the cleanup to the steps, if there is one.
func (p Program) allSteps() []launch.Step {
	if len(p.Cleanup) == 0 {
		return p.steps()
	}
	return append(p.steps(), launch.Step{Name: launch.CleanupStep, Words: p.Cleanup})
}

// steps lists those of the program's steps that a result depends on, in their order.
func (p Program) steps() []launch.Step {
	all := []launch.Step{
		{Name: launch.PrepareStep, Words: p.Prepare},
		{Name: launch.CommandStep, Words: p.Command},
		{Name: launch.VerifyStep, Words: p.Verify},
	}
	return slices.DeleteFunc(all, func(s launch.Step) bool { return len(s.Words) == 0 })
}

// launcher is the one that the program's configuration asks for.
func (p Program) launcher() launch.Launcher {
	if p.Slurm != nil {
		return launch.Slurm{Options: p.Slurm}
	}
	return launch.Local{}
}
