package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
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
}

type reader struct {
	grid
	notation
	definition bayesopt.Definition
	trials     []bayesopt.Trial
	metrics    []string
	columns    map[string]int
	percent    map[string]bool // whether a column's numbers have a percent sign
	asked      bool            // the sheet holds trials that the study asked for
}

// Read reads the results for a study. optional names metrics to keep if the sheet has them.
func Read(from io.Reader, d bayesopt.Definition, trials []bayesopt.Trial, optional []string) (s Sheet, err error) {
	r := reader{definition: d, trials: trials, metrics: d.Metrics(), percent: map[string]bool{}}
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

func inColumn(name string, err error) error {
	if strings.Contains(err.Error(), "\ufffd") {
		err = fmt.Errorf("%w; the file is not UTF-8: save it as \"CSV UTF-8\"", err)
	}
	return fmt.Errorf(", column %s: %w", name, err)
}

// number rewrites a cell as Go reads numbers.
func (r *reader) number(name, cell string) (string, error) {
	if reading := readNumber(cell); reading.point != "" || reading.comma != "" {
		if percent, seen := r.percent[name]; seen && percent != reading.percent {
			return "", errors.New("some of the column's numbers have a percent sign, and some have none")
		}
		r.percent[name] = reading.percent
	}
	return r.plain(cell)
}

func (r *reader) entry(row row, s *Sheet) (e bayesopt.Entry, finished bool, err error) {
	if extra := row.cells[min(len(r.header), len(row.cells)):]; strings.TrimSpace(strings.Join(extra, "")) != "" {
		return e, false, fmt.Errorf(": it has %d cells, and the header %d: a cell with %q in it needs quotes", len(row.cells), len(r.header), r.delimiter)
	}
	if e.Result, finished, err = r.result(row); err != nil || !finished {
		return e, false, err
	}
	t, known := r.trial(row)
	if cell := r.cell(row, TrialColumn); cell != "" && !known && r.asked {
		return e, false, inColumn(TrialColumn, fmt.Errorf("there is no trial %s: leave the cell empty for an experiment of your own", cell))
	}
	if e.Point, err = r.point(row, t.Point); err != nil {
		return e, false, err
	}
	// A number that was not handed out by this study belongs to another, or is the sheet's own.
	if known && (t.Origin == bayesopt.FromAsk || t.Origin == bayesopt.FromOptimize && maps.Equal(e.Point, t.Point)) {
		e.Number = t.Number
		return e, true, nil
	}
	for _, spec := range r.definition.Params {
		_, has := r.columns[spec.Name]
		switch {
		case e.Point[spec.Name] != nil, spec.When != nil && (has || spec.Default == nil):
		case has:
			return e, false, inColumn(spec.Name, errors.New("the cell is empty"))
		case spec.Default == nil:
			return e, false, fmt.Errorf(": %w", r.noColumn(spec.Name))
		default:
			if e.Point[spec.Name] = spec.Default; !slices.Contains(s.Assumed, spec.Name) {
				s.Assumed = append(s.Assumed, spec.Name)
			}
		}
	}
	return e, true, nil
}

func (r *reader) point(row row, suggested bayesopt.Point) (bayesopt.Point, error) {
	p := bayesopt.Point{}
	for _, spec := range r.definition.Params {
		cell := r.cell(row, spec.Name)
		if i, ok := r.columns[spec.Name]; ok && i < len(row.cells) && spec.When == nil && spec.Contains(unescape(row.cells[i])) {
			p[spec.Name] = unescape(row.cells[i]) // a choice may be empty, or have spaces of its own
			continue
		}
		if cell == "" || spec.When != nil && !spec.Contains(cell) && slices.Contains([]string{"-", "n/a", "na", "nan"}, strings.ToLower(cell)) {
			continue
		}
		percent := strings.HasSuffix(cell, "%")
		value, err := spec.Parse(cell)
		if spec.Kind != bayesopt.ChoiceKind || err != nil || !spec.Contains(value) {
			if cell, err = r.number(spec.Name, cell); err == nil {
				value, err = spec.Parse(cell)
			}
		}
		if err == nil && percent && !spec.Contains(value) {
			err = fmt.Errorf("%s%% is read as %[1]s, which is out of range: write the plain number", cell)
		}
		if err != nil {
			return nil, inColumn(spec.Name, err)
		}
		// A spreadsheet saves only the digits that it shows.
		typed, isFloat := value.(float64)
		if was, ok := suggested[spec.Name].(float64); ok && isFloat && math.Abs(typed-was) <= 1e-6*math.Abs(was) {
			value = was
		}
		p[spec.Name] = value
	}
	return p, nil
}

var (
	failureWords = []string{"failed", "fail", "failure", "crashed", "error"}
	stopWords    = []string{"stopped", "pruned"}
	otherStates  = []string{"", "complete", "completed", "done", "pending", "waiting", "running", "interrupted"}
)

func (r *reader) result(row row) (result bayesopt.Result, finished bool, err error) {
	result = bayesopt.Result{Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}}
	failure := errors.New(cmp.Or(r.cell(row, ReasonColumn), "marked as failed"))
	switch state := strings.ToLower(r.cell(row, StateColumn)); {
	case strings.EqualFold(r.cell(row, ExcludedColumn), "true"):
		return result, false, nil
	case slices.Contains(failureWords, state):
		result.Err = failure
	case slices.Contains(stopWords, state):
		result.Err = bayesopt.ErrStopped
	case !slices.Contains(otherStates, state):
		return result, false, inColumn(StateColumn, fmt.Errorf("%q is not complete, failed, stopped or pending: if the column means something else, rename it", state))
	}
	for _, name := range r.metrics {
		if slices.Contains(failureWords, strings.ToLower(r.cell(row, name))) {
			result.Err = failure
		} else if err := cmp.Or(r.measure(row, name, "", result.Metrics), r.measure(row, name, StdErrSuffix, result.StdErrs)); err != nil {
			return result, false, err
		}
	}
	needed := r.definition.Metrics()
	missing := slices.DeleteFunc(slices.Clone(needed), func(name string) bool { _, ok := result.Metrics[name]; return ok })
	if result.Err == nil && len(missing) > 0 && len(missing) < len(needed) {
		return result, false, inColumn(missing[0], errors.New("the cell is empty, and the row's other results are not: fill it in, or write failed"))
	}
	// A run that Optuna did not finish may lack parameters too, and then tells nothing.
	incomplete := result.Err != nil && r.cell(row, TrialColumn) == "" && r.cell(row, StateColumn) != "" &&
		slices.ContainsFunc(r.definition.Params, func(s bayesopt.Spec) bool { return s.When == nil && s.Default == nil && r.cell(row, s.Name) == "" })
	return result, !incomplete && (result.Err != nil || len(missing) == 0), nil
}

func (r *reader) measure(row row, name, suffix string, into bayesopt.Metrics) error {
	cell, err := r.number(name+suffix, r.cell(row, name+suffix))
	if err == nil && cell != "" {
		if into[name], err = ParseMetric(cell); err != nil {
			err = fmt.Errorf("%w: leave the cell empty if there is no result yet, or write failed", err)
		}
	}
	if err != nil {
		return inColumn(name+suffix, err)
	}
	return nil
}

// ParseMetric reads a result that a person typed. NaN and inf are read, and fail the trial.
func ParseMetric(cell string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64)
	if err != nil || strings.ContainsAny(cell, "xX_") {
		return 0, fmt.Errorf("%q is not a number like 71.5", text.Clip(cell, 60))
	}
	return value, nil
}
