//go:build unix

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAStudyOfFormat1WhoseLogsNowReadOtherwiseIsAConflict(t *testing.T) {
	const folder = "tune.db-trials/every-kind/1"
	const misread = "latency: 40ms\nlatency: 40s\n" // of the two repeats, which both have 40 ms on record
	withLog := func(log string) project {
		p, config := format1Project(t)
		p.write("config.yaml", config)
		p.check(os.MkdirAll(filepath.Join(p.dir, folder), 0o777))
		p.write(folder+"/output.log", log)
		return p
	}

	for _, wayOn := range [][]string{
		{"run", "--keep-history"},
		{"tell", "1", "--exclude"},
		{"tell", "1", "--amend", "latency=20020"},
	} {
		p := withLog(misread)
		for range 2 {
			p.wantSaid(2, "run", "trial 1 has latency = 40, but its log now reads 40000", "--amend")
		}
		p.tune(wayOn...)
		p.tune("run")
	}

	p := withLog("latency: 40us\nlatency: 40us\n") // the numbers stand, and their unit was mistaken
	p.tune("run")
	if trials := p.trials(); trials[len(trials)-1].Metrics["latency"] != 1000 {
		t.Errorf("1ms was read as %v", trials[len(trials)-1].Metrics)
	}

	p = withLog("latency: 40ms\nlatency: 0.04s\n")
	p.tune("run")
	p.write(folder+"/output.log", misread) // the logs are read only once
	p.tune("run")
}
