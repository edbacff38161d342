//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tune/tune/internal/testenv"
)

// oneTrial is a campaign that runs a piece of shell once.
func oneTrial(script, rest string) string {
	return fmt.Sprintf("parameters: {x: {type: int, min: 1, max: 9}}\n"+
		"command: [sh, -c, '%s', sh, '{x}']\ntrials: 1\n%s", script, rest)
}

// held is a script whose first run notes its supervisor, and waits for the file go.
const held = `echo $PPID >> runs; until [ -e go ]; do sleep 0.01; done;`

// pause is longer than a supervisor takes for a busy machine.
const pause = 700 * time.Millisecond

func (p project) startHeld() (c *process, supervisor int) {
	p.Helper()
	c = p.start("run")
	p.eventually("the trial runs", func() bool { return strings.HasSuffix(p.read("runs"), "\n") })
	supervisor, err := strconv.Atoi(strings.TrimSpace(p.read("runs")))
	p.check(err)
	return c, supervisor
}

func (p project) runs() int { return strings.Count(p.read("runs"), "\n") }

func TestATrialIsTimedWhileTuneIsStopped(t *testing.T) {
	t.Parallel()
	// It prints more than a pipe holds, and ends before tune goes on.
	p := newProject(t, oneTrial(held+"seq 200000; echo $$ > done", "minimize: wall_time"))
	began := time.Now()
	c, _ := p.startHeld()
	p.signal(c, syscall.SIGSTOP)
	p.write("go", "")
	p.eventually("the program has been reaped", func() bool {
		_, err := os.Stat("/proc/" + strings.TrimSpace(p.read("done")))
		return err != nil
	})
	longest := time.Since(began) + pause/2
	time.Sleep(pause)
	p.signal(c, syscall.SIGCONT)
	p.wait(c, 0)
	wall := p.trials()[0].Metrics["wall_time"]
	if p.runs() != 1 || wall <= 0 || wall > longest.Seconds() || !strings.HasSuffix(p.tune("logs", "1"), "\n200000\n") {
		t.Errorf("there were %d runs, and the time is %v of at most %v", p.runs(), wall, longest)
	}
}

// A stopped supervisor sees what it would see of a suspended machine.
func TestATimeThatIsNotKnownIsNotStored(t *testing.T) {
	t.Parallel()
	for objective, runs := range map[string]int{"wall_time": 2, "loss": 1} {
		t.Run(objective, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, oneTrial(held+"echo loss: 1", "timeout: 2s\nnoisy: false\nminimize: "+objective))
			c, supervisor := p.startHeld()
			p.check(syscall.Kill(supervisor, syscall.SIGSTOP))
			time.Sleep(3 * pause) // past the timeout
			p.check(syscall.Kill(supervisor, syscall.SIGCONT))
			time.Sleep(pause / 10)
			p.write("go", "")
			p.wait(c, 0)
			_, timed := p.trials()[0].Metrics["wall_time"]
			if p.states() != "c" || p.runs() != runs || timed != (objective == "wall_time") {
				t.Errorf("after %d runs the trial is %+v", p.runs(), p.trials()[0])
			}
		})
	}
}

func TestATrialThatWaitedForAStoppedTuneRunsAgain(t *testing.T) {
	t.Parallel()
	// The supervisor holds 32 MiB. The count of bytes that the program has written shows when it is stuck.
	p := newProject(t, oneTrial(held+"echo $$ > pid; exec head -c 40000000 /dev/zero", "minimize: wall_time"))
	c, _ := p.startHeld()
	p.signal(c, syscall.SIGSTOP)
	p.write("go", "")
	p.eventually("the supervisor is full", func() bool {
		var read, written int
		counts, _ := os.ReadFile("/proc/" + strings.TrimSpace(p.read("pid")) + "/io")
		_, _ = fmt.Sscanf(string(counts), "rchar: %d\nwchar: %d", &read, &written)
		return written > 32<<20
	})
	time.Sleep(2 * pause)
	p.signal(c, syscall.SIGCONT)
	p.wait(c, 0)
	if p.states() != "c" || p.runs() != 2 {
		t.Errorf("after %d runs the trial is %+v", p.runs(), p.trials()[0])
	}
}

