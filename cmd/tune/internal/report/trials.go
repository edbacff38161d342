package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
	"github.com/tune/tune/internal/xslices"
)

// A Study is what is needed to present trials.
type Study struct {
	Name string
	bayesopt.Definition
	Program program.Program
}

// A Column is a title, and the way to its cell in a trial.
type Column struct {
	Title string
	Role  Role
	// Cell gives what a Table has.
	Cell func(bayesopt.Trial) any
}

// A Role tells what a column holds.
type Role string

// The roles. A parameter may be a former one, and a metric a standard error.
const (
	TrialRole     Role = "trial"
	ParameterRole Role = "parameter"
	MetricRole    Role = "metric"
	OtherRole     Role = "other"
)

var (
	numberColumn = Column{
		Title: sheet.TrialColumn,
		Role:  TrialRole,
		Cell:  func(t bayesopt.Trial) any { return t.Number },
	}
	stateColumn    = otherColumn(sheet.StateColumn, func(t bayesopt.Trial) any { return string(t.State) })
	excludedColumn = otherColumn(sheet.ExcludedColumn, func(t bayesopt.Trial) any { return t.Excluded })
	reasonColumn   = otherColumn(sheet.ReasonColumn, func(t bayesopt.Trial) any { return t.Reason })
)

func otherColumn(title string, cell func(bayesopt.Trial) any) Column {
	return Column{Title: title, Role: OtherRole, Cell: cell}
}

// Columns are those of a table of trials.
func (s Study) Columns(trials []bayesopt.Trial) []Column {
	return append([]Column{numberColumn, stateColumn}, s.contentColumns(trials)...)
}

// contentColumns hold the trials' settings, their metrics, and any remarks on them.
func (s Study) contentColumns(trials []bayesopt.Trial) []Column {
	columns := slices.Concat(s.paramColumns(trials), s.metricColumns(trials))
	if slices.ContainsFunc(trials, func(t bayesopt.Trial) bool { return t.Excluded }) {
		columns = append(columns, excludedColumn)
	}
	if slices.ContainsFunc(trials, func(t bayesopt.Trial) bool { return t.Reason != "" }) {
		columns = append(columns, reasonColumn)
	}
	return columns
}

// paramColumns are those of today's parameters, and then of former ones that the trials have.
func (s Study) paramColumns(trials []bayesopt.Trial) []Column {
	columns := xslices.Map(s.Params, paramColumn)
	for _, name := range keysOf(trials, func(t bayesopt.Trial) bayesopt.Point { return t.Point }) {
		if _, isCurrent := s.Param(name); !isCurrent {
			columns = append(columns, paramColumn(bayesopt.Spec{Name: name}))
		}
	}
	return columns
}

func paramColumn(spec bayesopt.Spec) Column {
	cell := func(t bayesopt.Trial) any {
		if value := t.Point[spec.Name]; value != nil && (spec.Unit != "" || spec.IsList(value)) {
			return spec.Format(value)
		}
		switch value := t.Point[spec.Name].(type) {
		case nil, string:
			return value
		default:
			return Numeral(spec.Format(value))
		}
	}
	return Column{Title: spec.Name, Role: ParameterRole, Cell: cell}
}

// metricColumns are those of the needed metrics, each with any standard error, and then of the others.
func (s Study) metricColumns(trials []bayesopt.Trial) []Column {
	metrics := func(t bayesopt.Trial) bayesopt.Metrics { return t.Metrics }
	stdErrs := func(t bayesopt.Trial) bayesopt.Metrics { return t.StdErrs }
	needed := s.neededMetrics()
	if len(s.Workloads) > 0 {
		needed = slices.Concat(needed, s.PerWorkload(needed...))
	}
	withStdErr := keysOf(trials, stdErrs)

	var columns []Column
	for _, name := range needed {
		columns = append(columns, metricColumn(name, name, metrics))
		if slices.Contains(withStdErr, name) {
			columns = append(columns, metricColumn(name+sheet.StdErrSuffix, name, stdErrs))
		}
	}
	for _, name := range keysOf(trials, metrics) {
		if !slices.Contains(needed, name) {
			columns = append(columns, metricColumn(name, name, metrics))
		}
	}
	return columns
}

// neededMetrics are the objectives and the constrained metrics, and then what those and the cost are computed from.
func (s Study) neededMetrics() []string {
	return xslices.AppendNew(s.Metrics(), slices.Concat(s.Required(), s.CostInputs())...)
}

