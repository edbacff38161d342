//go:build unix

package main

import (
	"strings"
	"testing"
)

func TestAKilledTrialGoesOnWithTheWorkloadsThatItLacks(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
command: sh model.sh {x} {trial.checkpoint}
env: {INPUT: "{workload}"}
parameters: {x: {type: float, min: 0, max: 1}}
workloads: [2, 4, 8]
minimize: loss
repeats: 2
trials: 1
`)
	p.write("model.sh", `echo $INPUT >> ran
if [ $INPUT = 8 ] && mkdir held; then echo saved > $2/state; echo > waiting; sleep 60; fi
cat $2/state 2>/dev/null
echo loss=$INPUT`)
	killed := p.start("run")
	p.awaitWaiting()
	p.check(killed.Process.Kill())
	_ = killed.Wait()

	p.tune("run", "--workloads=4,8,2")
	if ran := strings.Join(strings.Fields(p.read("ran")), " "); ran != "2 4 8 8 4 8 2" {
		t.Errorf("the workloads that ran are %s", ran)
	}
	if trial := p.trials()[0]; trial.Value() != 4 || len(trial.Repeats) != 2 {
		t.Errorf("the trial is %+v", trial)
	}
	if log := p.tune("logs", "1"); strings.Count(log, "loss=") != 6 || strings.Count(log, "saved") != 1 {
		t.Errorf("want each run, and the checkpoint in one, in the log:\n%s", log)
	}
}

func TestRPCAsksForEachWorkloadAlsoAfterARestart(t *testing.T) {
	p := emptyProject(t)
	for _, run := range []struct{ workload, loss string }{{workload: "a", loss: "2"}, {workload: "b", loss: "8"}} {
		c := p.connect(inFile + `, "workloads": ["a", "b"]`)
		task := c.exchange(rpcRequest("ask", `"study": 1`))
		if !strings.Contains(task, `"number":1,`) || !strings.Contains(task, `"workload":"`+run.workload+`"`) {
			t.Fatalf("want the workload %s of trial 1, and got %s", run.workload, task)
		}
		c.tell(1, `"value": `+run.loss)
		c.end()
	}
	if trial := p.trials()[0]; trial.Value() != 4 || trial.Metrics["loss@b"] != 8 {
		t.Errorf("the trial is %+v", trial)
	}
}
