//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// numbersOf lists the trials that a command prints, in order of number.
func (p project) numbersOf(args ...string) (numbers []int) {
	p.Helper()
	for line := range strings.Lines(p.tune(append(args, "--format=json")...)) {
		var trial struct{ Number int }
		p.check(json.Unmarshal([]byte(line), &trial))
		numbers = append(numbers, trial.Number)
	}
	return slices.Sorted(slices.Values(numbers))
}

// wantFilesOf checks that just some trials have their files, and that all have their logs.
func (p project) wantFilesOf(kept ...int) {
	p.Helper()
	for _, trial := range p.trials() {
		folder := fmt.Sprint("tune.db-trials/default/", trial.Number)
		names := p.list(folder)
		isBare := names == "files-removed.txt output.log params.json"
		isWhole := p.read(folder+"/model") != ""
		if isKept := slices.Contains(kept, trial.Number); isKept != isWhole || isKept == isBare {
			p.Errorf("%v are to be kept, and trial %d has %s", kept, trial.Number, names)
		}
	}
}

func TestWorkersKeepOnlyTheBestFiles(t *testing.T) {
	p := savingProject(t, `[ $3 != 2 ] || exit 1;`, "trials: 12\nkeep: 3\nparallel: 2\nrepeats: 2")
	for _, worker := range []*process{p.start("run"), p.start("run")} {
		p.wait(worker, 0)
	}
	p.wantFilesOf(p.numbersOf("trials", "--top=3")...)

	p.tune("run", "--keep=1")
	best := p.numbersOf("best")
	p.wantFilesOf(best...)

	p.tune("tell", fmt.Sprint(best[0]), "--exclude")
	loss := fmt.Sprintf("The files of trial %d were removed", p.numbersOf("best")[0])
	for command, want := range map[string]string{
		"best":               loss,
		"best --format=json": `"files_removed":true`,
		"report -o -":        loss,
	} {
		if !strings.Contains(p.tune(strings.Fields(command)...), want) {
			t.Errorf("tune %s does not say %q", command, want)
		}
	}
}

func TestUnfinishedTrialsKeepTheirFiles(t *testing.T) {
	p := savingProject(t, heldAt(4)+`[ $3 != 4 ] || exit 1;`, "trials: 4\nkeep: 1")
	worker := p.start("run")
	p.awaitHeld(1)
	kept := append(p.numbersOf("best"), 4)
	p.wantFilesOf(kept...)
	p.tune("run", "--time=1ns") // another process sweeps
	p.signal(worker, syscall.SIGKILL)
	p.wait(worker, -1)
	p.tune("run", "--time=1ns")
	p.wantFilesOf(kept...)

	p.write("go", "")
	p.tune("run")
	p.wantFilesOf(p.numbersOf("best")...)
	if names := p.list("tune.db-trials/default/4.earlier-1"); names != "files-removed.txt output.log params.json" {
		t.Errorf("the earlier run has %s", names)
	}
}

func TestTheFrontKeepsItsFiles(t *testing.T) {
	p := savingProject(t, `echo size: $1;`, "trials: 8\nkeep: 1")
	p.tune("run", "--minimize=loss,size")
	front := p.numbersOf("best")
	if len(front) < 2 || len(front) == 8 {
		t.Fatalf("the front is %v", front)
	}
	p.wantFilesOf(front...)
}

func TestARecommendationUnderNoiseKeepsItsFiles(t *testing.T) {
	p := newProject(t, `
parameters: {x: {type: int, min: 0, max: 100}}
command: [sh, -c, 'echo $1 > "$2/model"; echo loss: $(( $1 + $3 % 60 ))', sh, "{x}", "{trial.dir}", "{trial.seed}"]
minimize: loss
noisy: true
seed: 4
trials: 20`)
	p.tune("run")
	p.tune("run", "--keep=1")
	luckiest, recommended := p.numbersOf("trials", "--top=1"), p.numbersOf("best")
	if slices.Equal(luckiest, recommended) {
		t.Fatal("the luckiest trial is recommended, so this shows nothing")
	}
	p.wantFilesOf(slices.Concat(luckiest, recommended)...)
}
