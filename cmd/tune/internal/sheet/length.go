package sheet

import (
	"math"
	"slices"
	"strconv"
)

// A wholeRun is what the longest runs in a sheet have in common.
type wholeRun struct {
	steps float64
	// isTuned tells that a parameter, such as the epochs, is each run's length. Then all are whole.
	isTuned bool
}

func (r *reader) learnWholeRun() {
	if !r.layout.has(stepsColumn) && !r.layout.has(endedColumn) {
		return
	}
	r.whole.isTuned = slices.ContainsFunc(r.params, r.isLength)
	for _, row := range r.rows {
		steps, _ := r.length(row)
		r.whole.steps = max(r.whole.steps, steps)
	}
}

// isLength reports whether a parameter equals the steps of every run that has reported any.
func (r *reader) isLength(param string) bool {
	return !slices.ContainsFunc(r.rows, func(row row) bool {
		steps := r.count(row, stepsColumn)
		return steps > 0 && steps != r.count(row, param)
	})
}

func (r *reader) length(row row) (steps float64, ended bool) {
	ended, _ = strconv.ParseBool(r.cell(row, endedColumn)) // an empty cell is false
	if r.whole.isTuned {
		return 0, ended
	}
	return r.count(row, stepsColumn), ended
}

// count is 0 for a cell without a number.
func (r *reader) count(row row, column string) float64 {
	number, _ := r.notation.plain(r.cell(row, column))
	count, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(count) {
		return 0
	}
	return count
}

// stateByLength is for Ray Tune, which exports no state. Its mark of a run that has ended is set too where a scheduler
// has stopped it, and is not set where a function has returned after its last report, or the whole experiment
// was stopped. So a run is complete if none has gone further, whatever its mark.
func (r *reader) stateByLength(row row) rowState {
	steps, ended := r.length(row)
	switch {
	case steps < r.whole.steps && ended:
		return stopped
	case steps < r.whole.steps:
		return unfinished
	}
	return unstated
}
