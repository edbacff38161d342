package sheet

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// trial returns the study's trial that has a row's number.
func (r *reader) trial(row row) (bayesopt.Trial, bool) {
	cell, _ := r.notation.plain(strings.TrimPrefix(r.cell(row, TrialColumn), "#"))
	number, err := strconv.ParseFloat(cell, 64) // a spreadsheet may show 7 as 7.00
	isWhole := err == nil && number == math.Trunc(number)
	if !isWhole || number < 1 || number > math.MaxInt32 {
		return bayesopt.Trial{}, false
	}
	trial, err := r.history(int(number))
	return trial, err == nil
}

func (r *reader) wasAsked(row row) bool {
	trial, known := r.trial(row)
	return known && trial.Origin == bayesopt.FromAsk
}

// hasOwnNumbers reports whether the rows only happen to have the numbers of trials that were asked for,
// as those of a lab's own notebook would: most of their values differ from the suggestions, and the sheet lacks the
// columns of predictions that tune would have written.
func (r *reader) hasOwnNumbers() bool {
	near, far := 0, 0
	for _, row := range r.rows {
		trial, known := r.trial(row)
		if !known || trial.Origin != bayesopt.FromAsk {
			continue
		}
		point, _ := r.point(row, trial) // a cell that is wrong is reported with its row
		for _, spec := range r.definition.Params {
			value := point[spec.Name]
			if value == nil {
				continue
			}
			if isNear(spec, value, trial.Point[spec.Name]) {
				near++
			} else {
				far++
			}
		}
	}
	return far > near && !slices.ContainsFunc(r.header, isPredictionTitle)
}

// nearShare of a parameter's range is as far as a person is taken to round a suggestion.
const nearShare = 0.05

func isNear(spec bayesopt.Spec, value, suggested any) bool {
	if value == suggested {
		return true
	}
	typed, isFloat := value.(float64)
	was, _ := suggested.(float64)
	return isFloat && math.Abs(typed-was) < nearShare*(spec.Max-spec.Min)
}

// isPredictionTitle reports whether a column is one that only tune ask writes.
func isPredictionTitle(title string) bool { return strings.HasPrefix(fold(title), "predicted.") }
