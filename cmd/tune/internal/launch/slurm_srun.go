package launch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// ownWords make srun start one task whose input and outputs are tune's. They beat srun's variables.
var ownWords = []string{
	"--nodes=1", "--ntasks=1", "--input=all", "--output=all", "--error=all", "--job-name=tune", "--export=ALL",
}

// ownVariables would make srun start more tasks, share devices, or rework the output.
var ownVariables = []string{
	"SLURM_NTASKS_PER_NODE", "SLURM_NTASKS_PER_SOCKET", "SLURM_NTASKS_PER_CORE", "SLURM_NTASKS_PER_GPU",
	"SLURM_STDINMODE", "SLURM_STDOUTMODE", "SLURM_STDERRMODE", "SLURM_LABELIO", "SLURM_UNBUFFEREDIO", "SLURM_OVERLAP",
}

func (p placement) submit(ctx context.Context, j Job, outputs Outputs) submission {
	cannotStart := func(err error) submission {
		return submission{end: &Ending{Verdict: Broken, Reason: "cannot start srun: " + err.Error()}}
	}
	// TERM makes srun end its job, queued or running. After KILL the job would live on.
	g, err := newGroup(syscall.SIGTERM)
	if err != nil {
		return cannotStart(err)
	}
	defer g.release()
	running, err := p.startSrun(g, j.Dir)
	if err != nil {
		return cannotStart(err)
	}
	j.Env = slices.Concat(p.env, j.Env)
	return running.follow(ctx, request{Job: &j, GPUs: p.gpus, Last: true}, outputs)
}

// An srun is one that has started, with a supervisor as its task.
type srun struct {
	cmd      *exec.Cmd
	group    *group
	stdin    io.Writer
	stdout   io.Reader
	messages *bytes.Buffer // its standard error
}

func (p placement) startSrun(g *group, dir string) (srun, error) {
	self, err := os.Executable()
	if err != nil {
		return srun{}, err
	}
	words := slices.Concat(ownWords, p.words, []string{self, superviseOnSlurm})
	cmd := exec.Command("srun", words...) //nolint:noctx // a context would KILL it
	messages := new(bytes.Buffer)
	cmd.Dir = dir
	cmd.Stderr = messages
	cmd.Env = withoutVariables(cmd.Environ(), slices.Concat(ownVariables, p.unset, []string{storageVariable})...)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr); err != nil {
		return srun{}, err
	}
	return srun{cmd: cmd, group: g, stdin: stdin, stdout: stdout, messages: messages}, g.start(cmd)
}

// follow sends the supervisor its request, and passes on the job's output until srun has ended.
func (r srun) follow(ctx context.Context, job request, outputs Outputs) submission {
	running, stop := context.WithCancel(ctx)
	defer stop()
	started := make(chan struct{})
	finished := make(chan struct{})
	supervisor := newLink(r.stdin, &frameReader{from: bufio.NewReader(r.stdout)})
	go supervisor.ask(running, job, finished)

	var s submission
	go func() {
		defer close(finished)
		s.end, s.lost = supervisor.receive(outputs, func() { close(started) })
		if s.damaged() {
			stop()
		}
		r.wait()
	}()
	select {
	case <-finished:
	case <-running.Done():
		if isClosed(started) { // the supervisor gives the program its grace, and cleans up
			wait(finished, job.Job.timeToStop())
		}
		r.group.signal(syscall.SIGTERM)
		<-finished
	}

	_, _ = outputs("srun", Stderr).Write(r.messages.Bytes())
	s.started = isClosed(started)
	s.stopped = ctx.Err() != nil
	s.messages = r.messages.String()
	return s
}

func (r srun) wait() {
	_, _ = io.Copy(io.Discard, r.stdout)
	err := r.cmd.Wait()
	if err != nil && r.messages.Len() == 0 {
		fmt.Fprintln(r.messages, "srun ended with", err)
	}
}
