package sheet

// This file knows a run again by its id, where a later export may judge it otherwise than an earlier one did.

import (
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// A runKey has the setting too, as two experiments may use the same ids.
type runKey struct{ id, setting string }

func (r *reader) runKey(id string, point bayesopt.Point) runKey {
	return runKey{id: id, setting: r.signature(point, nil)}
}

// learnRuns indexes the trials that earlier exports have brought.
func (r *reader) learnRuns() {
	if !r.layout.has(runColumn) {
		return
	}
	for trial := range r.history.All {
		if trial.RunID != "" {
			r.trialOfRun[r.runKey(trial.RunID, trial.Point)] = trial.Number
		}
	}
}

// identify gives an entry its run's id, and the number of the trial that the run is already.
func (r *reader) identify(row row, entry *bayesopt.Entry) error {
	entry.RunID = r.cell(row, runColumn)
	if entry.RunID == "" || entry.Number != 0 {
		return nil
	}
	key := r.runKey(entry.RunID, r.activePart(entry.Point))
	if first, twice := r.rowOfRun[key]; twice {
		return fmt.Errorf("the run %s is in row %d too: keep only its latest row", entry.RunID, first)
	}
	r.rowOfRun[key] = row.number
	entry.Number = r.trialOfRun[key]
	return nil
}

// activePart is a setting as the study stores it.
func (r *reader) activePart(point bayesopt.Point) bayesopt.Point {
	accepted, _ := r.encoding.Accept(point) // the import reports what is wrong with it
	return accepted
}

// reconsider judges a row that looks unfinished. If an earlier export had that very report as a complete result, it
// has turned out not to be final. With another report, either export may be the later one.
func (r *reader) reconsider(row row) rowState {
	id := r.cell(row, runColumn)
	if id == "" || len(r.trialOfRun) == 0 {
		return unfinished
	}
	point, _ := r.point(row, bayesopt.Trial{}) // a row that is left out may have any cells
	trial, err := r.history(r.trialOfRun[r.runKey(id, r.activePart(point))])
	if err != nil || trial.State != bayesopt.Complete || trial.Excluded {
		return unfinished
	}
	reported := bayesopt.Result{Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}}
	_ = r.readMetrics(row, &reported)
	differs := func(name string) bool { return reported.Metrics[name] != trial.Metrics[name] }
	if !slices.ContainsFunc(r.needed, differs) {
		return stopped
	}
	const doubt = "Row %d is unfinished, but another export had its run as complete, with another result. " +
		"If this export is the later one: tune tell %d --exclude"
	r.layout.notes = append(r.layout.notes, fmt.Sprintf(doubt, row.number, trial.Number))
	return unfinished
}
