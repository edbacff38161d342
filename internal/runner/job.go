package runner

import (
	"context"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"
)

// A job is a trial's processes, with every placeholder filled.
type job struct {
	Dir     string
	Env     []string // NAME=VALUE to set, or NAME to unset
	Steps   []step
	Timeout time.Duration // for each step
}

type step struct {
	Name  string
	Words []string
}

const mainStep = "command"

func (p Program) steps() []step {
	return slices.DeleteFunc([]step{{"prepare", p.Prepare}, {mainStep, p.Command}, {"verify", p.Verify}}, func(s step) bool { return len(s.Words) == 0 })
}

// A verdict sorts the ways in which a job can end.
type verdict int

const (
	succeeded verdict = iota
	failed            // the setting may be to blame
	broken            // the set-up is to blame
	cancelled         // neither is
)

// An ending tells how a job went.
type ending struct {
	Verdict verdict
	Reason  string
	// Usage is that of the command, if it ran.
	Usage map[string]float64
}

// A sink gives the writer for a step's standard output (0) or standard error (1).
type sink func(step string, output int) io.Writer

const (
	// grace is the time between TERM and KILL.
	grace = 5 * time.Second
	// linger is how long a step's output may go on after the step, as through a tee.
	linger = 200 * time.Millisecond
)

// runHere runs the steps in one process group, of which nothing is left when it returns.
func runHere(ctx context.Context, j job, outputs sink) (end ending) {
	g, err := newGroup(syscall.SIGKILL)
	if err != nil {
		return ending{Verdict: broken, Reason: err.Error()}
	}
	var pumps pumps
	defer pumps.finish()
	defer g.close()
	for _, s := range j.Steps {
		stepEnd := j.runStep(ctx, g, &pumps, s, outputs)
		if end.Verdict, end.Reason = stepEnd.Verdict, stepEnd.Reason; s.Name == mainStep {
			end.Usage = stepEnd.Usage
		} else if end.Reason != "" {
			end.Reason = s.Name + ": " + end.Reason
		}
		if end.Verdict != succeeded {
			break
		}
	}
	return end
}

func (j job) runStep(ctx context.Context, g *group, pumps *pumps, s step, outputs sink) ending {
	if ctx.Err() != nil {
		return ending{Verdict: cancelled, Reason: "cancelled"}
	}
	cmd := j.command(s.Words)
	drained, err := pumps.connect(cmd, outputs(s.Name, 0), outputs(s.Name, 1))
	start := time.Now()
	if err == nil {
		err = g.start(cmd)
	}
	if pumps.started(); err != nil {
		return ending{Verdict: broken, Reason: j.explainStart(cmd, err)}
	}
	var wall time.Duration
	exited, memory := make(chan struct{}), watchMemory(cmd.Process.Pid)
	go func() {
		err = cmd.Wait()
		wall = time.Since(start)
		close(exited)
	}()
	var timeout <-chan time.Time
	if j.Timeout > 0 {
		timeout = time.After(j.Timeout)
	}
	var end ending
	select {
	case <-exited:
		if err != nil {
			end = ending{Verdict: failed, Reason: err.Error()}
		}
		wait(drained, linger)
	case <-timeout:
		end = ending{Verdict: failed, Reason: fmt.Sprintf("timeout after %v", j.Timeout)}
		g.terminate(exited, drained)
	case <-ctx.Done():
		end = ending{Verdict: cancelled, Reason: "cancelled"}
		g.terminate(exited, drained)
	}
	state := cmd.ProcessState
	end.Usage = map[string]float64{WallTime: wall.Seconds(), CPUTime: (state.UserTime() + state.SystemTime()).Seconds()}
	if peak := memory(state); peak > 0 {
		end.Usage[MaxRSS] = float64(peak)
	}
	return end
}

// terminate asks the group to end, and then makes it. Whatever still holds the outputs shares the grace.
func (g *group) terminate(exited, drained <-chan struct{}) {
	deadline := time.Now().Add(grace)
	g.signal(syscall.SIGTERM)
	wait(exited, grace)
	wait(drained, time.Until(deadline))
	g.signal(syscall.SIGKILL)
	<-exited
}

func wait(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
