package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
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

// An Answer is what is said of a recommendation or a front, on a terminal and on the page alike.
type Answer struct {
	Heading string
	// Verdict says what has been shown of it.
	Verdict []string
	// Workloads is empty unless the study has any.
	Workloads Table
	// Remarks say what else there is to know before it is used.
	Remarks []string
}

// BestAnswer has the words for a recommendation. Unless it is feasible, it is only the nearest trial.
func (s Study) BestAnswer(best bayesopt.Recommendation, feasible bool) Answer {
	a := Answer{
		Heading:   fmt.Sprintf("Best: trial %d", best.Number),
		Verdict:   verdict(best),
		Workloads: s.workloadTable(best.Workloads),
		Remarks:   said(worseWorkloads(best.Workloads), s.FilesRemoved(best.Trial), s.needs(best.Trial)),
	}
	if !feasible {
		a.Heading = s.nearestHeading(best.Trial)
	}
	if best.Outside {
		a.Verdict = append(a.Verdict, s.outside(best.Trial))
	}
	return a
}

// nearestHeading relies on a trial that lacks a metric being the nearest only if all do.
func (s Study) nearestHeading(t bayesopt.Trial) string {
	if !s.Measured(t) {
		const unknown = "No trial has measured all that the constraints need, so none is known to keep them. " +
			"This is trial %d:"
		return fmt.Sprintf(unknown, t.Number)
	}
	return fmt.Sprintf("No trial keeps the constraints. The nearest is trial %d:", t.Number)
}

func (s Study) bestText(best bayesopt.Recommendation, feasible bool) string {
	a := s.BestAnswer(best, feasible)
	out := lines(a.Heading) + s.values(best).String() + lines(a.Verdict...)
	if a.Workloads.Rows != nil {
		out += "\n" + a.Workloads.String()
	}
	command, _ := s.Program.CommandLine(s.Params, best.Trial)
	return out + lines(a.Remarks...) + commandText(command)
}

// said leaves out the sentences that are empty.
func said(sentences ...string) []string {
	return slices.DeleteFunc(sentences, func(words string) bool { return words == "" })
}

// lines puts each sentence on a line.
func lines(sentences ...string) string {
	return strings.Join(xslices.Map(sentences, func(words string) string { return words + "\n" }), "")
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
		if i < len(s.Objectives) && s.Objectives[i].Match != nil {
			cell += fmt.Sprintf(", to match %v", *s.Objectives[i].Match)
		}
		table.Rows = append(table.Rows, []any{"", name, cell})
	}
	table.Rows = append(table.Rows, s.settingRows(best.Trial)...)
	return table
}

// settingRows has an indented row for each of a trial's parameters.
func (s Study) settingRows(t bayesopt.Trial) (rows [][]any) {
	for _, spec := range s.Params {
		cell := paramColumn(spec).Cell(t)
		if cell == "" {
			cell = emptyValue
		}
		if cell != nil {
			rows = append(rows, []any{"", spec.Name, cell})
		}
	}
	return rows
}

// command is the lines that show how to run a trial's setting. It is empty if the study has no program.
func (s Study) command(t bayesopt.Trial) string {
	command, needs := s.Program.CommandLine(s.Params, t)
	return lines(said(AlsoNeeds(needs))...) + commandText(command)
}

// commandText sets a command apart, if there is one.
func commandText(command string) string {
	if command == "" {
		return ""
	}
	return "\n" + lines(xslices.Map(strings.Split(command, "\n"), text.Plain)...)
}

func (s Study) needs(t bayesopt.Trial) string {
	_, needs := s.Program.CommandLine(s.Params, t)
	return AlsoNeeds(needs)
}

