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

// The version that wrote format 1 misread some output. This file reads its trials' logs again, and keptlog.go tells
// whether a log can stand for the output that was read then.

// mostMisreadings is enough to show the pattern, and ends the search.
const mostMisreadings = 5

// Misreadings lists results of format 1 whose logs now read otherwise.
func (p Program) Misreadings(params []bayesopt.Spec, trials []bayesopt.Trial) []string {
	units := map[string]string{}
	for _, t := range slices.Backward(trials) { // the first to name a unit has settled it
		maps.Copy(units, t.Units)
	}
	var misreadings []string
	for _, t := range trials {
		if len(misreadings) >= mostMisreadings {
			break
		}
		if len(runsOf(t)) == 0 || !p.hasFolderOf(params, t) {
			continue
		}
		log, err := os.ReadFile(p.LogPath(t.Number))
		if err != nil {
			continue
		}
		r := rereading{trial: t, log: newKeptLog(log), units: units}
		for _, spec := range p.Metrics {
			if misreading := r.compare(spec); misreading != "" {
				misreadings = append(misreadings, misreading)
			}
		}
	}
	return misreadings
}

// runsOf lists the metrics of a trial's whole runs, if they count and stand as they were read.
func runsOf(t bayesopt.Trial) []bayesopt.Metrics {
	wasChanged := slices.ContainsFunc(t.Changes, func(c bayesopt.Change) bool { return c.Cause != causeRetried })
	switch {
	case t.Origin != bayesopt.FromOptimize || t.Excluded || wasChanged:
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

// A rereading holds a trial against its log.
type rereading struct {
	trial bayesopt.Trial
	log   keptLog
	units map[string]string // the study's
}

// compare says how a metric reads now. It is empty if that is as stored, or if the log cannot tell.
func (r rereading) compare(spec metric.Spec) string {
	var values []float64
	for _, run := range runsOf(r.trial) {
		value, measured := run[spec.Name]
		if !measured {
			return ""
		}
		values = append(values, value)
	}
	stored := spec.Take.Of(values) // of all the runs, as the log holds them all
	now := r.read(spec, r.log.text)
	if agrees(now, stored) {
		return ""
	}

	firstRun, standsForOutput := r.log.check(spec, r.trial.Curves[spec.Name], values)
	switch {
	case !standsForOutput:
		return ""
	case now.Err == nil:
		return fmt.Sprintf("trial %d has %s = %v, but its log now reads %v",
			r.trial.Number, spec.Name, stored, now.Value)
	case r.log.hasGap, agrees(r.read(spec, firstRun), values[0]): // the gap, or the joining of the runs, is to blame
		return ""
	default:
		return fmt.Sprintf("trial %d has %s = %v, but its log is now refused: %v",
			r.trial.Number, spec.Name, stored, now.Err)
	}
}

func (r rereading) read(spec metric.Spec, output []byte) metric.Reading {
	reader, err := metric.NewReader([]metric.Spec{spec}, metric.Hooks{
		Unit: func(name, printed string) (string, error) {
			if unit, known := r.units[name]; known {
				return unit, nil
			}
			return printed, nil
		},
		Step: func(string, float64, float64) {},
	})
	if err != nil {
		return metric.Reading{Err: err}
	}
	_, _ = reader.Output(launch.Stdout).Write(output)
	return reader.Close()[0]
}

func agrees(reading metric.Reading, stored float64) bool {
	const rounding = 1e-9 // of a mean, or of a change of unit
	return reading.Err == nil && math.Abs(reading.Value-stored) <= rounding*math.Abs(stored)
}