func TestATrialWhoseSupervisorIsKilledRunsAgain(t *testing.T) {
	t.Parallel()
	p := newProject(t, oneTrial(held+"echo loss: 1", "minimize: loss"))
	c, supervisor := p.startHeld()
	p.check(syscall.Kill(supervisor, syscall.SIGKILL))
	p.eventually("it runs again", func() bool { return p.runs() == 2 })
	p.write("go", "")
	p.wait(c, 0)
	p.wantExactly(1)
	p.wantNoProcessLeft()
}

func TestThePeakOfABriefProgramIsItsOwn(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
parameters: {m: {type: int, min: 1, max: 30}}
command: dd if=/dev/zero of=/dev/null bs={m}M count=1
minimize: max_rss
trials: 30`)
	p.tune("run")
	p.wantExactly(30)
	for _, trial := range p.trials() {
		buffer, err := strconv.ParseFloat(fmt.Sprint(trial.Point["m"]), 64)
		p.check(err)
		if rest := trial.Metrics["max_rss"]/(1<<20) - buffer; rest < 0 || rest > 3 {
			t.Errorf("with %v MiB the peak is %v", buffer, trial.Metrics["max_rss"])
		}
	}
}

func TestTheProgramGetsExactlyItsEnvironment(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
parameters: {x: {type: int, min: 7, max: 8}}
command: env
env: {app.level: "{x}", EMPTY: ""}
minimize: wall_time
trials: 1`)
	c := p.command("run")
	c.Env = append(c.Env, "TUNE_STORAGE=tune.db", "BYTES=\xff", "PYTHONUNBUFFERED=0")
	p.check(c.Start())
	p.wait(c, 0)
	got := "\n" + p.read("tune.db-trials/default/1/output.log")
	level := fmt.Sprint("app.level=", p.trials()[0].Point["x"])
	for _, want := range []string{level, "EMPTY=", "BYTES=\xff", "PYTHONUNBUFFERED=0"} {
		if !strings.Contains(got, "\n"+want+"\n") {
			t.Errorf("it lacks %q", want)
		}
	}
	for _, unwanted := range []string{"TUNE_STORAGE=", "TUNE_INTERNAL", "PYTHONUNBUFFERED=1"} {
		if strings.Contains(got, "\n"+unwanted) {
			t.Errorf("it has %s", unwanted)
		}
	}
}

func TestNoDescendantIsLeft(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "setsid")
	// One descendant has a group of its own, and the other a session, and no parent.
	// That one is a server: it holds no output of the trial's, and takes a while to shut down.
	const scatter = `timeout 1000 sh -c "echo > group; sleep 1000" | tail & ` +
		`(setsid sh -c "trap \"sleep 0.2; echo > saved; exit\" TERM; sleep 1000 & echo > session; wait" ` +
		`>/dev/null 2>&1 &); ` +
		`until [ -e group -a -e session ]; do sleep 0.01; done; echo loss: 1; echo > ready;`
	for name, test := range map[string]struct {
		script, config string
		signal         syscall.Signal
		status         int
	}{
		"end":       {},
		"timeout":   {script: "wait", config: "timeout: 2s", status: 1},
		"interrupt": {script: "wait", signal: syscall.SIGINT, status: 130},
		"kill":      {script: "wait", signal: syscall.SIGKILL, status: -1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, oneTrial(scatter+test.script, "minimize: loss\n"+test.config))
			c := p.start("run")
			if test.signal != 0 {
				p.eventually("the descendants run", func() bool { return p.read("ready") != "" })
				p.signal(c, test.signal)
			}
			p.wait(c, test.status)
			p.wantNoProcessLeft()
			if test.signal != syscall.SIGKILL && p.read("saved") == "" {
				t.Error("the server got no TERM, or no time to act on it")
			}
		})
	}
}

func TestNoZombiesGatherUnderProcessOne(t *testing.T) {
	t.Parallel()
	asProcessOne := []string{"--pid", "--fork", "--mount-proc"}
	if exec.CommandContext(t.Context(), "unshare", append(asProcessOne, "true")...).Run() != nil {
		t.Skip("it needs the right to make namespaces")
	}
	// Each trial counts the zombies, and leaves orphans: one that has ended, and one that runs.
	p := newProject(t, bowl(`cat /proc/[0-9]*/stat | grep ") Z " >> zombies; (true &); (sleep 1000 &);`, "trials: 5"))
	p.system(append(append([]string{"unshare"}, asProcessOne...), "tune", "run", "-c", p.dir+"/config.yaml")...)
	p.wantExactly(5)
	if zombies := p.read("zombies"); zombies != "" {
		t.Error(zombies)
	}
}
