package program

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/internal/xslices"
)

// This file has what the runner logs and tells of a cleanup, and of what a run has left behind.

// cleanupTimeout bounds the wait at a stop, as a trial's timeout of hours, or of none, would not.
// It is as long as pg_ctl waits for a server to shut down.
const cleanupTimeout = time.Minute

// cleanupHeading stands before the cleanup's output in a log.
const cleanupHeading = "\n[tune runs the cleanup]\n"

func headCleanup(log io.Writer, job launch.Job) {
	if len(job.Cleanup) > 0 {
		_, _ = io.WriteString(log, cleanupHeading) // closing the log reports any error
	}
}

// beforeCleanup cuts the last cleanup's output from the end of a log, where it would hide why the run failed.
func beforeCleanup(end string) string {
	if start := strings.LastIndex(end, cleanupHeading); start >= 0 {
		return end[:start]
	}
	return end
}

// tellOfLeftovers warns of a cleanup that failed, or of a server that verify was perhaps meant to stop. If a server
// stays, the next run may measure it. Each is told once, and at each stop, after which no run will see to it.
func (r *Runner) tellOfLeftovers(run placedRun, end launch.Ending) {
	isStop := end.Verdict == launch.Cancelled
	daemons := r.nameDaemons(end)
	switch {
	case end.CleanupFailure != "":
		if _, told := r.toldOfCleanup.LoadOrStore(end.CleanupFailure, true); !told || isStop {
			r.notef("%sA step of trial %d failed (%s), which leaves its result as it is. The output is in %s.",
				daemons, run.Trial, r.scrubber.Replace(end.CleanupFailure), filepath.Join(run.logDir, logName))
		}
	case daemons != "" && r.program.Verify != nil:
		if !r.toldOfDaemons.Swap(true) || isStop {
			r.notef("%sThe run ended before verify was done. If verify should have stopped it, stop it yourself, "+
				"and move that to the key cleanup, which runs however a run ends.", daemons)
		}
	}
}

// nameDaemons is a sentence and a space, or empty if no daemon is left on this host.
func (r *Runner) nameDaemons(end launch.Ending) string {
	if len(end.Daemons) == 0 || r.program.Slurm != nil {
		return ""
	}
	return "A daemon is still running (process " + strings.Join(xslices.Map(end.Daemons, strconv.Itoa), ", ") + "). "
}
