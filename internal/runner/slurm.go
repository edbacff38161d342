package runner

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tune/tune/internal/text"
)

// Under Slurm, srun starts this same program on a node, as a supervisor. That takes the job on its standard
// input, runs it as a local one is run, and sends back frames. So the queue is not timed, the usage is the
// program's own, and only the supervisor's last frame, never srun's status, says that a job is complete.

// SuperviseCommand is the hidden command of tune that calls Supervise.
const SuperviseCommand = "supervise"

// A frame is a line of JSON after a mark, which sets it apart from what a site's prolog may print.
type frame struct {
	Step   string  `json:",omitempty"`
	Output int     `json:",omitempty"`
	Data   []byte  `json:",omitempty"`
	End    *ending `json:",omitempty"`
}

const frameMark = "tune-frame "

// Supervise runs the job that comes in, and stops it when the input ends. ctx ends when Slurm sends a signal.
func Supervise(ctx context.Context, in io.Reader, out io.Writer) error {
	var j job
	if err := json.NewDecoder(in).Decode(&j); err != nil {
		return fmt.Errorf("no job came in: %w", err)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, in)
		stop()
	}()
	var mu sync.Mutex
	send := func(f frame) error {
		line, _ := json.Marshal(f)
		mu.Lock()
		defer mu.Unlock()
		_, err := fmt.Fprintf(out, "\n%s%s\n", frameMark, line)
		return err
	}
	if err := send(frame{}); err != nil {
		return err
	}
	end := runHere(running, j, func(step string, output int) io.Writer {
		return frameWriter(func(p []byte) error { return send(frame{Step: step, Output: output, Data: p}) })
	})
	// Slurm signals every process of a job that it cancels. The program may have been quicker to get it, and exit 0.
	if wait(ctx.Done(), 100*time.Millisecond); ctx.Err() != nil {
		end.Verdict, end.Reason = cancelled, "Slurm cancelled the job"
	}
	return send(frame{End: &end})
}

type frameWriter func([]byte) error

func (send frameWriter) Write(p []byte) (int, error) { return len(p), send(p) }

// slurm holds the user's options of srun.
type slurm []string

func (options slurm) run(ctx context.Context, j job, outputs sink) ending {
	cannot := func(err error) ending { return ending{Verdict: broken, Reason: "cannot start srun: " + err.Error()} }
	self, err := os.Executable()
	if err != nil {
		return cannot(err)
	}
	// TERM makes srun end its job, queued or running. After KILL the job would live on.
	g, err := newGroup(syscall.SIGTERM)
	if err != nil {
		return cannot(err)
	}
	defer g.close()
	words := slices.Concat([]string{"--nodes=1", "--ntasks=1", "--exact", "--job-name=tune", "--export=ALL"}, options, []string{self, SuperviseCommand})
	if os.Getenv("SLURM_STEP_ID") != "" { // tune's own step holds the processors
		words = slices.Insert(words, 0, "--overlap")
	}
	var messages bytes.Buffer
	srun := exec.Command("srun", words...) //nolint:noctx // a context would KILL it
	srun.Dir, srun.Stderr = j.Dir, &messages
	in, inErr := srun.StdinPipe()
	out, err := srun.StdoutPipe()
	if err = cmp.Or(inErr, err); err == nil {
		err = g.start(srun)
	}
	if err != nil {
		return cannot(err)
	}
	go func() { _ = json.NewEncoder(in).Encode(j) }()

	var end *ending
	started, finished := make(chan struct{}), make(chan struct{})
	go func() {
		end = receive(out, outputs, sync.OnceFunc(func() { close(started) }))
		err = srun.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-ctx.Done():
		if isClosed(started) { // the supervisor gives the program its grace
			_ = in.Close()
			wait(finished, 2*grace)
		}
		g.signal(syscall.SIGTERM)
		<-finished
	}
	_, _ = outputs("srun", 1).Write(messages.Bytes())
	return options.judge(end, ctx.Err() != nil, isClosed(started), messages.String(), err)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// receive passes on the supervisor's output, and returns its last word if that came.
func receive(from io.Reader, outputs sink, started func()) (end *ending) {
	for lines := bufio.NewReader(from); ; {
		line, err := lines.ReadBytes('\n')
		var f frame
		if _, body, marked := bytes.Cut(line, []byte(frameMark)); marked && json.Unmarshal(body, &f) == nil {
			started()
			_, _ = outputs(f.Step, f.Output).Write(f.Data)
			end = cmp.Or(f.End, end)
		}
		if err != nil {
			return end
		}
	}
}

func (options slurm) judge(end *ending, stopped, started bool, messages string, exit error) ending {
	var errorLines []string
	for line := range strings.Lines(messages) {
		if !strings.Contains(line, "waiting for resources") && !strings.Contains(line, "has been allocated") {
			errorLines = append(errorLines, strings.TrimSpace(line))
		}
	}
	said := cmp.Or(text.Clip(strings.Join(errorLines, "; "), 600), fmt.Sprint("srun ended with ", exit))
	ownLimit := slices.ContainsFunc(options, func(o string) bool { return strings.HasPrefix(o, "-t") || strings.HasPrefix(o, "--time") })
	lower := strings.ToLower(messages)
	switch {
	case ownLimit && strings.Contains(lower, "due to time limit"), strings.Contains(lower, "oom-kill"), strings.Contains(lower, "oom_kill"):
		return ending{Verdict: failed, Reason: said} // the setting needs more than the user allows
	case end != nil && !strings.Contains(messages, "CANCELLED"):
		return *end
	case stopped:
		return ending{Verdict: cancelled, Reason: "cancelled"}
	case started || len(errorLines) < strings.Count(messages, "\n") && !strings.Contains(messages, "execve"),
		strings.Contains(lower, "cancelled"), strings.Contains(lower, "revoked"):
		return ending{Verdict: cancelled, Reason: "Slurm cancelled or lost the job: " + said}
	case strings.Contains(messages, "execve"):
		return ending{Verdict: broken, Reason: "the node cannot start tune, which must be at the same path there: " + said}
	default:
		return ending{Verdict: broken, Reason: "Slurm refused the job: " + said}
	}
}
