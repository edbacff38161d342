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
)

var errPartlyFilled = errors.New("the cell is empty, and the row's other results are not: " +
	"fill it in, or empty the others until it is known")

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
	measured, err := r.stateOf(result.Metrics)
	return result, measured, err
}

// stateOf judges a run that nothing marks as other than complete.
func (r *reader) stateOf(metrics bayesopt.Metrics) (rowState, error) {
	var missing []string
	found := complete
	for _, name := range r.needed {
		value, measured := metrics[name]
		if !measured {
			missing = append(missing, name)
		} else if !xmath.IsFinite(value) {
			found = failed
		}
	}
	switch {
	case len(missing) == 0:
		return found, nil
	case len(missing) < len(r.needed) && r.layout.tool == ownSheet: // a person's slip, but a program's record
		return unstated, inColumn(missing[0], errPartlyFilled)
	}
	return unstated, nil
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
