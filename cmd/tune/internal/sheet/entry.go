package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
)

// errNoSetting is for a row that tells nothing, and is left out.
var errNoSetting = errors.New("it has no setting")

// entry gives a row's result its setting and, if it is of one of the study's trials, its number.
func (r *reader) entry(row row, result bayesopt.Result) (bayesopt.Entry, error) {
	trial, known := r.trial(row)
	number := r.cell(row, TrialColumn)
	if r.asked && number != "" && !known {
		const unknown = "there is no trial %s: leave the cell empty for an experiment of your own"
		return bayesopt.Entry{}, inColumn(TrialColumn, fmt.Errorf(unknown, number))
	}
	point, err := r.point(row, trial)
	if err != nil {
		return bayesopt.Entry{}, err
	}
	result.Point = point
	if known && (isResultOf(trial, point) || hasSettingOf(trial, point)) {
		r.restoreResults(row, result, trial)
	}
	if known && isResultOf(trial, point) {
		if errors.Is(result.Err, bayesopt.ErrStopped) { // the model would take the row's values for final ones
			result.Metrics = trial.Metrics
			result.StdErrs = trial.StdErrs
		}
		return bayesopt.Entry{Number: trial.Number, Result: result}, nil
	}
	if r.isNoTrial(row) || result.Err != nil && r.endedUnset(row, point) {
		return bayesopt.Entry{}, errNoSetting
	}
	if err := r.fillDefaults(point, result.Metrics); err != nil {
		return bayesopt.Entry{}, err
	}
	return bayesopt.Entry{Result: result}, nil
}

// hasSettingOf reports whether a row's values are all those of a trial.
func hasSettingOf(trial bayesopt.Trial, point bayesopt.Point) bool {
	for name, value := range point {
		if trial.Point[name] != value {
			return false
		}
	}
	return true
}

// isNoTrial reports whether a tracker's row has none of the parameters that its other rows have.
func (r *reader) isNoTrial(row row) bool {
	isSet := func(name string) bool { return r.cell(row, name) != "" }
	hasParams := slices.ContainsFunc(r.params, r.layout.has)
	return r.layout.tool.tracksAny && hasParams && !slices.ContainsFunc(r.params, isSet)
}

// endedUnset reports whether a program's run ended before it had drawn or logged all its parameters.
func (r *reader) endedUnset(row row, point bayesopt.Point) bool {
	hasState := r.cell(row, StateColumn) != "" || r.cell(row, statusColumn) != ""
	if !hasState {
		return false
	}
	return slices.ContainsFunc(r.encoding.Axes, func(a *space.Axis) bool {
		wasNeverActive := a.When != nil && a.Default == nil // and so may have no column
		return a.Lacks(point) && (r.layout.has(a.Name) || wasNeverActive)
	})
}

// isResultOf reports whether a row with a trial's number is about that trial. A number that this study
// did not hand out belongs to another, or is the sheet's own.
func isResultOf(trial bayesopt.Trial, point bayesopt.Point) bool {
	if trial.Origin.RunsProgram() {
		return maps.Equal(point, trial.Point)
	}
	return trial.Origin == bayesopt.FromAsk
}

// fillDefaults completes the setting of a new trial, where parameters have no column.
func (r *reader) fillDefaults(point bayesopt.Point, metrics bayesopt.Metrics) error {
	importedAs := sync.OnceValue(func() bayesopt.Point { return r.importedAs(point, metrics) })
	for _, spec := range r.definition.Params {
		if point[spec.Name] != nil {
			continue
		}
		_, hasColumn := r.columns[spec.Name]
		isNeeded := spec.Default == nil || spec.Context // a context is never assumed
		mayBeInactive := spec.When != nil && (hasColumn || isNeeded)
		switch {
		case mayBeInactive:
			continue
		case hasColumn:
			return inColumn(spec.Name, r.emptyCell(spec))
		case isNeeded && r.layout.unmatched() != "":
			return headerError{fmt.Errorf("there is no column for %s: %s", spec.Name, r.layout.unmatched())}
		case isNeeded:
			return r.noColumn(spec.Name)
		}
		// An earlier import had the default of its time.
		point[spec.Name] = cmp.Or(importedAs()[spec.Name], spec.Default)
		if !r.isAssumed[spec.Name] {
			r.isAssumed[spec.Name] = true
			r.assumed = append(r.assumed, spec.Name)
		}
	}
	return nil
}

// importedAs returns the whole setting under which a row was imported before, or nil.
func (r *reader) importedAs(point bayesopt.Point, metrics bayesopt.Metrics) bayesopt.Point {
	if r.imported == nil {
		r.imported = map[string]int{}
		for trial := range r.history.All {
			if trial.Origin == bayesopt.FromAdd {
				r.imported[r.signature(trial.Point, trial.Metrics)] = trial.Number
			}
		}
	}
	if len(r.imported) == 0 { // a first import needs no signatures
		return nil
	}
	number, found := r.imported[r.signature(point, metrics)]
	if !found {
		return nil
	}
	trial, _ := r.history(number) // it was there a moment ago
	return trial.Point
}

// signature writes what a row of this sheet tells of a result.
func (r *reader) signature(point bayesopt.Point, metrics bayesopt.Metrics) string {
	words := []string{fmt.Sprint(metrics[r.definition.Objectives[0].Name])}
	for _, spec := range r.definition.Params {
		column, hasColumn := r.columns[spec.Name]
		value := point[spec.Name]
		if hasColumn && value != nil {
			words = append(words, strconv.Itoa(column), spec.Format(value))
		}
	}
	return strings.Join(words, "\x00")
}
