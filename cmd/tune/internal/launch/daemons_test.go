//go:build linux && cgo

package launch

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tune/tune/internal/testenv"
)

// shellFunctions are for the scripts of these tests. A server writes its id to the file that its first word names,
// and the further words start it.
const shellFunctions = `
await() { until [ -s "$1" ]; do sleep 0.01; done; }
server() { name=$1; shift; ("$@" sh -c 'echo $$ > $0; exec sleep 1000' "$name" >/dev/null 2>&1 &); await "$name"; }
`

func script(step, text string) Step {
	return Step{Name: step, Words: []string{"sh", "-c", shellFunctions + text}}
}

// A yard is the folder in which a test's jobs run.
type yard struct {
	*testing.T
	dir string
}

func newYard(t *testing.T) yard {
	testenv.Program(t, "setsid")
	y := yard{T: t, dir: t.TempDir()}
	t.Cleanup(func() {
		Close()
		for _, name := range y.living() {
			_ = syscall.Kill(y.pid(name), syscall.SIGKILL)
		}
	})
	return y
}

func (y yard) run(ctx context.Context, steps ...Step) Ending {
	job := Job{Dir: y.dir, Steps: steps, Timeout: time.Minute}
	return Local{}.Run(ctx, job, func(string, int) io.Writer { return io.Discard })
}

func (y yard) pid(name string) int {
	content, _ := os.ReadFile(filepath.Join(y.dir, name))
	return number(strings.TrimSpace(string(content)))
}

// living lists the servers that run. A zombie has no working directory.
func (y yard) living() []string {
	files, _ := os.ReadDir(y.dir)
	var names []string
	for _, file := range files {
		if _, err := os.Readlink("/proc/" + strconv.Itoa(y.pid(file.Name())) + "/cwd"); err == nil {
			names = append(names, file.Name())
		}
	}
	return names
}

func (y yard) want(end Ending, verdict Verdict, living ...string) {
	y.Helper()
	if got := y.living(); end.Verdict != verdict || !slices.Equal(got, living) {
		y.Errorf("the job ended as %+v, and left %q, want %q", end, got, living)
	}
}

func TestOnlyTheDaemonsOfPrepareAndVerifyOutliveAJob(t *testing.T) {
	y := newYard(t)
	var steps []Step
	for _, name := range []string{PrepareStep, CommandStep, VerifyStep} {
		const servers = "server STEP-daemon setsid; server STEP-child; server STEP-group timeout 1000"
		steps = append(steps, script(name, strings.ReplaceAll(servers, "STEP", name)))
	}
	y.want(y.run(t.Context(), steps...), Succeeded, "prepare-daemon", "verify-daemon")

	end := y.run(t.Context(), script(CommandStep, "server next-daemon setsid"))
	y.want(end, Succeeded, "prepare-daemon", "verify-daemon")
	Close()
	y.want(end, Succeeded, "prepare-daemon", "verify-daemon")
}

func TestADaemonBelongsToItsStepWheneverItStarts(t *testing.T) {
	y := newYard(t)
	end := y.run(t.Context(),
		script(PrepareStep, "(await command; server of-prepare setsid) >/dev/null 2>&1 &"),
		script(CommandStep, "echo go > command; await of-prepare; (await verify; server of-command setsid) >&- 2>&- &"),
		script(VerifyStep, "echo go > verify; await of-command"),
	)
	y.want(end, Succeeded, "of-prepare")
}

func TestADaemonOutlivesAStepThatFailsOrIsStopped(t *testing.T) {
	y := newYard(t)
	leader := script(PrepareStep, "server in-its-session; exit 3")
	leader.Words = append([]string{"setsid"}, leader.Words...)
	end := y.run(t.Context(), leader)
	y.want(end, Failed, "in-its-session")
	if end.Reason != "prepare: exit status 3" {
		t.Errorf("the reason is %q", end.Reason)
	}
	if want := []int{y.pid("in-its-session")}; !slices.Equal(end.Daemons, want) {
		t.Errorf("it names the daemons %v, want %v", end.Daemons, want)
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	job := Job{Dir: y.dir, Steps: []Step{script(PrepareStep, "server stopped setsid; server child; echo; sleep 1000")}}
	stopAtOutput := writerFunc(func([]byte) error {
		stop()
		return nil
	})
	end = Local{}.Run(ctx, job, func(string, int) io.Writer { return stopAtOutput })
	y.want(end, Cancelled, "in-its-session", "stopped")
}

func TestALaterStepSeesAServerGo(t *testing.T) {
	y := newYard(t)
	const stopServer = `kill $(cat server); while kill -0 $(cat server); do sleep 0.01; done; rm server`
	end := y.run(t.Context(),
		script(PrepareStep, "server server setsid"),
		script(CommandStep, stopServer+"; server server"),
		script(VerifyStep, stopServer),
	)
	y.want(end, Succeeded)
}

func TestTheCleanupRunsHoweverAJobEnds(t *testing.T) {
	const stopServer = `kill $(cat server); while kill -0 $(cat server); do sleep 0.01; done`
	for name, c := range map[string]struct {
		command string
		job     Job
		want    Verdict
	}{
		"a success": {command: "true", want: Succeeded},
		"a failure": {command: "false", want: Failed},
		"a timeout": {command: "sleep 1000", job: Job{Timeout: 2 * time.Second}, want: Failed},
		"a cut-off": {command: "sleep 1000", job: Job{Limit: Limit{Metric: WallTime}}, want: CutOff},
		"a stop":    {command: "echo; sleep 1000", want: Cancelled},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			stopAtOutput := writerFunc(func([]byte) error {
				stop()
				return nil
			})
			job := c.job
			job.Dir = y.dir
			job.Steps = []Step{script(PrepareStep, "server server setsid"), script(CommandStep, c.command)}
			job.Cleanup = script(CleanupStep, stopServer).Words
			job.CleanupTimeout = time.Minute
			end := Local{}.Run(ctx, job, func(string, int) io.Writer { return stopAtOutput })
			y.want(end, c.want)
			if end.CleanupFailure != "" || end.Daemons != nil {
				t.Errorf("the job ended as %+v", end)
			}
		})
	}
}

func TestACleanupThatHangsIsEndedAndCostsNoResult(t *testing.T) {
	y := newYard(t)
	job := Job{
		Dir:            y.dir,
		Steps:          []Step{script(PrepareStep, "server server setsid"), script(CommandStep, "true")},
		Cleanup:        []string{"sleep", "1000"},
		CleanupTimeout: 50 * time.Millisecond,
	}
	end := Local{}.Run(t.Context(), job, func(string, int) io.Writer { return io.Discard })
	y.want(end, Succeeded, "server")
	if end.CleanupFailure != "cleanup: timeout after 50ms" || !slices.Equal(end.Daemons, []int{y.pid("server")}) {
		t.Errorf("the job ended as %+v", end)
	}
}
