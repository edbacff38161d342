package windowstest

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/tune/tune/internal/testenv"
)

// patience is how long a test waits for what must happen.
const patience = 2 * time.Minute

// A project is a folder with a config.yaml. Its name has a space, as many on Windows do.
type project struct {
	*testing.T
	dir string
}

// newProject tunes this executable in a role.
func newProject(t *testing.T, role, argument, config string) project {
	t.Helper()
	p := project{t, filepath.Join(t.TempDir(), "my project")}
	p.check(os.Mkdir(p.dir, 0o777))
	command, err := json.Marshal([]string{self(), role, argument})
	p.check(err)
	p.write("config.yaml", "minimize: value\nseed: 1\ncommand: "+string(command)+"\n"+config)
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(name, content string) {
	p.Helper()
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o666))
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(p.Context(), testenv.Variable(p, "TUNE_TEST_BINARY", "a build of tune"), args...)
	cmd.Dir = p.dir
	cmd.Stderr = p.Output()
	return cmd
}

func (p project) tune(args ...string) []byte {
	p.Helper()
	output, err := p.command(args...).Output()
	p.check(err)
	return output
}

type trial struct {
	Number        int
	State, Reason string
	Params        map[string]any
	Metrics       map[string]float64
}

func (p project) trials() (all []trial) {
	p.Helper()
	for line := range bytes.Lines(p.tune("trials", "--format", "json")) {
		var t trial
		p.check(json.Unmarshal(line, &t))
		all = append(all, t)
	}
	return all
}

// hangingProcesses waits until all generations of a trial hang. Their handles keep the ids from being used again.
func (p project) hangingProcesses() (handles []windows.Handle) {
	p.Helper()
	var files []string
	for giveUp := time.Now().Add(patience); len(files) < generations; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(giveUp) {
			p.Fatalf("only these processes have started: %v", files)
		}
		files, _ = filepath.Glob(filepath.Join(p.dir, "*.pid"))
	}
	for _, file := range files {
		pid, err := strconv.Atoi(strings.TrimSuffix(filepath.Base(file), ".pid"))
		p.check(err)
		handle, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
		p.check(err)
		p.Cleanup(func() { _ = windows.CloseHandle(handle) })
		handles = append(handles, handle)
	}
	return handles
}

func (p project) awaitEnd(processes []windows.Handle) {
	p.Helper()
	event, err := windows.WaitForMultipleObjects(processes, true, uint32(patience.Milliseconds()))
	p.check(err)
	if event == uint32(windows.WAIT_TIMEOUT) {
		p.Fatal("a process has outlived its trial")
	}
}

const twelveTrials = `
parameters: {x: {type: float, min: 0, max: 10}}
env: {TRIAL: "{trial.number}"}
trials: 12
`

func TestACampaignOfTwoWorkersFindsTheMinimumAndReports(t *testing.T) {
	p := newProject(t, "parabola", "{x}", twelveTrials)
	p.tune("run", "--parallel", "2")
	var best trial
	p.check(json.Unmarshal(p.tune("best", "--format", "json"), &best))
	if x, _ := best.Params["x"].(float64); math.Abs(x-3) > 0.2 {
		t.Errorf("the best trial is %+v", best)
	}
	p.tune("report")
	_, err := os.Stat(filepath.Join(p.dir, "report.html"))
	p.check(err)
}

func TestATimeoutEndsTheWholeTreeOfProcesses(t *testing.T) {
	p := newProject(t, "hang", "{x}", "parameters: {x: {type: int, min: 0, max: 1, default: 1}}\ntrials: 1\ntimeout: 20s")
	run := p.command("run")
	p.check(run.Start())
	p.awaitEnd(p.hangingProcesses())
	_ = run.Wait() // no trial has succeeded
	got := p.trials()
	if len(got) != 1 || got[0].State != "failed" || !strings.Contains(got[0].Reason, "timeout") {
		t.Errorf("the trials are %+v", got)
	}
}

func TestAKilledCampaignLeavesNoProcessAndResumesOnItsPath(t *testing.T) {
	unbroken := newProject(t, "parabola", "{x}", twelveTrials)
	unbroken.tune("run")

	p := newProject(t, "parabola", "{x}", twelveTrials)
	p.write(holdFile, "")
	run := p.command("run")
	p.check(run.Start())
	processes := p.hangingProcesses()
	p.check(run.Process.Kill())
	p.awaitEnd(processes)
	_ = run.Wait() // it was killed
	p.check(os.Remove(filepath.Join(p.dir, holdFile)))
	p.tune("run")

	got, want := p.trials(), unbroken.trials()
	if len(got) != 12 {
		t.Fatalf("there are %d trials", len(got))
	}
	for i, is := range got {
		if is.State != "complete" || !reflect.DeepEqual(is.Params, want[i].Params) {
			t.Errorf("a trial is %+v, and not %+v", is, want[i])
		}
	}
}

func TestAVariableIsUnsetWhateverItsCase(t *testing.T) {
	t.Setenv("Inherited", "yes")
	p := newProject(t, "print", "INHERITED", `
parameters:
  on: {type: bool, default: false}
  x: {type: int, min: 1, max: 9, when: "on"}
env: {INHERITED: "{x}", ON: "{on}"}
trials: 1
`)
	p.tune("run")
	if got := p.trials(); got[0].State != "complete" || got[0].Metrics["value"] != 0 {
		t.Errorf("the trials are %+v", got)
	}
}
