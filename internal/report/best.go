package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/text"
)

// Best presents a recommendation. baseline may be nil.
func (s Study) Best(best bayesopt.Recommendation, feasible bool, baseline *bayesopt.Trial) Result {
	r := s.Trials([]bayesopt.Trial{best.Trial})
	o := r.Objects[0].(*trialObject)
	o.Estimate, o.Feasible, o.Command = best.Estimate, &feasible, s.Program.CommandLine(s.Params, best.Trial)
	if e := best.Estimate; e != nil {
		r.Header = append(r.Header, "trial.estimate", "trial.estimate.low", "trial.estimate.high")
		r.Rows[0] = append(r.Rows[0], e.Value, e.Low, e.High)
	}
	var lines Table
	for i, name := range s.Metrics() {
		line := []any{"", name, best.Metrics[name]}
		if _, measured := best.Metrics[name]; !measured {
			line[2] = "not measured"
		} else if i == 0 && best.Estimate != nil {
			line[2] = Number(best.Value()) + " measured; the model estimates " + interval(*best.Estimate)
		}
		lines.Rows = append(lines.Rows, line)
	}
	for _, c := range s.paramColumns(nil) {
		if cell := c.cell(best.Trial); cell != nil {
			lines.Rows = append(lines.Rows, []any{"", c.title, cell})
		}
	}
	if r.Text = fmt.Sprintf("Best: trial %d\n%v", best.Number, lines); !feasible {
		r.Text = fmt.Sprintf("No trial keeps the constraints. The nearest is trial %d:\n%v", best.Number, lines)
	} else if gain := s.Gain(best, baseline); gain != "" {
		r.Text += gain + "\n"
	}
	if o.Command != "" {
		r.Text += "\n" + strings.Join(mapped(strings.Split(o.Command, "\n"), text.Plain), "\n") + "\n"
	}
	return r
}

// Front presents the Pareto front.
func (s Study) Front(front []bayesopt.Trial, feasible bool) Result {
	r := s.Trials(front)
	for i, t := range front {
		o := r.Objects[i].(*trialObject)
		o.Feasible, o.Command = &feasible, s.Program.CommandLine(s.Params, t)
	}
	return r
}

// Gain compares a recommendation with the baseline, in a sentence. It is empty if there is none.
func (s Study) Gain(best bayesopt.Recommendation, baseline *bayesopt.Trial) string {
	if n := len(best.Confirmations); n > 0 {
		return s.verdict(best.Confirmations[n-1])
	}
	if baseline == nil || math.IsNaN(baseline.Value()) {
		return ""
	}
	if baseline.Number == best.Number {
		return "These are the defaults: nothing better was found."
	}
	value, caution := best.Value(), "."
	if best.Estimate != nil {
		value, caution = best.Estimate.Value, ", not yet confirmed by fresh runs."
	}
	gain := baseline.Value() - value
	if s.Objectives[0].Maximize {
		gain = -gain
	}
	word := map[bool]string{true: "better", false: "worse"}[gain >= 0]
	return fmt.Sprintf("That is %s %s than the defaults (%s)%s", share(math.Abs(gain), math.Abs(gain/baseline.Value())), word, Number(baseline.Value()), caution)
}

// share writes an amount with its percentage, where that means something.
func share(amount, relative float64) string {
	if !(math.Abs(relative) < 1e3) {
		return rounded(amount, 4)
	}
	return fmt.Sprintf("%s (%.1f%%)", rounded(amount, 4), 100*relative)
}

func (s Study) verdict(c bayesopt.Confirmation) string {
	bounds := fmt.Sprintf("95%% interval %s to %s, from %d fresh runs of each.", share(c.Low, c.Relative(c.Low)), share(c.High, c.Relative(c.High)), len(c.Baseline))
	if c.Significant {
		return fmt.Sprintf("Confirmed: a gain of %s in %s over the defaults; %s", share(c.Gain, c.Relative(c.Gain)), text.Plain(s.Objectives[0].Name), bounds)
	}
	return "No gain over the defaults was shown: " + bounds
}

