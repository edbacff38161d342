//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// fileCampaign runs a script with x, the trial's number and its folder, and reads loss as the keys say.
func fileCampaign(t *testing.T, script, keys, rest string) project {
	t.Helper()
	p := newProject(t, `
parameters: {x: {type: int, min: 1, max: 999}}
command: [sh, train.sh, "{x}", "{trial.number}", "{trial.dir}"]
metrics: {loss: {`+keys+`}}
minimize: loss
seed: 1
`+rest)
	p.write("train.sh", script)
	return p
}

func (p project) wantLossIsX(trials int, args ...string) {
	p.Helper()
	lines := slices.Collect(strings.Lines(p.tune(append([]string{"trials", "--format=json"}, args...)...)))
	for _, line := range lines {
		var trial bayesopt.Trial
		p.check(json.Unmarshal([]byte(line), &trial))
		if fmt.Sprint(trial.Metrics["loss"]) != fmt.Sprint(trial.Point["x"]) {
			p.Errorf("loss is not x: %s", line)
		}
	}
	if len(lines) != trials {
		p.Errorf("there are %d trials, want %d", len(lines), trials)
	}
}

// wantSaid runs tune, checks how it ends and what it says, and returns that.
func (p project) wantSaid(status int, args string, phrases ...string) string {
	p.Helper()
	c := p.start(strings.Fields(args)...)
	p.wait(c, status)
	for _, phrase := range phrases {
		if !strings.Contains(c.stderr.String(), phrase) {
			p.Errorf("tune %s did not say %q:\n%s", args, phrase, &c.stderr)
		}
	}
	return c.stderr.String()
}

func TestOnlyWhatARunWritesToAFileIsRead(t *testing.T) {
	const old = "loss: 0\n"
	for name, script := range map[string]string{
		"append":             `echo loss: $1 >> out`,
		"truncate":           `echo loss: $1 > out`,
		"rename":             `echo loss: $1 > draft; mv draft out`,
		"remove":             `rm out; echo loss: $1 > out`,
		"no last line break": `printf "loss: $1" > out`,
		"revise":             `echo loss: 0.5 > out; sleep 0.1; echo loss: $1 > out`,
		"slow line":          `printf "loss: " >> out; sleep 0.1; echo $1 >> out`,
	} {
		t.Run(name, func(t *testing.T) {
			p := fileCampaign(t, "echo loss: -1; "+script, "file: out, take: min", "trials: 3")
			p.write("out", old)
			p.tune("run")
			p.wantLossIsX(3)
			if strings.Contains(script, ">>") && !strings.HasPrefix(p.read("out"), old) {
				t.Errorf("the old line is lost: %q", p.read("out"))
			}
		})
	}
}

func TestAFileThatIsWrittenWithTheSameBytesIsRead(t *testing.T) {
	for _, script := range []string{`echo loss: 7 > out`, `echo loss: 7 >> out`, `echo loss: 7 > new; mv new out`} {
		p := fileCampaign(t, script, "file: out", "trials: 4\nrepeats: 3")
		p.tune("run")
		p.wantExactly(4)
	}
}

func TestRowsThatARunCopiesIntoItsFileAreNotItsOwn(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells of a truncation or a read")
	}
	const (
		renames   = `cp out new; echo 1,$1 >> new; mv new out`
		rewrites  = `old=$(cat out); echo "$old" > out; sleep 0.1; echo 1,$1 >> out`
		reformats = `sed 's/,0.5$/,0.50/' out > new; echo 1,$1 >> new; mv new out`
		inherited = "loss = 0.5 may come from earlier rows"
	)
	for _, c := range []struct{ script, take, refusal string }{
		{script: renames, take: "last"},
		{script: rewrites, take: "max"},
		{script: reformats, take: "last"},
		{script: `cp out backup; printf 'epoch,loss\n1,%s\n' $1 > out`, take: "min"},
		{script: renames, take: "min", refusal: "0.5 from the whole file, and "},
		{script: rewrites, take: "first", refusal: "0.5 from the whole file, and "},
		{script: `printf 'epoch,loss\n1,0.5\n2,9\n' > out`, take: "mean", refusal: "4.75 from the whole file, and 9 "},
		{script: `cp out new; echo >> new; mv new out`, take: "last", refusal: "and nothing from the new lines"},
		{script: `sleep 0.1; cp out new; mv new out`, take: "last", refusal: inherited},
		{script: `old=$(cat out); echo "$old" > out`, take: "last", refusal: inherited},
		{script: `(head -1 out; echo 1,$1; tail -n +2 out) > new; mv new out`, take: "last", refusal: inherited},
		{script: reformats, take: "min", refusal: inherited},
		{script: reformats, take: "mean", refusal: "may come from earlier rows"},
	} {
		p := fileCampaign(t, c.script, "file: out, take: "+c.take, "trials: 1")
		p.write("out", "epoch,loss\n1,0.5\n")
		if c.refusal != "" {
			p.wantSaid(1, "run", c.refusal, "{trial.dir}")
			continue
		}
		p.tune("run")
		p.wantLossIsX(1)
		if curve := p.trials()[0].Curves["loss"]; slices.Contains(curve.Values, 0.5) {
			t.Errorf("after %q the curve has the old row: %v", c.script, curve)
		}
	}
}

