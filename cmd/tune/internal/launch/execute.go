package launch

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"syscall"
	"time"
)

const (
	// grace is the time between TERM and KILL.
	grace = 5 * time.Second
	// poll is short against the grace, and long against a reading of the table of processes.
	poll = 10 * time.Millisecond
	// linger is how long a step's output may go on after the step, as through a tee.
	linger = 200 * time.Millisecond
	// tolerablePause is the part of a wall time that may be in doubt. Runs of one program differ by more.
	tolerablePause = 0.01
)

// An exit tells how a process has ended.
type exit struct {
	at      time.Time
	err     error // nil after status 0
	cpuTime time.Duration
	maxRSS  int64 // in bytes, or 0 if it is not known
}

// usage has the metrics that are known of a process, which may have been paused for some time.
func (e exit) usage(began time.Time, paused time.Duration) map[string]float64 {
	usage := map[string]float64{CPUTime: e.cpuTime.Seconds()}
	if e.maxRSS > 0 {
		usage[MaxRSS] = float64(e.maxRSS)
	}
	wall := e.at.Sub(began).Seconds()
	if paused.Seconds() <= tolerablePause*wall {
		usage[WallTime] = wall
	}
	return usage
}

// A startMode is a way to start a step. They differ only on Linux.
type startMode int

const (
	directly       startMode = iota // a small peak of memory may not be known
	measuringPeak                   // any peak is known
	sparingDaemons                  // the daemons that it starts outlive the job
)

// An execution is a job that its supervisor runs.
type execution struct {
	Job
	outputs Outputs
	// abandoned is closed when tune has gone. Nothing gets a grace then, as another worker may take over at once.
	abandoned <-chan struct{}
	// brief says that the last job took so little time that the measuring of a small peak would be felt.
	brief bool

	group *group
	pumps pumps
}

// run runs the steps, and then the cleanup. That is left out once tune has gone: another worker may have taken
// over, and its server is not to be stopped.
func (e *execution) run(ctx context.Context) Ending {
	end := e.runInGroup(ctx)
	if len(e.Cleanup) == 0 || isClosed(e.abandoned) {
		return end
	}
	cleaned := e.cleanUp(ctx)
	end.CleanupFailure = cleaned.Reason
	end.Daemons = cleaned.Daemons
	return end
}

// cleanUp runs the cleanup as a job of its own, as the group of the steps has been killed.
func (e *execution) cleanUp(ctx context.Context) Ending {
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	go func() {
		select {
		case <-e.abandoned:
			stop()
		case <-running.Done():
		}
	}()
	job := Job{Dir: e.Dir, Env: e.Env, Steps: []Step{{Name: CleanupStep, Words: e.Cleanup}}, Timeout: e.CleanupTimeout}
	cleanup := execution{Job: job, outputs: e.outputs, abandoned: e.abandoned}
	return cleanup.runInGroup(running)
}

// timeToStop is how long a supervisor may take to end a job that is stopped, with a grace to spare.
func (j Job) timeToStop() time.Duration {
	const toEndGroup = 2 * grace
	if len(j.Cleanup) == 0 {
		return toEndGroup
	}
	return toEndGroup + j.CleanupTimeout + toEndGroup
}

// runInGroup runs the steps in one group, of which only spared daemons are left when it returns.
func (e *execution) runInGroup(ctx context.Context) Ending {
	group, err := newGroup(syscall.SIGKILL)
	if err != nil {
		return Ending{Verdict: Broken, Reason: err.Error()}
	}
	e.group = group
	end := e.runSteps(ctx)
	e.group.close(e.abandoned)
	e.pumps.finish()
	if end.Verdict != Succeeded {
		end.Daemons = daemons()
	}
	return end
}

func (e *execution) runSteps(ctx context.Context) Ending {
	var usage map[string]float64
	for _, step := range e.Steps {
		end := e.runStep(ctx, step)
		if step.Name == CommandStep {
			usage = end.Usage
		} else {
			end.Reason = step.Name + ": " + end.Reason
		}
		if end.Verdict != Succeeded {
			return Ending{Verdict: end.Verdict, Reason: end.Reason, Usage: usage}
		}
	}
	return Ending{Verdict: Succeeded, Usage: usage}
}