func metricColumn(title, name string, of func(bayesopt.Trial) bayesopt.Metrics) Column {
	cell := func(t bayesopt.Trial) any {
		if value, measured := of(t)[name]; measured {
			return value
		}
		return nil
	}
	return Column{Title: title, Role: MetricRole, Cell: cell}
}

// keysOf lists, in order, the keys that a map has in any of the trials.
func keysOf[M ~map[string]V, V any](trials []bayesopt.Trial, of func(bayesopt.Trial) M) []string {
	all := map[string]V{}
	for _, t := range trials {
		maps.Copy(all, of(t))
	}
	return slices.Sorted(maps.Keys(all))
}

func tabulate(columns []Column, trials []bayesopt.Trial) Table {
	table := Table{Header: xslices.Map(columns, func(c Column) string { return c.Title })}
	for _, t := range trials {
		row := make([]any, len(columns))
		for i, c := range columns {
			row[i] = c.Cell(t)
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

// Trials presents trials, a row each.
func (s Study) Trials(trials []bayesopt.Trial) Result {
	return Result{Table: tabulate(s.Columns(trials), trials)}
}

// Asked presents settings to try, with empty columns for their results. predictions has an entry for each trial,
// or is empty.
func (s Study) Asked(trials []bayesopt.Trial, predictions []map[string]bayesopt.Estimate) Result {
	columns := append([]Column{numberColumn}, s.contentColumns(trials)...) // all have the same state
	columns = slices.DeleteFunc(columns, func(c Column) bool { return s.isWorkedOut(c.Title) })
	table := tabulate(columns, trials)
	if len(predictions) > 0 {
		s.addPredictions(&table, predictions)
	}
	return Result{Table: table}
}

// addPredictions adds columns for the estimates of each row.
func (s Study) addPredictions(table *Table, predictions []map[string]bayesopt.Estimate) {
	estimated := func(v float64) Numeral { return Numeral(numeral.Estimated(v)) }
	for _, name := range s.Metrics() {
		title := "predicted." + name
		table.Header = append(table.Header, title, title+".low", title+".high")
		for i, predicted := range predictions {
			e := predicted[name]
			table.Rows[i] = append(table.Rows[i], estimated(e.Value), estimated(e.Low), estimated(e.High))
		}
	}
}

// Predicted presents the estimates for one setting.
func (s Study) Predicted(estimates map[string]bayesopt.Estimate) Result {
	r := Result{Table: Table{Header: []string{"metric", "value", "low", "high"}}}
	for _, name := range s.Metrics() {
		e := estimates[name]
		r.Rows = append(r.Rows, []any{name, e.Value, e.Low, e.High})
		r.Text += fmt.Sprintf("%s: %s\n", text.Plain(name), interval(e))
	}
	return r
}

func interval(e bayesopt.Estimate) string {
	return fmt.Sprintf("%s (95%% interval %s to %s)", Number(e.Value), Number(e.Low), Number(e.High))
}

// The most characters that a part of a line may take: a few rows of a terminal.
const (
	longestSetting = 300
	longestReason  = 400
)

// emptyValue stands for a value that is the empty text, where a gap would look like a fault.
const emptyValue = `""`

// Setting writes a setting on one line.
func (s Study) Setting(p bayesopt.Point) string {
	var words []string
	for _, spec := range s.Params {
		if value, active := p[spec.Name]; active {
			words = append(words, spec.Name+"="+cmp.Or(spec.Format(value), emptyValue))
		}
	}
	return text.Plain(strings.Join(words, " "))
}

// ShortSetting is Setting, cut off where it would swamp a sentence.
func (s Study) ShortSetting(p bayesopt.Point) string { return text.Clip(s.Setting(p), longestSetting) }

// Outcome writes a trial's result, or why it has none, on one line.
func (s Study) Outcome(t bayesopt.Trial) string {
	var words []string
	for _, name := range s.Metrics() {
		if value, measured := t.Metrics[name]; measured && t.State != bayesopt.Failed {
			words = append(words, name+"="+Number(value))
		}
	}
	if cost := s.CostOf(&t); cost > 0 && t.State != bayesopt.Failed && !slices.Contains(s.Metrics(), s.Cost) {
		words = append(words, s.Cost+"="+Number(cost))
	}
	switch {
	case t.State == bayesopt.Complete:
	case t.State == bayesopt.Stopped:
		words = append(words, "("+t.Reason+")")
	case t.Reason == "":
		words = append(words, string(t.State))
	default:
		words = append(words, string(t.State)+": "+t.Reason)
	}
	return text.Clip(strings.Join(words, " "), longestReason)
}
