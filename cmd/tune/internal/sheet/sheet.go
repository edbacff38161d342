// Package sheet reads and writes the CSV files and workbooks that people keep their trials in.
//
// A file becomes a grid of cells (csv.go, workbook.go) under a header (header.go), whose columns get their meanings
// (columns.go). read.go then turns each row into a result (result.go) with a setting (point.go).
package sheet

import "github.com/tune/tune/bayesopt"

// A Sheet is the results in a file.
type Sheet struct {
	// Waiting counts the rows that are left out, as they have no result yet or no setting.
	Waiting int
	// Notes tell people what became of the rows, and how the header was read.
	Notes []string
	// Assumed names the parameters that have no column, and were taken at their defaults.
	Assumed []string
	// Percent names the metrics that were written with a percent sign.
	Percent []string

	name            string // in a workbook
	params, metrics []string
	entries         []packedEntry
}

// A packedEntry is an entry without its maps, which take several times the memory of their values.
type packedEntry struct {
	row, number int
	runID       string
	err         error
	// These follow the sheet's names, and hold nil where there is no value.
	point, metrics, stdErrs []any
}

// Len counts the results.
func (s Sheet) Len() int { return len(s.entries) }

// Row is where a result stands in the file, as a spreadsheet counts.
func (s Sheet) Row(index int) int { return s.entries[index].row }

// Blame adds to an error where a result stands.
func (s Sheet) Blame(index int, err error) error {
	return inSheet(s.name, inRow(row{number: s.Row(index)}, err))
}

// Entry returns a result.
func (s Sheet) Entry(index int) bayesopt.Entry {
	e := s.entries[index]
	return bayesopt.Entry{Number: e.number, RunID: e.runID, Result: bayesopt.Result{
		Point:   unpack[any](s.params, e.point),
		Metrics: unpack[float64](s.metrics, e.metrics),
		StdErrs: unpack[float64](s.metrics, e.stdErrs),
		Err:     e.err,
	}}
}

func (s *Sheet) add(row int, e bayesopt.Entry) {
	s.entries = append(s.entries, packedEntry{
		row:     row,
		number:  e.Number,
		runID:   e.RunID,
		err:     e.Err,
		point:   pack(s.params, e.Point),
		metrics: pack(s.metrics, e.Metrics),
		stdErrs: pack(s.metrics, e.StdErrs),
	})
}

func pack[V any](names []string, byName map[string]V) []any {
	if len(byName) == 0 {
		return nil
	}
	values := make([]any, len(names))
	for i, name := range names {
		if value, ok := byName[name]; ok {
			values[i] = value
		}
	}
	return values
}

func unpack[V any](names []string, values []any) map[string]V {
	if values == nil {
		return nil
	}
	byName := make(map[string]V, len(values))
	for i, value := range values {
		if value != nil {
			byName[names[i]] = value.(V)
		}
	}
	return byName
}
