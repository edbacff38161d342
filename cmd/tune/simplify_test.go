//go:build unix

package main

import (
	"strings"
	"testing"
)

// The fifth run hangs. Only a and d matter, and only together.
const killedWhileSimplifying = `
command: [sh, -c, 'echo {trial.number} >> runs; [ $(wc -l < runs) -ne 5 ] || sleep 60;
  echo "loss: $(( 9 - 5 * {a} * {d} ))"; : {b} {c} {e}']
parameters:
  a: {type: int, min: 0, max: 1, default: 0}
  b: {type: int, min: 0, max: 1, default: 0}
  c: {type: int, min: 0, max: 1, default: 0}
  d: {type: int, min: 0, max: 1, default: 0}
  e: {type: int, min: 0, max: 1, default: 0}
start: [{a: 1, b: 1, c: 1, d: 1, e: 1}]
minimize: loss
noisy: false
trials: 2
`

func TestSimplifyResumesAfterAKill(t *testing.T) {
	p := newProject(t, killedWhileSimplifying)
	p.tune("run")
	killed := p.start("simplify")
	p.eventually("a run hangs", func() bool { return strings.Count(p.read("runs"), "\n") == 5 })
	p.check(killed.Process.Kill())
	_ = killed.Wait()

	p.tune("run") // which neither takes up that trial, nor waits for it
	if found := p.tune("simplify", "--format=csv"); !strings.HasSuffix(found, ",a d\n") {
		t.Errorf("it found %s", found)
	}
	if best := p.tune("best", "--format=json"); !strings.Contains(best, `"simplest":`) {
		t.Errorf("a reader does not see it: %s", best)
	}
	trials := len(p.trials())
	p.wantExactly(trials)
	if runs := strings.Count(p.read("runs"), "\n"); runs != trials+1 {
		t.Errorf("%d trials took %d runs", trials, runs)
	}
}
