//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tune/tune/bayesopt"
)

// TestMain puts this binary on the PATH as tune.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tune": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		// exits STATUS ARGS... runs tune, and checks how it ends.
		"exits": func(ts *testscript.TestScript, _ bool, args []string) {
			status := 0
			if e, ok := errors.AsType[*exec.ExitError](ts.Exec("tune", args[1:]...)); ok {
				status = e.ExitCode()
			}
			if strconv.Itoa(status) != args[0] {
				ts.Fatalf("the exit status is %d", status)
			}
		},
	}})
}

// A project is a folder with a config.yaml.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, config string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.write("config.yaml", config)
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
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o700))
}

func (p project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(content)
}

// A process is a tune that was started. Everything that it starts has its project in the environment.
type process struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
}

func (p project) command(args ...string) *process {
	c := &process{Cmd: exec.CommandContext(p.Context(), "tune", args...)}
	c.Dir, c.Env, c.Stdout, c.Stderr = p.dir, append(os.Environ(), "PROJECT="+p.dir), &c.stdout, &c.stderr
	return c
}

func (p project) start(args ...string) *process {
	p.Helper()
	c := p.command(args...)
	p.check(c.Start())
	return c
}

func (p project) wait(c *process, status int) string {
	p.Helper()
	_ = c.Wait()
	if c.ProcessState.ExitCode() != status {
		p.Fatalf("%v ended with %v, want %d:\n%s%s", c.Args, c.ProcessState, status, &c.stdout, &c.stderr)
	}
	return c.stdout.String()
}

func (p project) tune(args ...string) string {
	p.Helper()
	return p.wait(p.start(args...), 0)
}

func (p project) trials() (trials []bayesopt.Trial) {
	p.Helper()
	for line := range strings.Lines(p.tune("trials", "--format=json")) {
		trials = append(trials, bayesopt.Trial{})
		p.check(json.Unmarshal([]byte(line), &trials[len(trials)-1]))
	}
	return trials
}

func (p project) states() (letters string) {
	for _, t := range p.trials() {
		letters += string(t.State[0])
	}
	return letters
}

// wantExactly checks that the study has just the trials 1 to n, all complete and all different.
func (p project) wantExactly(n int) {
	p.Helper()
	trials, settings := p.trials(), map[string]bool{}
	for i, t := range trials {
		settings[fmt.Sprint(t.Point)] = true
		if t.Number != i+1 || t.State != bayesopt.Complete {
			p.Errorf("trial %d is %+v", i+1, t)
		}
	}
	if len(trials) != n || len(settings) != n {
		p.Errorf("there are %d trials with %d settings, want %d", len(trials), len(settings), n)
	}
}

func (p project) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(60 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatal("it never came about that " + what)
		}
	}
}

// wantNoProcessLeft looks for the project in every process's environment. It needs Linux's /proc.
func (p project) wantNoProcessLeft() {
	p.Helper()
	p.eventually("no process is left", func() bool {
		files, _ := filepath.Glob("/proc/[0-9]*/environ")
		return !slices.ContainsFunc(files, func(file string) bool {
			environment, _ := os.ReadFile(file)
			return bytes.Contains(environment, []byte("PROJECT="+p.dir+"\x00"))
		})
	})
}

func (p project) signal(c *process, s syscall.Signal) { p.check(c.Process.Signal(s)) }

// bowl is a campaign whose program runs a piece of shell before it prints its result.
func bowl(before, rest string) string {
	return `
parameters: {x: {type: int, min: -999, max: 999}, y: {type: int, min: -999, max: 999}}
command: [sh, -c, '` + before + ` echo "loss: $(( ($1 - 300) * ($1 - 300) + ($2 + 70) * ($2 + 70) ))"',
  sh, "{x}", "{y}", "{trial.number}"]
minimize: loss
noisy: false
seed: 1
` + rest
}