// Confirmed presents a confirmation.
func (s Study) Confirmed(trial int, c bayesopt.Confirmation) Result {
	return Result{
		Table: Table{[]string{"trial", "gain", "low", "high", "significant"}, [][]any{{trial, c.Gain, c.Low, c.High, c.Significant}}},
		Text:  s.verdict(c) + "\n",
		Objects: []any{struct {
			Trial int `json:"trial"`
			bayesopt.Confirmation
		}{trial, c}},
	}
}

var states = []bayesopt.State{bayesopt.Complete, bayesopt.Failed, bayesopt.Stopped, bayesopt.Running, bayesopt.Pending, bayesopt.Interrupted}

func countStates(trials []bayesopt.Trial) (counts map[bayesopt.State]int, words string) {
	counts = map[bayesopt.State]int{}
	for _, t := range trials {
		counts[t.State]++
	}
	present := slices.DeleteFunc(slices.Clone(states), func(s bayesopt.State) bool { return counts[s] == 0 })
	parts := mapped(present, func(s bayesopt.State) string { return fmt.Sprint(counts[s], " ", s) })
	return counts, strings.TrimSuffix(text.Count(len(trials), "trial")+": "+strings.Join(parts, ", "), ": ")
}

func (s Study) goal() string {
	goal := strings.Join(mapped(s.Objectives, bayesopt.Objective.String), " and ")
	if len(s.Constraints) > 0 {
		goal += ", with " + strings.Join(mapped(s.Constraints, bayesopt.Constraint.String), " and ")
	}
	return text.Plain(goal)
}

// Space describes what a study searches.
func (s Study) Space() string {
	var lines Table
	for _, spec := range s.Params {
		lines.Rows = append(lines.Rows, []any{"", spec.Name, spec.String()})
	}
	for _, rule := range s.Rules {
		lines.Rows = append(lines.Rows, []any{"", "(rule)", rule.Text})
	}
	return fmt.Sprintf("%s, over\n%v", s.goal(), lines)
}

// AddStatus adds the short form of a study's analysis to a result.
func (s Study) AddStatus(r *Result, trials []bayesopt.Trial, a bayesopt.Analysis) {
	counts, words := countStates(trials)
	object := struct {
		Name        string                 `json:"name"`
		Objectives  []bayesopt.Objective   `json:"objectives"`
		Trials      int                    `json:"trials"`
		Counts      map[bayesopt.State]int `json:"counts"`
		Best        any                    `json:"best,omitempty"`
		Importances []bayesopt.Importance  `json:"importances,omitempty"`
		Advice      []bayesopt.Advice      `json:"advice,omitempty"`
	}{s.Name, s.Objectives, len(trials), counts, nil, a.Importances, a.Advice}
	r.Header = slices.Concat([]string{"name", "trials"}, mapped(states, func(s bayesopt.State) string { return string(s) }), []string{"best_trial", "best_value"})
	row := slices.Concat([]any{s.Name, len(trials)}, mapped(states, func(s bayesopt.State) any { return counts[s] }), []any{nil, nil})
	lines := []string{fmt.Sprintf("%s: %s", s.Name, s.goal()), words}
	if a.Best != nil {
		label := "nearest to feasible"
		if object.Best = s.Best(*a.Best, a.Feasible, a.Baseline).Objects[0]; a.Feasible {
			label, row[len(row)-2], row[len(row)-1] = "best", a.Best.Number, a.Best.Value()
		}
		lines = append(lines, fmt.Sprintf("%s: trial %d, %s, at %s", label, a.Best.Number, s.Outcome(a.Best.Trial), text.Clip(s.Setting(a.Best.Point), 300)))
	}
	if top := slices.DeleteFunc(slices.Clone(a.Importances[:min(5, len(a.Importances))]), func(i bayesopt.Importance) bool { return i.Total < 0.01 }); len(top) > 0 {
		lines = append(lines, "matters most: "+strings.Join(mapped(top, func(i bayesopt.Importance) string { return fmt.Sprintf("%s %.0f%%", i.Param, 100*i.Total) }), ", "))
	}
	lines = append(lines, mapped(a.Advice, func(a bayesopt.Advice) string { return a.Text })...)
	r.Rows, r.Objects, r.Text = append(r.Rows, row), append(r.Objects, object), r.Text+strings.Join(mapped(lines, text.Plain), "\n  ")+"\n"
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
