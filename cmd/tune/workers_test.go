//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
)

const lineOfX = "parameters: {x: {type: int, min: 1, max: 99}}\nminimize: value\n"

// heldFrom is a command that prints x, and in the trials from a given one on first waits for the file "go".
func heldFrom(from int) string {
	const script = `[ $1 -lt %d ] || { echo $1 >> waiting; until [ -e go ]; do sleep 0.01; done; }; echo $0`
	return fmt.Sprintf("command: [sh, -c, '"+script+"', '{x}', '{trial.number}']\n", from)
}

func (p project) awaitWaiting() {
	p.Helper()
	p.eventually("a trial waits", func() bool { return p.read("waiting") != "" })
}

func (p project) wantValuesOfX(args ...string) {
	p.Helper()
	for line := range strings.Lines(p.tune(append([]string{"trials", "--format=csv"}, args...)...)) {
		if cells := strings.Split(line, ","); cells[0] != "trial" && cells[2] != cells[3] {
			p.Errorf("a value is not that of its setting: %s", line)
		}
	}
}

func TestProcessesInOneFolderKeepTheirTrialsApart(t *testing.T) {
	reads := func(file string) string { return "command: [sh, -c, 'sleep 0.03; cat " + file + "']\n" }
	for name, config := range map[string]string{
		"a build":       "prepare: [sh, -c, 'echo {x} > build']\n" + reads("build"),
		"a destination": "templates: {app.in: app.cfg}\nparallel: 2\n" + reads("app.cfg"),
		"a slot":        "templates: {app.in: 'app{slot}.cfg'}\n" + reads("app{slot}.cfg"),
		"listed slots":  "templates: {app.in: 'app{slot}.cfg'}\nslots: [a, b]\n" + reads("app{slot}.cfg"),
		"a number":      "templates: {app.in: 'app{trial.number}.cfg'}\n" + reads("app{trial.number}.cfg"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, lineOfX+config+"trials: 6")
			p.write("app.in", "{x}\n")
			for _, c := range []*process{p.start("run"), p.start("run"), p.start("run", "--storage=other.db")} {
				p.wait(c, 0)
			}
			p.wantExactly(6)
			p.wantValuesOfX()
			p.wantValuesOfX("--storage=other.db")
		})
	}
}

func TestTheSlotOfADeadProcessIsFree(t *testing.T) {
	p := newProject(t, lineOfX+heldFrom(1)+"slots: [a]\ntrials: 2")
	first := p.start("run")
	p.awaitWaiting()
	second := p.start("run")
	p.eventually("the second has a trial", func() bool { return p.states() == "rr" })
	if p.read("waiting") != "1\n" {
		t.Error("two trials have the one slot")
	}
	p.signal(first, syscall.SIGKILL)
	p.wait(first, -1)
	p.write("go", "")
	p.wait(second, 0)
	p.wantExactly(2)
}

func TestARunningTrialHoldsTheSetUp(t *testing.T) {
	p := newProject(t, lineOfX+"command: ./train {x}\ntrials: 3\nstorage: "+filepath.Join(t.TempDir(), "tune.db"))
	p.write("train", "#!/bin/sh\necho > waiting; until [ -e go ]; do sleep 0.01; done; echo $1")
	first := p.start("run")
	p.awaitWaiting()

	elsewhere := newProject(t, p.read("config.yaml"))
	elsewhere.write("train", "#!/bin/sh\necho 0")
	for want, c := range map[string]*process{
		"the command was":            p.start("run", "--", "echo", "-{x}"),
		"the file train has changed": elsewhere.start("run"),
	} {
		p.wait(c, 2)
		if !strings.Contains(c.stderr.String(), want) {
			t.Error(&c.stderr)
		}
	}
	p.write("go", "")
	p.wait(first, 0)
	p.wantValuesOfX()
}

func TestALiveWorkerStopsAtAnotherSetUp(t *testing.T) {
	p := newProject(t, lineOfX+heldFrom(2)+"trials: 9")
	first := p.start("run")
	p.awaitWaiting()
	second := p.start("run", "--keep-history", "--trials=3", "--", "echo", "-{x}")
	p.eventually("the second has run", func() bool { return p.states() == "crc" })
	p.write("go", "")
	p.wait(first, 2)
	if p.states() != "ccc" || !strings.Contains(first.stderr.String(), "another process has changed") {
		t.Errorf("the states are %s:\n%s", p.states(), &first.stderr)
	}
	p.wait(second, 0)
}

func TestALiveWorkerFollowsNewBounds(t *testing.T) {
	p := newProject(t, lineOfX+heldFrom(2)+"trials: 8")
	worker := p.start("run")
	p.awaitWaiting()
	p.write("config.yaml", strings.Replace(p.read("config.yaml"), "min: 1, max: 99", "min: 200, max: 300", 1))
	p.tune("ask")
	p.write("go", "")
	p.wait(worker, 0)
	trials := p.trials()
	for _, trial := range trials[2:] {
		if trial.Point["x"].(float64) < 200 {
			t.Errorf("trial %d is at %v", trial.Number, trial.Point)
		}
	}
	if len(trials) != 9 {
		t.Errorf("there are %d trials", len(trials))
	}
}

