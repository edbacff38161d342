// Package runner turns a setting into a process, and the process's output into metrics.
package runner

import (
	"maps"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/metric"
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

// Stored is the program without the values of variables that hold no placeholder, as they may be secrets.
func (p Program) Stored(params []bayesopt.Spec) Program {
	all := p.Env
	p.Env = nil
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !slices.ContainsFunc(identifiers(all[name]), func(n string) bool { return isKnown(n, params) }) {
			p.Withheld = append(p.Withheld, name)
		} else {
			if p.Env == nil {
				p.Env = map[string]string{}
			}
			p.Env[name] = all[name]
		}
	}
	return p
}
