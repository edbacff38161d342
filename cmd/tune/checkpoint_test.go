//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// trainer saves every second of six epochs. It hangs after the epoch that the file hang names, once.
const trainer = `
echo "$(ls "$1")" >> found
epoch=$(cat "$1/epoch" 2> /dev/null || echo 0)
for loss in $(echo 9 1 7 6 5 2 | tr ' ' '\n' | tail -n +$((epoch + 1))); do
	epoch=$((epoch + 1))
	if [ -n "$2" ]; then echo "epoch=$epoch loss=$loss" >> "$2"; else echo "epoch=$epoch loss=$loss"; fi
	echo $epoch >> trained
	if [ $((epoch % 2)) = 0 ]; then echo $epoch > "$1/epoch"; fi
	if [ "$(cat hang 2> /dev/null)" = $epoch ]; then rm hang; sh pause.sh; echo hanging; sleep 1000; fi
done
test ! -e fail
`

func trainingProject(t *testing.T, file, rest string) project {
	t.Helper()
	t.Parallel()
	p := newProject(t, `
parameters: {x: {type: int, min: 1, max: 9, default: 1}}
command: [sh, train.sh, "{trial.checkpoint}", "`+file+`", "{x}"]
minimize: loss
noisy: false
trials: 1
`+rest)
	p.write("train.sh", trainer)
	p.write("pause.sh", "")
	return p
}

func (p project) interruptAfter(epoch int, signal syscall.Signal) {
	p.Helper()
	const log = "tune.db-trials/default/1/output.log"
	hangs := strings.Count(p.read(log), "hanging")
	p.write("hang", fmt.Sprint(epoch))
	run := p.start("run")
	p.eventually("the trial hangs", func() bool {
		now := strings.Count(p.read(log), "hanging")
		hangs = min(hangs, now) // the log starts anew
		return p.read("hang") == "" && now > hangs
	})
	p.signal(run, signal)
	_ = run.Wait()
	p.wantNoProcessLeft()
}

func (p project) wantWholeRun(loss float64, trained string) bayesopt.Trial {
	p.Helper()
	trial := p.trials()[0]
	curve := trial.Curves["loss"]
	isWhole := slices.Equal(curve.Values, []float64{9, 1, 7, 6, 5, 2}) && curve.End() == 6
	if trial.State != bayesopt.Complete || !isWhole || math.Abs(trial.Metrics["loss"]-loss) > 1e-9 {
		p.Errorf("want a loss of %v and six steps, got %+v", loss, trial)
	}
	if got := strings.ReplaceAll(p.read("trained"), "\n", ""); got != trained {
		p.Errorf("it trained the epochs %s, want %s", got, trained)
	}
	return trial
}

func TestAnInterruptedRunGoesOnFromItsCheckpoint(t *testing.T) {
	const inCheckpoint, inFolder = "{trial.checkpoint}/log", "{trial.dir}/log"
	for _, c := range []struct {
		keys, file string
		loss       float64
	}{
		{keys: "step: epoch", loss: 2},
		{keys: "step: epoch, take: best", loss: 1},
		{keys: "step: epoch, take: first", loss: 9},
		{keys: "step: epoch, take: mean", loss: 5},
		{keys: "take: best", loss: 1},
		{keys: "take: first", loss: 9},
		{keys: "step: epoch, take: mean", file: inCheckpoint, loss: 5},
		{keys: "step: epoch, take: mean", file: inFolder, loss: 5},
	} {
		for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
			t.Run(fmt.Sprint(c.keys, c.file, signal), func(t *testing.T) {
				keys := c.keys
				if c.file != "" {
					keys += fmt.Sprintf(", file: %q", c.file)
				}
				p := trainingProject(t, c.file, "metrics: {loss: {"+keys+"}}")
				p.interruptAfter(3, signal)
				p.interruptAfter(5, signal)
				p.tune("run")
				p.wantWholeRun(c.loss, "123"+"345"+"56")
			})
		}
	}
}

func TestARunWithNothingLeftToDoKeepsItsResult(t *testing.T) {
	p := trainingProject(t, "", "metrics: {loss: {step: epoch}}")
	p.interruptAfter(6, syscall.SIGKILL)
	p.tune("run")
	p.wantWholeRun(2, "123456")
}

func TestAMeanWithoutStepsStartsOver(t *testing.T) {
	p := trainingProject(t, "", "metrics: {loss: {take: mean}}")
	p.interruptAfter(3, syscall.SIGKILL)
	p.tune("run")
	p.wantWholeRun(5, "123"+"123456")
}

