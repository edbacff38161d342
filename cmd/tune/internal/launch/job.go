// Package launch runs a trial's processes, here or through Slurm. It knows nothing of parameters or studies.
//
// A new way to launch trials is a new file with a Launcher. Both of those here start a supervisor (supervisor.go)
// and talk to it over a link, so that jobs are timed and ended alike wherever they run.
package launch

import (
	"context"
	"io"
	"time"
)

// A Launcher runs jobs, and is safe for concurrent use.
type Launcher interface {
	// Run runs a job's steps in order, until one fails or ctx ends, and then its cleanup. When it returns, the job's
	// processes have ended, but for the daemons of steps other than the command, and nothing more is written to
	// the outputs.
	Run(ctx context.Context, job Job, outputs Outputs) Ending
}

// A Job is a trial's processes, with every placeholder filled.
type Job struct {
	Dir     string
	Env     []string // NAME=VALUE to set, or NAME to unset
	Steps   []Step
	Timeout time.Duration // for each step
	Limit   Limit         // for the command
	// Cleanup, if it has words, runs after the steps however they have ended, and no stop cuts it short.
	Cleanup []string
	// CleanupTimeout takes the place of the Timeout for it.
	CleanupTimeout time.Duration
	// Ticks asks for the UsageOutput.
	Ticks bool
	// Needs names the metrics that the study cannot do without. A run whose wall time is needed, and not known,
	// is cancelled. A peak of memory that is needed is measured whatever that costs.
	Needs []string
	// Parallel is how many jobs run at once. Inside a Slurm allocation, each gets that share of it.
	Parallel int
	// Note, if it is set, is told why the job has to wait.
	Note func(string)
}

// A Step is one command of a job.
type Step struct {
	Name  string
	Words []string
}

// The names of the steps, in their order. Only the command is measured.
const (
	PrepareStep = "prepare"
	CommandStep = "command"
	VerifyStep  = "verify"
	CleanupStep = "cleanup"
)

// Outputs gives the writer for a step's Stdout or Stderr.
type Outputs func(step string, stream int) io.Writer

// The streams of a step's output.
const (
	Stdout = iota
	Stderr
)

// A Verdict sorts the ways in which a job can end.
type Verdict int

// The verdicts tell what is to blame.
const (
	Succeeded Verdict = iota
	Failed            // the setting may be
	Broken            // the set-up is
	Cancelled         // neither is
	CutOff            // the command has reached its Limit
)

// An Ending tells how a job went.
type Ending struct {
	Verdict Verdict
	Reason  string
	// Usage has the Measured metrics of the command, if it ran. It lacks what could not be measured.
	Usage map[string]float64
	// CleanupFailure says why the cleanup failed, if it did. That has no bearing on the Verdict.
	CleanupFailure string
	// Daemons has the ids of those that are left running, by this job or an earlier one, if the cleanup has failed
	// or, without one, if the job has not succeeded.
	Daemons []int
}

// endedByRequest is the ending of a job that tune has stopped.
var endedByRequest = Ending{Verdict: Cancelled, Reason: "cancelled"}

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