// FilesRemoved says which of some recommended trials have lost their files. It is empty if none has.
func (s Study) FilesRemoved(trials ...bayesopt.Trial) string {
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

// AlsoNeeds says what a printed command lacks. It is empty if there is nothing.
func AlsoNeeds(needs []string) string {
	if needs == nil {
		return ""
	}
	return text.Plain(fmt.Sprintf("The command also needs %s.", strings.Join(needs, "; ")))
}

// FrontAnswer has the words for the Pareto front. Unless it is feasible, it has only the nearest trial.
func (s Study) FrontAnswer(front []bayesopt.Trial, feasible bool, faults analysis.Faults) Answer {
	a := Answer{
		Heading: fmt.Sprintf("The Pareto front has %s", text.Count(len(front), "trial")),
		Verdict: xslices.Map(faults, func(f analysis.Fault) string { return sentence(f.Text) }),
		Remarks: said(s.FilesRemoved(front...)),
	}
	if !feasible {
		a.Heading = s.nearestHeading(front[0])
	} else if s.isNoisy(front) {
		a.Verdict = append(a.Verdict, "The results are noisy, and the front goes by what was measured. "+
			"A trial may owe its place to luck, and one just off the front may be as good.")
	}
	if len(front) > 1 {
		a.Remarks = append(a.Remarks, "These are trade-offs, as no trial is the best in every objective. "+
			"For one answer, keep one objective and turn the others into constraints.")
	}
	if s.ExcludesAll(front) {
		a.Verdict = append(a.Verdict, s.outside(front[0]))
	}
	return a
}

// isNoisy reports whether an objective is declared noisy, or has a standard error in any of some trials.
func (s Study) isNoisy(trials []bayesopt.Trial) bool {
	return slices.ContainsFunc(s.Objectives, func(o bayesopt.Objective) bool {
		return o.Noisy || slices.ContainsFunc(trials, func(t bayesopt.Trial) bool { return t.StdErrs[o.Name] > 0 })
	})
}

// Front presents the Pareto front. Unless it is feasible, it has only the nearest trial.
func (s Study) Front(front []bayesopt.Trial, feasible bool, faults analysis.Faults) Result {
	a := s.FrontAnswer(front, feasible, faults)
	r := s.Trials(front)
	r.Text = lines(a.Heading) + r.Table.String() + lines(a.Verdict...) + lines(a.Remarks...)
	if s.ExcludesAll(front) {
		r.markOutside()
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

// verdict gives the sentences of a recommendation's verdict, and then how to learn more.
func verdict(best bayesopt.Recommendation) []string {
	v := best.Verdict
	if v.Text == "" && v.Notes == nil && !v.Confirmable {
		return nil
	}
	sentences := xslices.Map(append([]string{v.Text}, v.Notes...), sentence)
	switch {
	case best.Breached:
		sentences = append(sentences, "If its setting was not to blame, make fresh runs again: tune confirm")
	case best.Noise.Kind == bayesopt.Unsettled && v.Confirmable:
		sentences = append(sentences, "To settle it, set noisy to true or false, or make fresh runs: tune confirm")
	case best.Noise.Kind == bayesopt.Unsettled:
		sentences = append(sentences, "To settle it, set noisy to true or false, or measure a setting again.")
	case v.Confirmable && best.Challenger != nil:
		const challenge = "To see whether trial %d shows a gain in fresh runs: tune confirm"
		sentences = append(sentences, fmt.Sprintf(challenge, best.Challenger.Number))
	case v.Confirmable:
		sentences = append(sentences, "To see whether a gain holds in fresh runs: tune confirm")
	}
	return said(sentences...)
}

// sentence makes the library's words fit to show, as they may quote a program's.
func sentence(words string) string { return text.Clip(text.Plain(words), longestReason) }

// Confirmed presents a confirmation of a trial, and what it has shown in words.
func (s Study) Confirmed(t bayesopt.Trial, c bayesopt.Confirmation, finding string) Result {
	table := Table{
		Header: []string{"trial", "gain", "low", "high", "significant"},
		Rows:   [][]any{{t.Number, c.Gain, c.Low, c.High, c.Significant}},
	}
	return Result{Table: table, Text: sentence(finding) + "\n" + s.command(t)}
}
