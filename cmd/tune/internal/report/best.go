package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// Best presents a recommendation. Unless it is feasible, it is only the nearest trial.
func (s Study) Best(best bayesopt.Recommendation, feasible bool) Result {
	r := s.Trials([]bayesopt.Trial{best.Trial})
	if e := best.Estimate; e != nil {
		r.Header = append(r.Header, "trial.estimate", "trial.estimate.low", "trial.estimate.high")
		r.Rows[0] = append(r.Rows[0], e.Value, e.Low, e.High)
	}
	if best.Outside {
		r.markOutside()
	}
	r.Text = s.bestText(best, feasible)
	return r
}

func (s Study) bestText(best bayesopt.Recommendation, feasible bool) string {
	var out strings.Builder
	say := func(sentence string) {
		if sentence != "" {
			out.WriteString(sentence + "\n")
		}
	}
	if feasible {
		fmt.Fprintf(&out, "Best: trial %d\n%v", best.Number, s.values(best))
		say(s.gain(best))
	} else {
		fmt.Fprintf(&out, "No trial keeps the constraints. The nearest is trial %d:\n%v", best.Number, s.values(best))
	}
	if best.Outside {
		say(s.outside(best.Trial))
	}
	if best.Luckier != nil {
		say(s.luckier(*best.Luckier))
	}
	say(s.workloadsText(best.Workloads))

	command, needs := s.Program.CommandLine(s.Params, best.Trial)
	say(s.filesRemoved(best.Trial))
	say(alsoNeeds(needs))
	if command != "" {
		lines := mapped(strings.Split(command, "\n"), text.Plain)
		say("\n" + strings.Join(lines, "\n"))
	}
	return out.String()
}

// values lists a recommendation's metrics and then its parameters. An empty first column indents them.
func (s Study) values(best bayesopt.Recommendation) Table {
	var table Table
	for i, name := range s.Metrics() {
		value, measured := best.Metrics[name]
		cell := Number(value)
		if !measured {
			cell = "not measured"
		} else if i == 0 && best.Estimate != nil {
			cell += " measured; the model estimates " + interval(*best.Estimate)
		}
		table.Rows = append(table.Rows, []any{"", name, cell})
	}
	for _, spec := range s.Params {
		if cell := paramColumn(spec).cell(best.Trial); cell != nil {
			table.Rows = append(table.Rows, []any{"", spec.Name, cell})
		}
	}
	return table
}

// luckier says why the trial that measured best is not the recommended one.
func (s Study) luckier(t bayesopt.Trial) string {
	sentence := fmt.Sprintf("Trial %d measured better (%s), which the model puts down to noise.",
		t.Number, Number(t.Value()))
	if !s.Objectives[0].Noisy {
		sentence += " If a setting always gives the same result, set noisy to false."
	}
	return sentence
}

// filesRemoved says which of some recommended trials have lost their files. It is empty if none has.
func (s Study) filesRemoved(trials ...bayesopt.Trial) string {
	var names []string
	for _, t := range trials {
		if s.Program.FilesRemoved(t.Number) {
			names = append(names, fmt.Sprint("trial ", t.Number))
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("The files of %s were removed earlier, as keep asks. To get them, run the setting again.",
		strings.Join(names, ", "))
}

// alsoNeeds says what a printed command lacks. It is empty if there is nothing.
func alsoNeeds(needs []string) string {
	if needs == nil {
		return ""
	}
	return text.Plain(fmt.Sprintf("The command also needs %s.", strings.Join(needs, "; ")))
}

// Front presents the Pareto front.
func (s Study) Front(front []bayesopt.Trial) Result {
	r := s.Trials(front)
	if s.ExcludesAll(front) {
		r.Text = r.Table.String() + s.outside(front[0]) + "\n"
		r.markOutside()
	}
	if removed := s.filesRemoved(front...); removed != "" {
		r.Text = r.String() + removed + "\n"
	}
	return r
}

// outside says that no trial lies in the space, and why one of them does not.
func (s Study) outside(t bayesopt.Trial) string {
	why := text.Clip(strings.Join(s.Objections(t.Point), ", and "), longestReason)
	return fmt.Sprintf("Today's ranges and rules exclude every trial that could be recommended. Trial %d %s.",
		t.Number, why)
}

// markOutside says the same of a table's trials, in a column.
func (t *Table) markOutside() {
	t.Header = append(t.Header, "trial.outside")
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], true)
	}
}

// gain compares a recommendation with the baseline, in a sentence. It is empty if there is none.
func (s Study) gain(best bayesopt.Recommendation) string {
	baseline := best.Baseline
	switch {
	case best.Confirmed != nil:
		return s.verdict(*best.Confirmed)
	case baseline == nil || math.IsNaN(baseline.Value()):
		return ""
	case baseline.Number == best.Number:
		return "These are the defaults: nothing better was found."
	}

	value := best.Value()
	caution := ""
	if best.Estimate != nil {
		value = best.Estimate.Value
		caution = ", not yet confirmed by fresh runs"
	}
	change := value - baseline.Value()
	direction := "better"
	if s.Objectives[0].Sign()*change > 0 {
		direction = "worse"
	}
	size := withPercentage(math.Abs(change), math.Abs(change/baseline.Value()))
	return fmt.Sprintf("That is %s %s than the defaults (%s)%s.", size, direction, Number(baseline.Value()), caution)
}

// largestShare is where a percentage stops meaning anything, as the baseline is all but zero.
const largestShare = 1000

// withPercentage writes an amount, and the share of the baseline that it is.
func withPercentage(amount, share float64) string {
	words := rounded(amount, estimatedDigits)
	if math.Abs(share) < largestShare { // false for a NaN too
		words += fmt.Sprintf(" (%.1f%%)", 100*share)
	}
	return words
}

// verdict says what a confirmation has shown.
func (s Study) verdict(c bayesopt.Confirmation) string {
	bounds := fmt.Sprintf("95%% interval %s to %s, from %d fresh runs of each.",
		rounded(c.Low, estimatedDigits), rounded(c.High, estimatedDigits), c.Runs)
	if !c.Significant {
		return "No gain over the defaults was shown: " + bounds
	}
	gain := withPercentage(c.Gain, c.Relative(c.Gain))
	objective := text.Plain(s.Objectives[0].Name)
	return fmt.Sprintf("Confirmed: a gain of %s in %s over the defaults; %s", gain, objective, bounds)
}

// Confirmed presents a confirmation.
func (s Study) Confirmed(trial int, c bayesopt.Confirmation) Result {
	table := Table{
		Header: []string{"trial", "gain", "low", "high", "significant"},
		Rows:   [][]any{{trial, c.Gain, c.Low, c.High, c.Significant}},
	}
	return Result{Table: table, Text: s.verdict(c) + "\n"}
}