func TestAStaleFileIsNeverRead(t *testing.T) {
	stale := []string{"true", ": >> out"}
	if runtime.GOOS == "linux" {
		stale = append(stale, "touch out")
	}
	for _, script := range stale {
		p := fileCampaign(t, `if [ $2 = 2 ]; then `+script+`; else echo loss: $1 > out; fi`, "file: out", "trials: 3")
		p.wantSaid(0, "run", "loss is read from out, which is left from before the run")
		if p.states() != "cfc" {
			t.Errorf("after %q the states are %s", script, p.states())
		}
	}
}

func TestRunsThatShareAFileTakeTurns(t *testing.T) {
	const script = `echo loss: $1 > "$OUT"; sleep 0.05`
	t.Run("two studies", func(t *testing.T) {
		p := fileCampaign(t, script, "file: out", "trials: 4\nparallel: 2\nenv: {OUT: out}")
		other := p.start("run", "--name=other", "--seed=2")
		p.wantSaid(0, "run --name=own", "one at a time, as they share out")
		p.wait(other, 0)
		p.wantLossIsX(4, "--name=own")
		p.wantLossIsX(4, "--name=other")
	})
	t.Run("two folders", func(t *testing.T) {
		t.Setenv("OUT", filepath.Join(t.TempDir(), "out"))
		p := fileCampaign(t, script, `file: "{env.OUT}"`, "trials: 4\nparallel: 2")
		q := fileCampaign(t, script, `file: "{env.OUT}"`, "trials: 4")
		other := q.start("run", "--seed=2")
		p.tune("run")
		q.wait(other, 0)
		p.wantLossIsX(4)
		q.wantLossIsX(4)
	})
}

func TestTrialsWithFilesOfTheirOwnRunTogether(t *testing.T) {
	const meet = `touch at-$2; until [ -e at-1 -a -e at-2 ]; do sleep 0.01; done; echo loss: $1 > `
	for path, inScript := range map[string]string{"{trial.dir}/out": "$3/out", "out-{x}": "out-$1"} {
		p := fileCampaign(t, meet+inScript, `file: "`+path+`"`, "trials: 2\nparallel: 2\ntimeout: 30s")
		p.tune("run")
		p.wantLossIsX(2)
	}
}

func TestAGrowingFileStopsATrialEarly(t *testing.T) {
	// The last trial is far behind, and never ends by itself.
	const script = `
[ $2 = 9 ] && base=5000 || base=$((1000 - $2))
for epoch in $(seq 20); do echo "loss: $((base - epoch))" >> log; %s; done
[ $2 = 9 ] && { printf "loss: 1" >> $3/out; exec sleep 600; }
rm log`
	for name, write := range map[string]string{"append": "tail -1 log >> $3/out", "rewrite": "cat log > $3/out"} {
		t.Run(name, func(t *testing.T) {
			const rest = "trials: 9\nearly_stopping: true\ntimeout: 60s"
			p := fileCampaign(t, fmt.Sprintf(script, write), `file: "{trial.dir}/out"`, rest)
			p.tune("run")
			trials := p.trials()
			if curve := trials[0].Curves["loss"].Values; len(curve) != 20 || curve[0] != 998 || curve[19] != 979 {
				t.Errorf("the first curve is %v", curve)
			}
			if last := trials[8]; last.State != bayesopt.Stopped || last.Metrics["loss"] < 4980 {
				t.Errorf("the last trial is %+v", last)
			}
		})
	}
}