func TestAResumedRunHasTheTimeOfAllItsParts(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			p := trainingProject(t, "", "cost: wall_time")
			p.write("pause.sh", "sleep 2")
			p.interruptAfter(2, signal)
			p.tune("run")
			if trial := p.wantWholeRun(2, "123456"); trial.Metrics["wall_time"] < 1 {
				t.Errorf("the metrics are %v", trial.Metrics)
			}
		})
	}
}

func TestACheckpointOtherwiseStartsEmpty(t *testing.T) {
	for name, c := range map[string]struct {
		keys string
		runs int
		then func(project)
	}{
		"repeats": {keys: "repeats: 3", runs: 3, then: func(p project) { p.tune("run") }},
		"retry": {runs: 2, then: func(p project) {
			p.write("fail", "")
			p.wait(p.start("run"), 1)
			p.check(os.Remove(filepath.Join(p.dir, "fail")))
			p.tune("run")
		}},
		"set-up": {runs: 2, then: func(p project) {
			p.interruptAfter(3, syscall.SIGKILL)
			p.write("train.sh", trainer+"true")
			p.tune("run", "--keep-history")
		}},
		"setting": {runs: 2, then: func(p project) {
			p.interruptAfter(3, syscall.SIGKILL)
			p.tune("run", "-p", "x=5..9")
		}},
		"database": {keys: "seed: 1", runs: 2, then: func(p project) {
			p.interruptAfter(3, syscall.SIGINT)
			p.check(os.Remove(filepath.Join(p.dir, "tune.db")))
			p.tune("run")
		}},
		"confirmation": {runs: 9, then: func(p project) {
			p.tune("run")
			p.tune("confirm", "--runs=4")
		}},
		"pasted": {runs: 3, then: func(p project) {
			var best struct{ Command string }
			p.check(json.Unmarshal([]byte(p.tune("run", "--format=json")), &best))
			p.system("sh", "-ec", `cd "$0"; `+best.Command+"; "+best.Command, p.dir)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			p := trainingProject(t, "", c.keys)
			c.then(p)
			if found := p.read("found"); found != strings.Repeat("\n", c.runs) {
				t.Errorf("the runs found %q", found)
			}
		})
	}
}

func TestALeasedTrialKeepsItsCheckpointAndItsSteps(t *testing.T) {
	p := emptyProject(t)
	const keys = inFile + `, "metrics": {"loss": {"take": "best"}, "twice": {"formula": "2 * loss"}}`
	const report = `"study": 1, "trial": 1, "step": %d, "value": %d`
	checkpoint := func(c *client) string {
		var answer struct{ Result struct{ Path string } }
		c.check(json.Unmarshal([]byte(c.exchange(rpcRequest("checkpoint", `"study": 1, "trial": 1`))), &answer))
		return filepath.Join(answer.Result.Path, "saved")
	}
	first := p.connect(keys)
	first.ask()
	p.check(os.WriteFile(checkpoint(first), nil, 0o600))
	for i, loss := range []int{9, 1, 0} {
		first.call("report", report, i+1, loss)
	}
	p.signal(first.server, syscall.SIGKILL)
	_ = first.server.Wait()

	second := p.connect(keys)
	second.ask()
	_, err := os.Stat(checkpoint(second))
	p.check(err)
	second.call("report", report, 3, 7)
	second.call("report", report, 4, 6)
	second.call("tell", `"study": 1, "trial": 1, "stopped": true`)
	trial := p.trials()[0]
	if trial.Metrics["loss"] != 1 || !slices.Equal(trial.Curves["twice"].Values, []float64{18, 2, 14, 12}) {
		t.Errorf("the trial is %+v", trial)
	}

	second.call("ask", `"study": 1, "pending": true`)
	second.wantRefusal(rpcRequest("checkpoint", `"study": 1, "trial": 2`), -32602, "not leased")
}

func TestATaskHasALimitOnlyWhereTheCostIsTheObjective(t *testing.T) {
	for cost, hasLimit := range map[string]bool{"loss": true, "hours": false} {
		t.Run(cost, func(t *testing.T) {
			c := emptyProject(t).connect(inMemory + `, "cost": "` + cost + `"`)
			isLimited := func(method, params string) bool {
				return strings.Contains(c.exchange(rpcRequest(method, `"study": 1`+params)), `"limit":`)
			}
			if isLimited("ask", "") {
				t.Error("the first trial has a limit")
			}
			c.call("tell", `"study": 1, "trial": 1, "metrics": {"loss": 2, "hours": 1}`)
			c.call("begin", `"study": 1`)
			got := []bool{isLimited("ask", ""), isLimited("ask", `, "pending": true`), isLimited("next", "")}
			if slices.Contains(got, !hasLimit) {
				t.Errorf("ask, a pending ask and next have limits: %v", got)
			}
		})
	}
}
