package program

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// A keptTrial is a complete trial of format 1, with its log.
type keptTrial struct {
	spec   metric.Spec // of loss, unless it has a name
	log    string
	values []float64 // one for each run
	steps  int       // of the first run's curve
	change func(*bayesopt.Trial)
}

func (k keptTrial) misreadings(t *testing.T) string {
	t.Helper()
	if k.spec.Name == "" {
		k.spec.Name = "loss"
	}
	trial := bayesopt.Trial{Number: 1, Origin: bayesopt.FromOptimize}
	trial.State = bayesopt.Complete
	trial.Point = bayesopt.Point{"x": 1}
	trial.Metrics = bayesopt.Metrics{k.spec.Name: k.values[0]}
	if len(k.values) > 1 {
		for _, value := range k.values {
			trial.Repeats = append(trial.Repeats, bayesopt.Metrics{k.spec.Name: value})
		}
	}
	if k.steps > 1 {
		trial.Curves = map[string]bayesopt.Curve{k.spec.Name: {Steps: []int{k.steps}, Values: k.values[:1]}}
	}
	if k.change != nil {
		k.change(&trial)
	}

	p := Program{Folder: t.TempDir(), Metrics: []metric.Spec{k.spec}}
	err := errors.Join(
		os.Mkdir(p.trialFolder(1), folderMode),
		os.WriteFile(filepath.Join(p.trialFolder(1), paramsName), []byte(`{"x":1}`), fileMode),
		os.WriteFile(p.LogPath(1), []byte(k.log), fileMode),
	)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(p.Reread(nil, []bayesopt.Trial{trial}).Misreadings, "\n")
}

func inUnit(unit string) func(*bayesopt.Trial) {
	return func(t *bayesopt.Trial) {
		t.Units = map[string]string{}
		for name := range t.Metrics {
			t.Units[name] = unit
		}
	}
}

const gap = "loss: 1\n[tune left out 99 bytes here]\nss: 5 loss: 6\n"

func TestALogThatNowReadsOtherwiseIsAMisreading(t *testing.T) {
	retried := func(t *bayesopt.Trial) { t.Changes = []bayesopt.Change{{Cause: causeRetried}} }
	for want, kept := range map[string]keptTrial{
		"trial 1 has loss = 15.2, but its log now reads 15200": {log: "loss=15.2k\n", values: []float64{15.2}},
		"now reads 7600": {log: "loss=7.6k\n", values: []float64{7.6}, change: inUnit("k")},
		"ns/op = 192, but its log now reads 1480": {
			spec: metric.Spec{Name: "ns/op"}, log: "BenchmarkPack-4  812345  1480 ns/op  192 B/op  5 allocs/op\n",
			values: []float64{192}, change: inUnit("B/op"),
		},
		"loss = 0.9, but its log is now refused": {
			log: "[train] loss 0.2\n[val] loss 0.5\n[test] loss 0.9\n", values: []float64{0.9}, steps: 3,
		},
		"now reads 2000": {log: "loss: 9\nloss: 1k\nloss: 8\nloss: 2k\n", values: []float64{1, 2}, steps: 2},
		"now reads 3000": {log: "loss: 9\n" + gap + "loss: 3k\n", values: []float64{3}, steps: 900},
		"now reads 4000": {log: "loss: 9\r\x1b[1mloss\x1b[0m: 9\rloss: 4k\n", values: []float64{4}, change: retried},
		"now reads 5000": {spec: metric.Spec{Regex: `got (\S+)`}, log: "got 5k\n", values: []float64{5}},
	} {
		if got := kept.misreadings(t); !strings.Contains(got, want) {
			t.Errorf("%q gave %q, want %q", kept.log, got, want)
		}
	}
}

func TestALogThatCannotTellIsNoMisreading(t *testing.T) {
	changed := func(change func(*bayesopt.Trial)) keptTrial {
		return keptTrial{log: "loss: 7\n", values: []float64{2}, change: change}
	}
	lowest := metric.Spec{Take: metric.Min}
	for name, kept := range map[string]keptTrial{
		"the same":           {log: "loss: 3\nloss: 2\n", values: []float64{2}, steps: 2},
		"the other output":   {log: "loss: 2\nloss: 77\n", values: []float64{2}},
		"another step":       {spec: lowest, log: "warm loss 0\nloss: 3\nloss: 2\n", values: []float64{2}, steps: 2},
		"a bare number":      {spec: metric.Spec{Name: "value"}, log: "2\n77\n", values: []float64{2}},
		"repeats":            {spec: lowest, log: "loss: 1\nloss: 2\nloss: 3\n", values: []float64{1, 2, 3}},
		"an interrupted run": {spec: lowest, log: "loss: 2\nloss: 1\nloss: 3\n", values: []float64{2, 3}},
		"the best left out":  {spec: lowest, log: "loss: 9\n" + gap + "loss: 8\n", values: []float64{2}, steps: 900},
		"the last left out":  {log: "loss: 9\n" + gap + "done\n", values: []float64{2}, steps: 900},
		"an emptied log":     {values: []float64{2}},
		"another unit":       {log: "loss: 9ms\nloss: 1.2s\n", values: []float64{1200}, steps: 2, change: inUnit("ms")},
		"stopped":            changed(func(t *bayesopt.Trial) { t.State = bayesopt.Stopped }),
		"amended":            changed(func(t *bayesopt.Trial) { t.Changes = []bayesopt.Change{{Cause: "amended"}} }),
		"excluded":           changed(func(t *bayesopt.Trial) { t.Excluded = true }),
		"another's log":      changed(func(t *bayesopt.Trial) { t.Point = bayesopt.Point{"x": 2} }),
		"a log that went":    changed(func(t *bayesopt.Trial) { t.Number = 2 }),
	} {
		if got := kept.misreadings(t); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}