func TestAFileThatCannotBeReadIsNamed(t *testing.T) {
	for script, want := range map[string]string{
		"true":                     "loss is read from out, which does not exist",
		"mkfifo out":               "which is not a regular file",
		"mkdir out":                "which is not a regular file",
		"ln -s /dev/zero out":      "which is not a regular file",
		"truncate -s 500G out":     "which has grown by more than 1 GiB",
		": > out":                  "loss is not in out, which is empty",
		"echo acc: 1 f1=2 > out":   "loss is not in out; these names had numbers: acc, f1",
		"echo loss: 0,5 > out":     "in out: ",
		"printf 'a,b\\n1,2' > out": "these names had numbers: a, b",
	} {
		p := fileCampaign(t, "echo loss: 1 other: 2; "+script, "file: out", "")
		p.wantSaid(1, "run", want, "| loss: 1 other: 2")
	}

	p := fileCampaign(t, "echo loss: 1 > out", "file: out", "")
	p.check(syscall.Mkfifo(filepath.Join(p.dir, "out"), 0o600))
	p.wantSaid(1, "run", "which is not a regular file")

	p = fileCampaign(t, "echo loss: 1 > a.log", `file: "*.log"`, "")
	p.wantSaid(1, "run", "patterns are not expanded")

	p = fileCampaign(t, "true", `file: "{trial.dri}/out"`, "")
	p.wantSaid(2, "run", "metrics.loss.file", "trial.dir")
}

func TestAMetricsFileIsNoInputButItsPathIsPartOfTheSetUp(t *testing.T) {
	const config = `
parameters: {x: {type: int, min: 1, max: 99, default: 50}}
command: [sh, -c, 'echo loss: $1 | tee a > $2', sh, "{x}", b]
minimize: loss
`
	p := newProject(t, config+"metrics: {loss: {file: b}}")
	p.write("b", "loss: 0\n")
	if said := p.wantSaid(0, "run --trials=2"); strings.Contains(said, "wrote to b") {
		t.Errorf("it said: %s", said)
	}
	p.check(os.Remove(filepath.Join(p.dir, "b")))
	p.tune("run", "--trials=5")
	p.wantLossIsX(5)
	p.tune("confirm")

	p.write("config.yaml", config+"metrics: {loss: {file: a}}")
	p.wantSaid(2, "run --trials=6", "the way to read loss has changed")
}

func TestEachFailureShowsItsLastLinesUntilATrialSucceedsAndThenEachReasonOnce(t *testing.T) {
	const script = `echo "trial $2 has $KEY"; [ $2 = 3 ] && echo loss: 1; [ $2 -ge 3 ] && echo acc: 2`
	p := fileCampaign(t, script, "", `trials: 5`+"\n"+`env: {KEY: "first-half\nsecond-half"}`)
	said := p.wantSaid(0, "run", "| trial 1 has $KEY", "| trial 2 has $KEY", "these names had numbers")
	isNewReasonShownOnce := strings.Contains(said, "| trial 4") && !strings.Contains(said, "| trial 5")
	if !isNewReasonShownOnce || strings.Contains(said, "-half") {
		t.Errorf("it said too much or too little: %s", said)
	}
}

func TestSlurmTrialsAreReadFromASharedFile(t *testing.T) {
	p := slurmProject(t, `
parameters: {x: {type: int, min: 1, max: 99}}
command: [sh, -c, 'echo loss: $1 > out', sh, "{x}"]
metrics: {loss: {file: out}}
minimize: loss
slurm: []
trials: 2
repeats: 2`)
	p.tune("run")
	p.wantLossIsX(2)
}

func TestAppendedRowsAreReadUnderTheHeaderThatWasThere(t *testing.T) {
	const rows = `printf '1,999,0\r\n2,%s,0\r\n' $1 >> out`
	for name, old := range map[string]string{
		"a header alone":    "epoch,loss,top5\r\n",
		"earlier rows":      "# of some run\nepoch,loss,top5\n1,0,0\n2,nan,0\n",
		"an earlier header": "loss,epoch\n0,1\n" + strings.Repeat("0,1\n", 9999) + "epoch,loss,top5\n1,0,0\n",
		"no file":           "",
	} {
		t.Run(name, func(t *testing.T) {
			p := fileCampaign(t, `[ -e out ] || echo epoch,loss,top5 > out; `+rows, "file: out, take: min", "trials: 3")
			if old != "" {
				p.write("out", old)
			}
			p.tune("run")
			p.wantLossIsX(3)
			if curve := p.trials()[2].Curves["loss"]; len(curve.Values) != 2 {
				t.Errorf("the curve is %v", curve)
			}
		})
	}
}

func TestAMetricIsReadFromAFileOfJSON(t *testing.T) {
	const script = `printf '{\n "results": [\n  {"mean": %s},\n  {"mean": 0}\n ]\n}' $1 > out.json`
	p := fileCampaign(t, script, "file: out.json, json: results.0.mean", "trials: 3")
	p.tune("run")
	p.wantLossIsX(3)
}
