package report

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// Untried stands for the trial that a setting would be, where a command line or a row needs one.
func (s Study) Untried(p bayesopt.Point) bayesopt.Trial {
	return bayesopt.Trial{Outcome: bayesopt.Outcome{Point: p}}
}

// BestIn presents the model's best settings in a context. Unless they are feasible, there is only the nearest.
func (s Study) BestIn(predictions []bayesopt.Prediction, feasible bool) Result {
	var settings []bayesopt.Trial
	var estimates []map[string]bayesopt.Estimate
	for _, p := range predictions {
		settings = append(settings, s.Untried(p.Point))
		estimates = append(estimates, p.Estimates)
	}
	r := Result{Table: tabulate(xslices.Map(s.Params, paramColumn), settings)}
	s.addPredictions(&r.Table, estimates)

	heading := inContextHeading(len(predictions), feasible) + "\n"
	if len(predictions) > 1 {
		r.Text = heading + r.Table.String() + lines(PredictionCaveat)
		return r
	}
	var values Table // an empty first column indents them
	for _, name := range s.Metrics() {
		values.Rows = append(values.Rows, []any{"", name, interval(estimates[0][name])})
	}
	values.Rows = append(values.Rows, s.settingRows(settings[0])...)
	r.Text = heading + values.String() + lines(PredictionCaveat) + s.command(settings[0])
	return r
}

// PredictionCaveat goes with each best setting in a context.
const PredictionCaveat = "This is the model's prediction, and not a measurement. Run the setting to check it."

func inContextHeading(settings int, feasible bool) string {
	switch {
	case settings > 1:
		return "The predicted trade-offs in this context:"
	case !feasible:
		return "No setting is expected to keep the constraints in this context. The nearest:"
	default:
		return "The predicted best in this context:"
	}
}

// DependsOn says how to learn the best setting of a study with context parameters. It is empty without any.
func DependsOn(context []string) string {
	if len(context) == 0 {
		return ""
	}
	const depends = "The best setting depends on %s. To see it: tune best %s=VALUE"
	return text.Plain(fmt.Sprintf(depends, strings.Join(context, " and "), strings.Join(context, "=VALUE ")))
}
