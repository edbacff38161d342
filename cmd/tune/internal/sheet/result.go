package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xmath"
	"github.com/tune/tune/internal/xslices"
)

// result reads what came of a row. Its state is unstated if it has no result.
func (r *reader) result(row row) (bayesopt.Result, rowState, error) {
	result := bayesopt.Result{Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}}
	if strings.EqualFold(r.cell(row, ExcludedColumn), "true") {
		return result, unstated, nil
	}
	stated, err := r.statedState(row)
	if err != nil {
		return result, unstated, err
	}
	stated = max(stated, r.stateInResults(row))
	if stated == unfinished {
		stated = r.reconsider(row)
	}
	if stated == unfinished {
		return result, unfinished, nil
	}
	err = r.readMetrics(row, &result) // which matters only where they count
	switch {
	case stated == failed:
		result.Err = errors.New(cmp.Or(r.cell(row, ReasonColumn), "marked as failed"))
		return result, failed, nil
	case stated == stopped:
		result.Err = bayesopt.ErrStopped
		return result, stopped, nil
	case err != nil:
		return result, unstated, err
	}
	return result, r.stateOf(result.Metrics), nil
}

// stateOf judges a run that nothing marks as other than complete.
func (r *reader) stateOf(metrics bayesopt.Metrics) rowState {
	if len(r.missing(metrics)) > 0 {
		return unstated
	}
	isNotFinite := func(name string) bool { return !xmath.IsFinite(metrics[name]) }
	if slices.ContainsFunc(r.needed, isNotFinite) {
		return failed
	}
	return complete
}

// missing names the needed metrics that a row lacks.
func (r *reader) missing(metrics bayesopt.Metrics) []string {
	return xslices.Filter(r.needed, func(name string) bool {
		_, measured := metrics[name]
		return !measured
	})
}

// stateInResults reads the states that stand in place of numbers. Of a further metric only a failure counts.
func (r *reader) stateInResults(row row) rowState {
	greatest := unstated
	for _, name := range r.metrics {
		written := stateInCell(r.cell(row, name))
		if written == failed || slices.Contains(r.needed, name) {
			greatest = max(greatest, written)
		}
	}
	return greatest
}

// stateInCell is unstated unless a cell tells why it has no number.
func stateInCell(cell string) rowState {
	if cell == "" || startsAsNumber(cell) {
		return unstated
	}
	if written := commonStates[fold(cell)]; written != complete {
		return written
	}
	return unstated
}

func (r *reader) readMetrics(row row, result *bayesopt.Result) error {
	for _, name := range r.metrics {
		if err := r.readMetric(row, name, name, result.Metrics); err != nil {
			return err
		}
		if err := r.readMetric(row, name+StdErrSuffix, name, result.StdErrs); err != nil {
			return err
		}
	}
	return nil
}

// readMetric stores the number in a column under a metric's name, unless the cell has none.
func (r *reader) readMetric(row row, column, name string, into bayesopt.Metrics) error {
	cell := r.cell(row, column)
	if cell == "" || stateInCell(cell) != unstated {
		return nil
	}
	number, err := r.plainNumber(column, cell)
	if err != nil {
		return inColumn(column, err)
	}
	value, err := ParseMetric(number)
	if err != nil {
		return inColumn(column, fmt.Errorf("%w: leave the cell empty if there is no result yet, or write failed", err))
	}
	if err := r.scales[column].Check(value, readNumber(cell).percent); err != nil {
		return inColumn(column, err)
	}
	into[name] = value
	return nil
}

// ParseMetric reads a result that a person typed. NaN and inf are read, and fail the trial.
func ParseMetric(cell string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64)
	isGoLiteral := strings.ContainsAny(cell, "xX_") // such as 0x1p3
	if err != nil || isGoLiteral {
		return 0, fmt.Errorf("%q is not a number like 71.5", text.Clip(cell, quotedCell))
	}
	return value, nil
}