func TestRepeatsOfAnotherSetUpDoNotCount(t *testing.T) {
	p := newProject(t, lineOfX+"repeats: 3\ntrials: 1")
	const script = "[ ! -e once ] || { echo > waiting; sleep 1000; }; echo > once; echo value: 1000ms"
	c := p.start("run", "--", "sh", "-c", script, "{x}")
	p.awaitWaiting()
	p.signal(c, syscall.SIGINT)
	p.wait(c, 130)
	p.tune("run", "--", "echo", "{x}")
	if trial := p.trials()[0]; trial.Value() != trial.Point["x"] || len(trial.Repeats) != 3 {
		t.Errorf("the trial is %+v", trial)
	}
}

func TestEachDatabaseHasItsOwnLogs(t *testing.T) {
	p := newProject(t, lineOfX+"trials: 1")
	urls := []string{testenv.Postgres(t), testenv.Postgres(t)}
	for i, url := range urls {
		p.tune("run", "--storage", url, "--", "sh", "-c", fmt.Sprint("echo ", i), "{x}")
	}
	for i, url := range urls {
		if log := p.tune("logs", "1", "--storage", url); log != fmt.Sprintln(i) {
			t.Errorf("database %d has the log %q", i, log)
		}
	}
}

func TestAResultThatCannotBeStoredIsKeptForTheNextStart(t *testing.T) {
	url := testenv.Postgres(t)
	p := newProject(t, lineOfX+heldFrom(1)+"trials: 2\nparallel: 2\nstorage: "+url)
	c := p.start("run")
	p.eventually("both trials run", func() bool { return len(p.read("waiting")) == 4 })
	testenv.SQL(t, url, "ALTER TABLE tune_commits RENAME TO broken")
	p.write("go", "")
	p.wait(c, 1)
	if strings.Count(c.stderr.String(), "kept for the next start") != 2 {
		t.Error(&c.stderr)
	}
	testenv.SQL(t, url, "ALTER TABLE broken RENAME TO tune_commits")
	p.tune("run")
	p.wantExactly(2)
	p.wantValuesOfX()
	if len(p.read("waiting")) != 4 {
		t.Errorf("the runs were %q", p.read("waiting"))
	}
}

// format1Project has a study of format 1, and returns the configuration that it was made with.
func format1Project(t *testing.T) (project, string) {
	t.Helper()
	p := newProject(t, "")
	stored, err := os.ReadFile(root + "/storage/testdata/v1.db")
	p.check(err)
	p.write("tune.db", string(stored))
	p.write("train.sh", "#!/bin/sh\necho loss: 9 latency: 1ms")
	return p, `
name: every-kind
parameters:
  x:     {type: float, min: 0, max: 1, default: 0.5}
  kind:  {type: choice, values: [a, b é, =c], default: a}
  depth: {type: int, min: 1, max: 12, default: 2}
  fast:  {type: bool, if_true: --fast, if_false: "", default: false}
  rate:  {type: float, min: 1e-4, max: 0.1, log: true, default: 0.01, when: kind == "a"}
  size:  {type: choice, values: [16, 32, 64], default: 32}
rules: [depth * size <= 256]
minimize: loss
constraints: [latency <= 55]
metrics: {loss: {take: best}}
command: ./train.sh {x} {kind} {trial.number} {trial.seed} {depth} {fast} {rate} {size}
env: {DEPTH: "{depth}", MODE: quick}
trials: 13`
}

func TestAStudyOfFormat1ResumesIfItsDefinitionAgrees(t *testing.T) {
	p, config := format1Project(t)
	p.write("config.yaml", strings.Replace(config, "MODE: quick", "MODE: slow", 1))
	p.wait(p.start("run"), 2)
	p.write("config.yaml", config)
	if output := p.tune("run"); !strings.Contains(output, "fresh runs of each") {
		t.Errorf("the confirmation is lost:\n%s", output)
	}
	if trials := p.trials(); trials[len(trials)-1].State != bayesopt.Complete || len(trials) != 17 {
		t.Errorf("the states are %s", p.states())
	}
	p.write("train.sh", "#!/bin/sh\necho loss: 0 latency: 1ms")
	p.wait(p.start("run"), 2)
}

func TestASecretLeavesTheFolderOfAKilledTrial(t *testing.T) {
	t.Setenv("TOK", "s3cret")
	p := newProject(t, lineOfX+heldFrom(1)+"templates: {app.in: '{trial.dir}/app.cfg'}\ntrials: 1")
	p.write("app.in", "{x} {env.TOK}")
	killed := p.start("run")
	p.awaitWaiting()
	p.signal(killed, syscall.SIGKILL)
	p.wait(killed, -1)
	p.write("go", "")
	p.tune("run")
	for _, folder := range []string{"1", "1.earlier-1"} {
		if kept := p.read("tune.db-trials/default/" + folder + "/app.cfg"); !strings.HasSuffix(kept, " {env.TOK}") {
			t.Errorf("the template in %s is %q", folder, kept)
		}
	}
}
