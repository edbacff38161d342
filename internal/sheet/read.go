package sheet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/text"
)

// A Sheet is the results in a file.
type Sheet struct {
	Entries []bayesopt.Entry
	Rows    []int // of the entries
	// Waiting counts the rows that have no result yet.
	Waiting int
	// Assumed names the parameters that have no column, and were taken at their defaults.
	Assumed []string
	// Percent names the metrics that were written with a percent sign.
	Percent []string
}

type reader struct {
	grid
	notation
	definition bayesopt.Definition
	trials     []bayesopt.Trial
	metrics    []string
	columns    map[string]int
	percent    map[string]bool // whether a column's numbers have a percent sign
	scales     map[string]Scale
	imported   map[string]bayesopt.Point // the settings of earlier imports, by signature
	asked      bool                      // the sheet holds trials that the study asked for
}

// Read reads the results for a study. optional names metrics to keep if the sheet has them.
func Read(from io.Reader, d bayesopt.Definition, trials []bayesopt.Trial, optional []string) (s Sheet, err error) {
	r := reader{definition: d, trials: trials, metrics: d.Metrics(), percent: map[string]bool{}, scales: Scales(d, trials)}
	var wanted []string
	for _, spec := range d.Params {
		wanted = append(wanted, spec.Name)
	}
	v := newVocabulary(d, slices.Concat(r.metrics, optional))
	if r.grid, err = readGrid(from, func(title string) bool { return v.name(title) != "" }, append(wanted, r.metrics...)); err != nil {
		return s, err
	}
	if r.columns, err = v.columns(r.header, d); err != nil {
		return s, err
	}
	for _, name := range r.metrics {
		if _, ok := r.columns[name]; !ok {
			return s, r.noColumn(name)
		}
	}
	r.metrics = slices.Compact(slices.Sorted(slices.Values(append(r.metrics, optional...))))
	if r.survey(); r.asked && !r.fromAsk() {
		return s, errors.New("its column trial has the numbers of trials from tune ask, but other settings: " +
			"if the numbering is the sheet's own, rename that column; else record the results with tune tell")
	}
	for _, row := range r.rows {
		entry, finished, err := r.entry(row, &s)
		switch {
		case err != nil:
			return Sheet{}, fmt.Errorf("row %d%w", row.number, err)
		case finished:
			s.Entries, s.Rows = append(s.Entries, entry), append(s.Rows, row.number)
		default:
			s.Waiting++
		}
	}
	s.Percent = slices.DeleteFunc(d.Metrics(), func(name string) bool { return !r.percent[name] || len(s.Entries) == 0 })
	return s, nil
}

func (r *reader) noColumn(name string) error {
	return fmt.Errorf("there is no column for %s: the header has %s", name, text.Clip(strings.Join(r.header, ", "), 300))
}

// survey drops the rows that hold no trial, and learns what a single row cannot tell.
func (r *reader) survey() {
	r.rows = slices.DeleteFunc(r.rows, func(row row) bool {
		for name := range r.columns {
			if r.cell(row, name) != "" {
				return slices.Equal(row.cells, r.header)
			}
		}
		return true
	})
	r.semicolons = r.delimiter == ';'
	for _, row := range r.rows {
		for name := range r.columns {
			if spec, isParam := r.definition.Param(name); !isParam || spec.Kind != bayesopt.ChoiceKind || strings.Contains(r.cell(row, name), ",") && spec.Ordered {
				r.learn(r.cell(row, name))
			}
		}
		if t, ok := r.trial(row); ok && t.Origin == bayesopt.FromAsk {
			r.asked = true
		}
	}
}

// fromAsk reports whether the numbered rows are the trials that were asked for, and not a log's own.
func (r *reader) fromAsk() bool {
	alike := 0
	for _, row := range r.rows {
		if t, ok := r.trial(row); ok && t.Origin == bayesopt.FromAsk {
			p, _ := r.point(row, t.Point) // a cell that is wrong is reported with its row
			for name, value := range p {
				spec, _ := r.definition.Param(name)
				typed, isFloat := value.(float64)
				if was, _ := t.Point[name].(float64); value == t.Point[name] || isFloat && math.Abs(typed-was) < 0.05*(spec.Max-spec.Min) {
					alike++
				} else {
					alike--
				}
			}
		}
	}
	return alike >= 0 || slices.ContainsFunc(r.header, func(title string) bool { return strings.HasPrefix(fold(title), "predicted.") })
}

func (r *reader) cell(row row, name string) string {
	if i, ok := r.columns[name]; ok && i < len(row.cells) {
		return unescape(strings.TrimSpace(row.cells[i]))
	}
	return ""
}

func (r *reader) trial(row row) (bayesopt.Trial, bool) {
	cell, _ := r.plain(strings.TrimPrefix(r.cell(row, TrialColumn), "#"))
	if n, err := strconv.ParseFloat(cell, 64); err == nil && n == math.Trunc(n) && n >= 1 && n <= float64(len(r.trials)) {
		return r.trials[int(n)-1], true
	}
	return bayesopt.Trial{}, false
}
