//go:build linux && cgo

package main

import (
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tune/tune/internal/testenv"
)

// interruptAt stops a command of tune's once a file has been written, and returns what it said.
func (p project) interruptAt(file string, args ...string) string {
	p.Helper()
	c := p.start(args...)
	p.eventually(file+" is written", func() bool { return p.read(file) != "" })
	p.signal(c, syscall.SIGINT)
	p.wait(c, 128+int(syscall.SIGINT))
	return c.stderr.String()
}

func TestAStopNamesTheDaemonThatVerifyDidNotGetTo(t *testing.T) {
	testenv.Program(t, "setsid")
	p := newProject(t, bowl(`echo go > loading; sleep 1000;`, "prepare: sh start.sh\nverify: sh -c 'kill $(cat pid)'"))
	p.write("start.sh", `setsid sh -c 'echo $$ > pid; exec sleep 1000' >&- 2>&- &
		until [ -s pid ]; do sleep 0.01; done`)
	said := p.interruptAt("loading", "run")

	daemon, err := strconv.Atoi(strings.TrimSpace(p.read("pid")))
	p.check(err)
	p.check(syscall.Kill(daemon, syscall.SIGKILL))
	if !strings.Contains(said, "A daemon is still running (process "+strconv.Itoa(daemon)+")") {
		t.Errorf("it did not name the daemon: %s", said)
	}
}

func TestAStopWaitsForTheCleanup(t *testing.T) {
	p := newProject(t, bowl(`echo go > loading; sleep 1000;`, "cleanup: sh -c 'sleep 0.2; echo done > cleaned'"))
	p.interruptAt("loading", "run")
	if p.read("cleaned") == "" || p.states() != "i" {
		t.Errorf("the states are %s, and the cleanup wrote %q", p.states(), p.read("cleaned"))
	}
}

func TestAStopDuringTheCleanupCostsNoResult(t *testing.T) {
	p := newProject(t, bowl("", "cleanup: sh -c 'echo go > cleaning; sleep 1; echo done > cleaned'"))
	p.interruptAt("cleaning", "run")
	if p.read("cleaned") == "" || p.states() != "c" {
		t.Errorf("the states are %s, and the cleanup wrote %q", p.states(), p.read("cleaned"))
	}
}

func TestASecondStopEndsTheCleanup(t *testing.T) {
	p := newProject(t, bowl(`echo go > loading; sleep 1000;`, "cleanup: sh -c 'echo go > cleaning; sleep 1000'"))
	c := p.start("run")
	for _, file := range []string{"loading", "cleaning"} {
		p.eventually(file+" is written", func() bool { return p.read(file) != "" })
		p.signal(c, syscall.SIGINT)
		time.Sleep(2 * echoTime)
	}
	p.wait(c, 128+int(syscall.SIGINT))
	p.wantNoProcessLeft()
}

func TestAStopAfterTheLastTrialPointsToConfirm(t *testing.T) {
	p := newProject(t, `
parameters: {x: {type: int, min: 1, max: 9, default: 9}}
command: sh run.sh {x} {trial.number}
minimize: loss
trials: 3
`)
	p.write("run.sh", `[ $2 = 0 ] && { echo go > fresh; sleep 1000; }; echo loss: $1`)
	said := p.interruptAt("fresh", "run")
	if !strings.Contains(said, "left to tune confirm") || strings.Contains(said, "resumes") {
		t.Errorf("it does not say how to go on: %s", said)
	}
}
