//go:build linux

package main

import (
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// race is a campaign whose defaults end at once, and whose other setting runs a piece of shell.
func race(metric, slow, rest string) string {
	return `
parameters: {slow: {type: bool, default: false}}
command: [sh, -c, 'if $1; then ` + slow + `; fi', sh, "{slow}"]
verify: [sh, -c, 'echo $0 >> verified', "{slow}"]
minimize: ` + metric + `
cost: ` + metric + `
max_failures: 1
` + rest
}

func (p project) wantCutOff(metric string) {
	p.Helper()
	run := p.start("run")
	p.wait(run, 0)
	trials := p.trials()
	best, cut := trials[0], trials[1]
	if cut.State != bayesopt.Stopped || cut.Metrics[metric] < 2*best.Metrics[metric] {
		p.Errorf("after %v, the slow trial is %+v", best.Metrics, cut)
	}
	if !strings.Contains(run.stderr.String(), "(cut off, as its "+metric) || p.read("verified") != "false\n" {
		p.Errorf("verify ran for %q, and tune said:\n%s", p.read("verified"), &run.stderr)
	}
	p.wantNoProcessLeft()
}

func TestARunThatCannotWinIsCutOff(t *testing.T) {
	for name, c := range map[string]struct{ metric, slow, rest string }{
		"wall time":      {metric: "wall_time", slow: "sleep 1000"},
		"CPU time":       {metric: "cpu_time", slow: "while true; do true; done"},
		"before timeout": {metric: "wall_time", slow: "sleep 1000", rest: "timeout: 900s"},
		"exits 0":        {metric: "wall_time", slow: `trap "exit 0" TERM; sleep 1000 & wait`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newProject(t, race(c.metric, c.slow, c.rest)).wantCutOff(c.metric)
		})
	}
}

func TestARunIsCutOffUnderSlurm(t *testing.T) {
	slurmProject(t, race("wall_time", "sleep 1000", "slurm: []")).wantCutOff("wall_time")
}

func TestACutOffRunThatIgnoresTERMGetsNoLongGrace(t *testing.T) {
	t.Parallel()
	p := newProject(t, race("wall_time", `trap "" TERM; sleep 4; echo yes > outlived; sleep 1000`, ""))
	p.wantCutOff("wall_time")
	if p.read("outlived") != "" {
		t.Error("it ran on for seconds")
	}
}

func TestOnlyWhatTheMetricCountsLeadsToACutOff(t *testing.T) {
	for name, config := range map[string]string{
		"sleep is no CPU time": race("cpu_time", "sleep 0.5", ""),
		"nor is a child that is not waited for": race("cpu_time",
			"(while true; do true; done) & exec sleep 0.5", ""),
		"the defaults": strings.Replace(race("wall_time", "sleep 0.5", ""), "default: false", "default: true", 1),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, config)
			p.write("quick.csv", "slow,wall_time,cpu_time\nfalse,0.001,0.001\n")
			p.tune("import", "quick.csv")
			p.tune("run", "--time", "200ms") // which leaves no time to confirm
			if states := p.states(); states != "cc" {
				t.Errorf("the states are %s", states)
			}
		})
	}
}

func TestPrepareAndConfirmationsAreNotCutOff(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
parameters: {pause: {type: choice, values: [0.2, 0], default: 0.2}}
prepare: [sh, -c, 'if [ $0 = 2 ]; then sleep 1; fi', "{trial.number}"]
command: sleep {pause}
minimize: wall_time
cost: wall_time
`)
	p.tune("run")
	if states := p.states(); states != "cc" || len(p.trials()[1].Confirmations) != 1 {
		t.Errorf("the trials are %+v", p.trials())
	}
}
