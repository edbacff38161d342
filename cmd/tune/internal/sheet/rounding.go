package sheet

import (
	"math"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/space"
)

// A spreadsheet saves only the digits that it shows. A number with fewer digits than these is taken as a person's own.
const (
	settingDigits = 3
	// resultDigits is more, as a correction may well be a rounding of the earlier result.
	resultDigits = 6
)

// shownPrecision is the relative error within which a number is the same, however it is written.
const shownPrecision = 1e-6

// keptDigits is how many a spreadsheet shows at most, and how many LibreOffice saves.
const keptDigits = 15

// looksSame reports whether two numbers differ only past those digits, as 0.3 and the sum of 0.1 and 0.2 do.
func looksSame(a, b float64) bool {
	return math.Abs(a-b) <= math.Pow10(1-keptDigits)*min(math.Abs(a), math.Abs(b))
}

// asBeforeSpreadsheet gives the whole number, or the only one of a choice's values, of which a spreadsheet has made
// a number, as it makes 7 of 007. Any other number stays as it is.
func asBeforeSpreadsheet(spec bayesopt.Spec, number string) string {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return number
	}
	if whole := math.Round(value); spec.Kind == bayesopt.IntKind && value != whole && looksSame(value, whole) {
		return Exact(whole)
	}
	if spec.Kind != bayesopt.ChoiceKind {
		return number
	}
	var alike []string
	for _, level := range spec.Levels() {
		spelling := spec.Format(level)
		if v, err := ParseMetric(spelling); err == nil && looksSame(v, value) {
			alike = append(alike, spelling)
		}
	}
	if len(alike) != 1 {
		return number
	}
	return alike[0]
}

// isRounding reports whether a number, as Go reads them, is an exact one as a spreadsheet has saved it: rounded to
// some decimals, or in the spreadsheet's own scientific form, 2.28E-06.
func isRounding(number string, exact float64, fewestDigits int) bool {
	shown, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return false
	}
	mantissa, exponent, _ := strings.Cut(strings.ToUpper(number), "E")
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	whole, decimals, _ := strings.Cut(mantissa, ".")
	digits := len(strings.TrimLeft(whole+decimals, "+-0"))
	if !strings.Contains(number, "E") && (decimals == "" || digits < fewestDigits) {
		return false
	}
	const half = 0.5 * (1 + shownPrecision) // of the last digit, and a little for a tie in binary
	return math.Abs(shown-exact) <= half*math.Pow10(power-len(decimals))
}

// outcomesOf lists a trial's outcome and then the former ones, which an older sheet may hold.
func outcomesOf(trial bayesopt.Trial) []bayesopt.Outcome {
	outcomes := []bayesopt.Outcome{trial.Outcome}
	for _, change := range trial.Changes {
		outcomes = append(outcomes, change.Outcome)
	}
	return outcomes
}

// restoreValue returns a trial's value of a parameter in place of one that is only its rounding.
func (r *reader) restoreValue(spec bayesopt.Spec, cell string, value any, trial bayesopt.Trial) any {
	typed, isNumber := space.Number(value)
	if !isNumber || trial.Number == 0 {
		return value
	}
	number, _ := r.notation.plain(cell) // it was read a moment ago
	for _, outcome := range outcomesOf(trial) {
		was := outcome.Point[spec.Name]
		exact, wasNumber := space.Number(was)
		_, isFloat := was.(float64)
		isClose := isFloat && math.Abs(typed-exact) <= shownPrecision*math.Abs(exact)
		if wasNumber && (typed == exact || isClose || isRounding(number, exact, settingDigits)) {
			return was
		}
	}
	return value
}

// restoreResults gives a row the trial's own results in place of their roundings.
func (r *reader) restoreResults(row row, result bayesopt.Result, trial bayesopt.Trial) {
	digits := resultDigits
	if trial.Origin == bayesopt.FromAdd { // no sheet corrects these
		digits = settingDigits
	}
	restore := func(values bayesopt.Metrics, suffix string, of func(bayesopt.Outcome) bayesopt.Metrics) {
		for name, value := range values {
			number, _ := r.notation.plain(r.cell(row, name+suffix)) // it was read a moment ago
			for _, outcome := range outcomesOf(trial) {
				exact, had := of(outcome)[name]
				if had && (value == exact || looksSame(value, exact) || isRounding(number, exact, digits)) {
					values[name] = exact
					break
				}
			}
		}
	}
	restore(result.Metrics, "", func(o bayesopt.Outcome) bayesopt.Metrics { return o.Metrics })
	restore(result.StdErrs, StdErrSuffix, func(o bayesopt.Outcome) bayesopt.Metrics { return o.StdErrs })
}
