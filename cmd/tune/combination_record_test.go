//go:build unix

package main

// This file holds a combined study's trials to the record that its program keeps.

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats/scalar"
	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt"
)

// A recordedStep is a line of the program's record. Runs that are no trials have the number 0.
type recordedStep struct {
	recordedRun
	Params  bayesopt.Point
	Step    int
	Metrics bayesopt.Metrics
}

type recordedRun struct {
	Trial, Seed int
	Workload    string
}

func decodeLines[T any](p project, lines string) (values []T) {
	p.Helper()
	for line := range strings.Lines(lines) {
		var value T
		p.check(json.Unmarshal([]byte(line), &value))
		values = append(values, value)
	}
	return values
}

func (s combinedStudy) readRecord() []recordedStep {
	return decodeLines[recordedStep](s.project, s.read("record"))
}

func (s combinedStudy) checkSetting(p bayesopt.Point) {
	s.Helper()
	number := func(name string) float64 {
		value, _ := p[name].(float64)
		return value
	}
	isOnGrid := func(name string, least, most, step float64) bool {
		return p[name] != nil && least <= number(name) && number(name) <= most && math.Mod(number(name), step) == 0
	}
	holds := p["x"] != nil && math.Abs(number("x")) <= 5 && isOnGrid("n", 1, 64, 1) &&
		slices.Contains([]any{"a", "b", "c", "d"}, p["kind"])
	active := 3
	if s.has(withCondition) && (p["kind"] == "a" || p["kind"] == "b") {
		holds = holds && isOnGrid("depth", 1, 4, 1) && number("n")*number("depth") <= 60
		active++
	}
	if s.has(withMixture) {
		for _, share := range []string{"water", "oil", "soap"} {
			holds = holds && isOnGrid(share, 0, 80, 0.5)
			active++
		}
		holds = holds && number("water")+number("oil")+number("soap") == 100 && number("oil")+number("soap") <= 70
	}
	if s.has(withContext) {
		holds = holds && slices.Contains([]string{firstContext, secondContext}, fmt.Sprint("humidity=", p["humidity"]))
		active++
	}
	if !holds || len(p) != active {
		s.Errorf("the setting %v is not of the space", p)
	}
}

// checkUntouched checks that the trials which had finished have neither changed nor run since.
// recorded is how long the record was then. It returns the trials as they are now.
func (s combinedStudy) checkUntouched(before []bayesopt.Trial, recorded int) []bayesopt.Trial {
	s.Helper()
	hadSuccess := slices.ContainsFunc(before, isCompleteTrial) // until then, failures run again
	now, since := s.trials(), s.readRecord()[recorded:]
	for i, t := range before {
		if !t.State.Finished() || !hadSuccess {
			continue
		}
		if !t.Equal(now[i].Outcome) {
			s.Errorf("trial %d was %+v, and is %+v", t.Number, t.Outcome, now[i].Outcome)
		}
		if slices.ContainsFunc(since, func(step recordedStep) bool { return step.Trial == t.Number }) {
			s.Errorf("trial %d was %s, and ran again", t.Number, t.State)
		}
	}
	return now
}

func isCompleteTrial(t bayesopt.Trial) bool { return t.State == bayesopt.Complete }

func (s combinedStudy) checkBudget(trials []bayesopt.Trial) {
	limit := targetLoss
	if s.has(withMatch) {
		limit = targetOfMatch - matchedLoss
	}
	isAtTarget := func(t bayesopt.Trial) bool { return s.has(withTarget) && s.isEligible(t) && s.loss(t) <= limit }
	if len(trials) > combinedBudget || (len(trials) < combinedBudget && !slices.ContainsFunc(trials, isAtTarget)) {
		s.Errorf("%d trials ran, of %d", len(trials), combinedBudget)
	}
	for _, t := range trials {
		if !t.State.Finished() && !slices.ContainsFunc(trials, isAtTarget) {
			s.Errorf("trial %d is left %s", t.Number, t.State)
		}
	}
}

// checkRecord checks that the study has each run of the program, once, and nothing else.
func (s combinedStudy) checkRecord(trials []bayesopt.Trial) {
	starts := map[recordedRun]int{}
	steps := map[int][]recordedStep{} // by trial
	for _, step := range s.readRecord() {
		if step.Step == 0 {
			s.checkSetting(step.Params)
		}
		switch {
		case step.Trial == 0:
		case step.Trial > len(trials) || !trials[step.Trial-1].IsAt(step.Params):
			s.Errorf("the study does not have the run %+v", step)
		case step.Step == 0:
			starts[step.recordedRun]++
		default:
			steps[step.Trial] = append(steps[step.Trial], step)
		}
	}

	restarts, cutShort := 0, 0
	for run, count := range starts {
		if len(trials[run.Trial-1].Changes) == 0 { // else it had failed before any success
			restarts += count - 1
		}
	}
	if s.has(withKill) {
		cutShort = 1
		if s.has(withWorkers) {
			cutShort = combinedWorkers
		}
	}
	if restarts > cutShort {
		s.Errorf("%d runs were made again, and at most %d were cut short", restarts, cutShort)
	}
	for _, t := range trials {
		s.checkTrial(t, steps[t.Number])
	}
}

