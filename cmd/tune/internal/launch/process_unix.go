//go:build unix

package launch

import (
	"errors"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"time"
)

// The code here runs only in a supervisor. That has one job at a time, so its descendants are the job's, but for
// the daemons of daemons_unix.go.

// A process is a step that has started.
type process struct {
	pid   int
	began time.Time
	// inherited is the peak of memory, in bytes, that the system may have credited it with from the start.
	inherited int64
	// reports come from the step's reaper. They are nil if the step is the supervisor's own child.
	reports io.ReadCloser
}

// launch starts a step.
func (g *group) launch(cmd *exec.Cmd, mode startMode) (process, error) {
	start := g.launchDirectly
	switch mode {
	case measuringPeak:
		start = g.launchMeasured
	case sparingDaemons:
		start = g.launchUnderReaper
	}
	p, err := start(cmd)
	if err != nil {
		return process{}, err
	}
	g.follow(p.pid)
	g.stepHasReaper = p.reports != nil
	return p, nil
}

func (g *group) launchDirectly(cmd *exec.Cmd) (process, error) {
	began := time.Now()
	if err := g.start(cmd); err != nil {
		return process{}, err
	}
	p := process{pid: cmd.Process.Pid, began: began, inherited: inheritedPeak()}
	return p, cmd.Process.Release() // wait reaps it
}

// wait waits for the process, and meanwhile reaps the orphans that end.
func (p process) wait() exit {
	if p.reports != nil {
		return waitForReaper(p.reports)
	}
	for {
		var status syscall.WaitStatus
		var usage syscall.Rusage
		pid, err := reap(&status, 0, &usage)
		if err != nil && !errors.Is(err, syscall.EINTR) {
			return exit{at: time.Now(), err: err}
		}
		if pid != p.pid {
			continue
		}
		e := exit{at: time.Now(), err: statusError(status)}
		e.cpuTime = time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		if peak := peakBytes(&usage); peak > p.inherited {
			e.maxRSS = peak
		}
		return e
	}
}

// reap waits for any child of the supervisor, as wait4(2) does.
func reap(status *syscall.WaitStatus, options int, usage *syscall.Rusage) (pid int, err error) {
	pid, err = syscall.Wait4(-1, status, options, usage)
	reapers.Delete(pid) // its id may be used again
	return pid, err
}

// reapEnded reaps the children that have ended, and reports whether there are others.
func reapEnded() (anyLeft bool) {
	for {
		pid, err := reap(nil, syscall.WNOHANG, nil)
		if pid <= 0 {
			return !errors.Is(err, syscall.ECHILD)
		}
	}
}

func peakBytes(usage *syscall.Rusage) int64 {
	return maxRSSUnit * int64(usage.Maxrss) //nolint:unconvert // narrower on 32-bit systems
}

func statusError(status syscall.WaitStatus) error {
	switch {
	case status.CoreDump():
		return fmt.Errorf("signal: %v (core dumped)", status.Signal())
	case status.Signaled():
		return fmt.Errorf("signal: %v", status.Signal())
	case status.ExitStatus() != 0:
		return fmt.Errorf("exit status %d", status.ExitStatus())
	}
	return nil
}