func (e *execution) runStep(ctx context.Context, step Step) Ending {
	if ctx.Err() != nil {
		return endedByRequest
	}
	cmd := e.command(step.Words)
	watch := new(stopwatch)
	p, drained, err := e.start(step, cmd, watch)
	if err != nil {
		reason := fmt.Sprintf("cannot start %s: %s", step.Words[0], e.whyNotStarted(cmd, err))
		return Ending{Verdict: Broken, Reason: reason}
	}

	var result exit
	exited := make(chan struct{})
	go func() {
		result = p.wait()
		close(exited)
	}()
	watch.start(p.began)
	end := e.await(ctx, step, p, watch, exited)
	watch.read()
	switch end.Verdict {
	case Succeeded:
		wait(drained, linger)
	case CutOff:
		e.cutOff(exited, drained)
	default:
		e.group.signalAll(syscall.SIGTERM)
		e.finishOff(exited, drained)
	}
	if end.Verdict == Succeeded && result.err != nil {
		end = Ending{Verdict: Failed, Reason: result.err.Error()}
	}

	usage := result.usage(p.began, watch.paused)
	maps.Copy(usage, end.Usage) // the time that a command takes to end after its cut-off says nothing of its setting
	end.Usage = usage
	_, isTimed := end.Usage[WallTime]
	needsTime := step.Name == CommandStep && slices.Contains(e.Needs, WallTime)
	if end.Verdict == Succeeded && needsTime && !isTimed {
		end.Verdict = Cancelled
		end.Reason = fmt.Sprintf("its time is not known, after a pause of %.1fs", watch.paused.Seconds())
	}
	return end
}

// start starts a step's process. drained is closed once no process holds its outputs.
func (e *execution) start(step Step, cmd *exec.Cmd, watch *stopwatch) (p process, drained <-chan struct{}, err error) {
	defer e.pumps.started()
	stdout := watch.guard(e.outputs(step.Name, Stdout))
	stderr := watch.guard(e.outputs(step.Name, Stderr))
	drained, err = e.pumps.connect(cmd, stdout, stderr)
	if err != nil {
		return process{}, nil, err
	}
	p, err = e.group.launch(cmd, e.startMode(step))
	return p, drained, err
}

func (e *execution) startMode(s Step) startMode {
	switch {
	case s.Name != CommandStep:
		return sparingDaemons
	case e.brief && !slices.Contains(e.Needs, MaxRSS):
		return directly
	default:
		return measuringPeak
	}
}

// await waits for a step to exit. If the step must be ended instead, the verdict says why.
func (e *execution) await(ctx context.Context, step Step, p process, watch *stopwatch, exited <-chan struct{}) Ending {
	var limit Limit
	if step.Name == CommandStep {
		limit = e.Limit
	}
	var ticker ticker
	if step.Name == CommandStep && e.Ticks {
		ticker.to = e.outputs(UsageOutput, Stdout)
	}
	for {
		running := watch.read()
		ticker.tick(p, running)
		spent, next := limit.check(p, running)
		if next == 0 && !isClosed(exited) {
			return limit.reached(spent)
		}
		next = min(next, heartbeat)
		if e.Timeout > 0 {
			next = min(next, e.Timeout-running)
		}
		if next <= 0 && !isClosed(exited) {
			return Ending{Verdict: Failed, Reason: fmt.Sprintf("timeout after %v", e.Timeout)}
		}
		select {
		case <-exited:
			return Ending{Verdict: Succeeded}
		case <-ctx.Done():
			return endedByRequest
		case <-time.After(next):
		}
	}
}

// cutOff gives the job's process group only the limit's grace. A process that has left it may be a server with data
// to save, and gets the whole grace, as it does after a success.
func (e *execution) cutOff(exited, drained <-chan struct{}) {
	e.group.signalAll(syscall.SIGTERM)
	graceOver := time.Now().Add(e.Limit.grace())
	wait(exited, time.Until(graceOver))
	wait(drained, time.Until(graceOver))
	e.group.signal(syscall.SIGKILL)
	e.finishOff(exited, drained)
}

// finishOff waits for the job's processes, which have had TERM, and then kills them. All of them share the grace.
func (e *execution) finishOff(exited, drained <-chan struct{}) {
	graceOver, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	for _, done := range []<-chan struct{}{exited, drained} {
		select {
		case <-done:
		case <-graceOver.Done():
		case <-e.abandoned:
		}
	}
	// A server may outlast the step, and hold none of its outputs. Only the table of processes shows it.
	for graceOver.Err() == nil && !isClosed(e.abandoned) && e.group.hasSurvivors() {
		time.Sleep(poll)
	}
	e.group.signalAll(syscall.SIGKILL)
	<-exited
}