func (s combinedStudy) checkTrial(t bayesopt.Trial, steps []recordedStep) {
	crashes := s.has(withCrashes) && t.Point["x"].(float64) > 3
	switch {
	case t.State == bayesopt.Complete && !crashes:
		s.checkMetrics(t, steps)
	case t.State == bayesopt.Stopped && s.has(withEarlyStopping):
	case t.State == bayesopt.Failed && crashes:
	case t.State == bayesopt.Interrupted && s.has(withKill):
	default:
		s.Errorf("trial %d is %s: %s", t.Number, t.State, t.Reason)
	}
	if s.has(withWorkloads) || !t.State.Finished() {
		return
	}
	measured := curveOf(steps, recordedRun{Trial: t.Number, Seed: t.Seed}, "loss")
	stored := t.Curves["loss"].Values
	if t.State != bayesopt.Complete {
		measured = measured[:min(len(stored), len(measured))]
	}
	if !slices.Equal(stored, measured) {
		s.Errorf("the %s trial %d has the curve %v, and measured %v", t.State, t.Number, stored, measured)
	}
}

// curveOf joins the parts of a run. A step that is made again has the same values.
func curveOf(steps []recordedStep, run recordedRun, metric string) (curve []float64) {
	for _, step := range steps {
		if step.recordedRun == run && step.Step == len(curve)+1 {
			curve = append(curve, step.Metrics[metric])
		}
	}
	return curve
}

// checkMetrics works out a complete trial's metrics from its runs.
func (s combinedStudy) checkMetrics(t bayesopt.Trial, steps []recordedStep) {
	seeds := map[int]bool{}
	for _, step := range steps {
		seeds[step.Seed] = true
	}
	if repeats := s.either(withRepeats, "2", "1"); fmt.Sprint(len(seeds)) != repeats {
		s.Errorf("trial %d ran with %d seeds", t.Number, len(seeds))
	}
	for _, metric := range []string{"loss", "gain", "size", "spent"} {
		byWorkload := map[string][]float64{} // a value for each repeat
		for seed := range seeds {
			for _, workload := range strings.Split(s.when(withWorkloads, "small large"), " ") {
				curve := curveOf(steps, recordedRun{Trial: t.Number, Seed: seed, Workload: workload}, metric)
				if len(curve) != combinedSteps {
					s.Fatalf("trial %d is complete, and a run of it only got to %v", t.Number, curve)
				}
				value := curve[combinedSteps-1]
				if metric == "loss" && s.has(withTakeBest) {
					value = slices.Min(curve)
				}
				byWorkload[workload] = append(byWorkload[workload], value)
			}
		}
		for name, want := range s.expectedMetrics(metric, byWorkload) {
			if !scalar.EqualWithinRel(t.Metrics[name], want, 1e-9) {
				s.Errorf("trial %d has %s=%v, and measured %v", t.Number, name, t.Metrics[name], byWorkload)
			}
		}
	}
}

// expectedMetrics combines the repeats and the workloads as the manual says.
func (s combinedStudy) expectedMetrics(metric string, byWorkload map[string][]float64) bayesopt.Metrics {
	if !s.has(withWorkloads) {
		return bayesopt.Metrics{metric: stat.Mean(byWorkload[""], nil)}
	}
	small, large := stat.Mean(byWorkload["small"], nil), stat.Mean(byWorkload["large"], nil)
	combined := (small + large) / 2
	switch {
	case metric == "loss" && s.has(withMatch):
		combined = small
		if math.Abs(large-matchedLoss) > math.Abs(small-matchedLoss) {
			combined = large
		}
	case metric == "loss", metric == "gain" && s.has(withObjectives):
		var rounds []float64
		for i, value := range byWorkload["small"] {
			rounds = append(rounds, math.Sqrt(value*byWorkload["large"][i]))
		}
		combined = stat.Mean(rounds, nil)
	case metric == "size" && s.has(withConstraint):
		combined = max(small, large)
	case metric == "spent" && s.has(withCost):
		combined = small + large
	}
	return bayesopt.Metrics{metric: combined, metric + "@small": small, metric + "@large": large}
}

// checkKeptFiles checks that the best trials of each context have their files, and that few others do.
func (s combinedStudy) checkKeptFiles(all []bayesopt.Trial) {
	byContext := map[any][]bayesopt.Trial{}
	for _, t := range all {
		if t.State.Finished() {
			byContext[t.Point["humidity"]] = append(byContext[t.Point["humidity"]], t)
		}
	}
	for trials := range maps.Values(byContext) {
		wanted := trials
		if s.has(withKeep) {
			wanted = s.ranked(trials)
			wanted = wanted[:min(keptTrials, len(wanted))]
		}
		for _, t := range wanted {
			if !s.hasModelFile(t) {
				s.Errorf("trial %d has lost its files", t.Number)
			}
		}
		const recommendations = 2 // the best measured, and the model's
		kept := slices.DeleteFunc(slices.Clone(trials), func(t bayesopt.Trial) bool { return !s.hasModelFile(t) })
		if !s.has(withObjectives) && len(kept) > len(wanted)+recommendations {
			s.Errorf("%d trials have kept their files", len(kept))
		}
	}
}

func (s combinedStudy) hasModelFile(t bayesopt.Trial) (found bool) {
	folder := filepath.Join(s.dir, "tune.db-trials/default", fmt.Sprint(t.Number))
	s.check(filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		found = found || filepath.Base(path) == "model"
		return err
	}))
	return found
}
