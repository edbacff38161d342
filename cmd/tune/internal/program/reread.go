package program

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/launch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// The version that wrote format 1 misread some output. This file reads its trials' logs again, and reread_log.go tells
// whether a log can stand for the output that was read then.

// mostMisreadings is enough to show the pattern, and ends the search.
const mostMisreadings = 5

// A Rereading is what the logs of a study of format 1 say now.
type Rereading struct {
	// Misreadings lists the results that read otherwise.
	Misreadings []string
	// Units are those that further trials should be read in, by metric. Format 1 took the wrong word for some.
	Units map[string]string
}

// Reread reads the trials' logs again.
func (p Program) Reread(params []bayesopt.Spec, trials []bayesopt.Trial) Rereading {
	found := Rereading{Units: map[string]string{}}
	for _, t := range slices.Backward(trials) { // the first to name a unit has settled it
		maps.Copy(found.Units, t.Units)
		if len(t.Units) > 0 {
			maps.Copy(found.Units, p.unitsInLog(params, t))
		}
	}
	for _, t := range trials {
		if len(found.Misreadings) >= mostMisreadings {
			break
		}
		if len(runsOf(t)) == 0 {
			continue
		}
		logged, isKept := p.withLog(params, t)
		if !isKept {
			continue
		}
		for _, spec := range p.Metrics {
			if misreading := logged.compare(spec, found.Units); misreading != "" {
				found.Misreadings = append(found.Misreadings, misreading)
			}
		}
	}
	return found
}

// unitsInLog gives the units that a trial has settled as it would settle them now, where its log can tell.
func (p Program) unitsInLog(params []bayesopt.Spec, t bayesopt.Trial) map[string]string {
	logged, isKept := p.withLog(params, t)
	ranOnce := t.Interruptions == 0 && !slices.ContainsFunc(t.Changes, isRetry)
	if !isKept || !ranOnce || t.State != bayesopt.Complete {
		return nil
	}
	units := map[string]string{}
	for _, spec := range p.Metrics {
		if _, settled := t.Units[spec.Name]; !settled || spec.Unit != "" {
			continue
		}
		reading := readLog(spec, logged.log.text, nil)
		if _, stands := logged.log.check(spec, t); stands && reading.Err == nil {
			units[spec.Name] = reading.Unit
		}
	}
	return units
}

// runsOf lists the metrics of a trial's whole runs, if they count and stand as they were read.
func runsOf(t bayesopt.Trial) []bayesopt.Metrics {
	wasChanged := slices.ContainsFunc(t.Changes, func(c bayesopt.Change) bool { return !isRetry(c) })
	switch {
	case !t.Origin.RunsProgram() || t.Excluded || wasChanged:
		return nil
	case t.State == bayesopt.Failed || t.State == bayesopt.Stopped:
		return nil
	case t.State == bayesopt.Complete && len(t.Repeats) == 0:
		return []bayesopt.Metrics{t.Metrics}
	default:
		return t.Repeats
	}
}

// causeRetried is that of the one change after which a trial's log and its result still belong together.
const causeRetried = "run again"

func isRetry(c bayesopt.Change) bool { return c.Cause == causeRetried }

// hasFolderOf reports whether nothing speaks against a folder being the trial's. Format 1 gave the studies of two
// PostgreSQL databases the same folders.
func (p Program) hasFolderOf(params []bayesopt.Spec, t bayesopt.Trial) bool {
	var written, own map[string]any
	content, _ := os.ReadFile(filepath.Join(p.trialFolder(t.Number), paramsName))
	_ = json.Unmarshal(content, &written)
	_ = json.Unmarshal(PointJSON(params, t.Point), &own)
	for name, value := range written { // the trial may have gained parameters since
		if !reflect.DeepEqual(value, own[name]) {
			return false
		}
	}
	return true
}

// A loggedTrial is a trial with its log.
type loggedTrial struct {
	bayesopt.Trial
	log format1Log
}

func (p Program) withLog(params []bayesopt.Spec, t bayesopt.Trial) (logged loggedTrial, isKept bool) {
	log, err := os.ReadFile(p.LogPath(t.Number))
	return loggedTrial{Trial: t, log: newFormat1Log(log)}, err == nil && p.hasFolderOf(params, t)
}

// compare says how a metric reads now. It is empty if that is as stored, or if the log cannot tell.
func (t loggedTrial) compare(spec metric.Spec, units map[string]string) string {
	var values []float64
	for _, run := range runsOf(t.Trial) {
		value, measured := run[spec.Name]
		if !measured {
			return ""
		}
		values = append(values, value)
	}
	stored := spec.Take.Of(values) // of all the runs, as the log holds them all
	now := readLog(spec, t.log.text, units)
	if agrees(now, stored) {
		return ""
	}

	firstRun, standsForOutput := t.log.check(spec, t.Trial)
	switch {
	case !standsForOutput:
		return ""
	case now.Err == nil:
		return fmt.Sprintf("trial %d has %s = %v, but its log now reads %v", t.Number, spec.Name, stored, now.Value)
	case t.log.hasGap, agrees(readLog(spec, firstRun, units), values[0]): // the gap or the next run may be to blame
		return ""
	default:
		return fmt.Sprintf("trial %d has %s = %v, but its log is now refused: %v", t.Number, spec.Name, stored, now.Err)
	}
}

// readLog reads a metric in its unit among some, or else in the one that is printed first.
func readLog(spec metric.Spec, log []byte, units map[string]string) metric.Reading {
	reader, err := metric.NewReader([]metric.Spec{spec}, metric.Hooks{
		Unit: func(name, printed string) (string, error) {
			if unit, known := units[name]; known {
				return unit, nil
			}
			return printed, nil
		},
	})
	if err != nil {
		return metric.Reading{Err: err}
	}
	_, _ = reader.Output(launch.Stdout).Write(log)
	return reader.Close()[0]
}

func agrees(reading metric.Reading, stored float64) bool {
	const rounding = 1e-9 // of a mean, or of a change of unit
	return reading.Err == nil && math.Abs(reading.Value-stored) <= rounding*math.Abs(stored)
}
