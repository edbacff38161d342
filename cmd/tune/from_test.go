//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
)

func (p project) sources() []bayesopt.SourceHelp {
	p.Helper()
	var status struct{ Sources []bayesopt.SourceHelp }
	p.check(json.Unmarshal([]byte(p.tune("status", "--format=json")), &status))
	return status.Sources
}

func TestAStudyOfOptunasIsASourceInItsOwnDirection(t *testing.T) {
	p := newProject(t, `
parameters: {x: {type: int, min: 1, max: 100}}
command: [sh, -c, 'echo value: $1', sh, '{x}']
minimize: value
trials: 6
from: o.db
`)
	file := newOptunaFile(p, "MAXIMIZE")
	for x := 10; x <= 90; x += 10 {
		file.trial("COMPLETE", -float64(x)).int("x", x, 200).float("own", 0.5)
	}
	file.trial("PRUNED", 1000).int("x", 99, 200)
	p.tune("run")
	if got := p.sources()[0]; got.Results != 9 || *got.Agreement < 0.5 {
		t.Errorf("%+v, with the agreement %v", got, *got.Agreement)
	}
}

func TestASourceOnAServerIsStoredWithoutItsPassword(t *testing.T) {
	admin := testenv.Postgres(t)
	role, server := testenv.Role(t, admin)
	testenv.SQL(t, admin, "GRANT ALL ON SCHEMA "+testenv.Schema(admin)+" TO "+role)
	address, err := url.Parse(server)
	project{T: t}.check(err)
	password, _ := address.User.Password()
	p := newProject(t, bowl("", "trials: 3"))
	p.tune("run", "--storage", server, "--name=old")

	reference := server + "&sslpassword=" + password + "#old"
	itself := p.start("run", "--storage", server, "--name=old", "--from", reference)
	p.wait(itself, exitUsage)
	run := p.start("run", "--from", reference)
	p.wait(run, 0)
	if !strings.Contains(itself.stderr.String(), "it is the study itself") {
		t.Error(&itself.stderr)
	}
	source := p.sources()[0]
	everything := itself.stderr.String() + run.stderr.String() + p.read("tune.db")
	if source.Results != 3 || !strings.HasSuffix(source.Name, "#old") || strings.Contains(everything, password) {
		t.Errorf("%+v\n%s%s", source, &itself.stderr, &run.stderr)
	}
}

func TestASourceInFormat1IsOnlyRead(t *testing.T) {
	original := project{t, root}.read("storage/testdata/v1.db")
	var stored struct{ Definitions []bayesopt.Definition }
	p := project{t, root}
	p.check(json.Unmarshal([]byte(p.read("storage/testdata/v1.json")), &stored))
	const config = "parameters: {%s: {type: float, min: 0, max: 1}}\nminimize: %s\nfrom: old/v1.db\n"
	d := stored.Definitions[len(stored.Definitions)-1]

	for _, mode := range []os.FileMode{0o700, 0o500} {
		p := newProject(t, fmt.Sprintf(config, d.Params[0].Name, d.Objectives[0].Name))
		folder := filepath.Join(p.dir, "old")
		p.check(os.Mkdir(folder, 0o700))
		p.check(os.WriteFile(filepath.Join(folder, "v1.db"), []byte(original), mode))
		p.check(os.Chmod(folder, mode))
		p.tune("ask")
		p.check(os.Chmod(folder, 0o700))
		files, _ := os.ReadDir(folder)
		if len(files) != 1 || p.read("old/v1.db") != original || p.sources()[0].Results == 0 {
			t.Errorf("with the mode %v, there are %v", mode, files)
		}
	}
}

func TestEachSettingToStartWithRunsOnceDespiteAKillAndSeveralWorkers(t *testing.T) {
	const hold = `[ $3 != 2 ] || [ -e go ] || { touch held; sleep 60; };`
	p := newProject(t, bowl(hold, "trials: 9\nlease: 1s\nstart: [{x: 1}, {x: 2}, {x: 2}, {x: 3, y: 3}, {x: 4}]"))
	killed := p.start("run")
	p.eventually("trial 2 runs", func() bool { _, err := os.Stat(filepath.Join(p.dir, "held")); return err == nil })
	p.signal(killed, syscall.SIGKILL)
	p.wait(killed, -1)

	p.write("go", "")
	for _, worker := range []*process{p.start("run", "--parallel=2"), p.start("run"), p.start("run")} {
		p.wait(worker, 0)
	}
	p.wantExactly(9)
	var values []any
	for _, trial := range p.trials() {
		if x := trial.Point["x"].(float64); 1 <= x && x <= 4 {
			values = append(values, trial.Number, x)
		}
	}
	if got := fmt.Sprint(values); got != "[1 1 2 2 3 2 4 3 5 4]" {
		t.Error(got)
	}
}
