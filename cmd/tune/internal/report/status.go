package report

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// states are in the order in which they are counted out.
var states = []bayesopt.State{
	bayesopt.Complete, bayesopt.Failed, bayesopt.Stopped, bayesopt.Running, bayesopt.Pending, bayesopt.Interrupted,
}

// A Tally counts trials.
type Tally struct {
	Total    int
	ByState  map[bayesopt.State]int
	Excluded int
	// Spent is what they have cost, in a study that has a cost.
	Spent float64
}

// TallyOf counts some trials.
func TallyOf(trials []bayesopt.Trial) Tally {
	tally := Tally{Total: len(trials), ByState: map[bayesopt.State]int{}}
	for _, t := range trials {
		tally.ByState[t.State]++
		if t.Excluded {
			tally.Excluded++
		}
	}
	return tally
}

// String gives the counts as in "3 trials: 2 complete, 1 failed".
func (t Tally) String() string {
	var parts []string
	for _, state := range states {
		if count := t.ByState[state]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, state))
		}
	}
	if t.Excluded > 0 {
		parts = append(parts, fmt.Sprintf("%d of them excluded", t.Excluded))
	}
	total := text.Count(t.Total, "trial")
	if len(parts) == 0 {
		return total
	}
	return total + ": " + strings.Join(parts, ", ")
}

// Direction is the key of the configuration that declares an objective.
func Direction(o bayesopt.Objective) string {
	switch {
	case o.Match != nil:
		return "match"
	case o.Maximize:
		return "maximize"
	default:
		return "minimize"
	}
}

// Goal gives the objectives and the constraints in words.
func (s Study) Goal() string {
	goal := strings.Join(xslices.Map(s.Objectives, bayesopt.Objective.String), " and ")
	if len(s.Constraints) > 0 {
		goal += ", with " + strings.Join(xslices.Map(s.Constraints, bayesopt.Constraint.String), " and ")
	}
	return text.Plain(goal)
}

// Space describes what a study searches.
func (s Study) Space() string {
	var lines Table // an empty first column indents them
	for _, spec := range s.Params {
		lines.Rows = append(lines.Rows, []any{"", spec.Name, spec.String()})
	}
	for _, rule := range s.Rules {
		lines.Rows = append(lines.Rows, []any{"", "(rule)", rule.Text})
	}
	return fmt.Sprintf("%s, over\n%v", s.Goal(), lines)
}

// AddStatus adds the short form of a study's analysis to a result: a row, and a paragraph.
func (s Study) AddStatus(r *Result, tally Tally, a bayesopt.Analysis) {
	header := []string{"name", "trials"}
	row := []any{s.Name, tally.Total}
	for _, state := range states {
		header = append(header, string(state))
		row = append(row, tally.ByState[state])
	}
	header = append(header, "best_trial", "best_value")
	if a.Best != nil && a.Feasible {
		row = append(row, a.Best.Number, a.Best.Value())
	} else {
		row = append(row, nil, nil)
	}
	r.Header = header
	r.Rows = append(r.Rows, row)

	lines := xslices.Map(s.statusLines(tally, a), text.Plain)
	r.Text += strings.Join(lines, "\n  ") + "\n"
}

func (s Study) statusLines(tally Tally, a bayesopt.Analysis) []string {
	lines := []string{s.Name + ": " + s.Goal(), tally.String()}
	if s.Cost != "" {
		lines = append(lines, fmt.Sprintf("spent: %s=%s", s.Cost, Number(tally.Spent)))
	}
	if best := a.Best; best != nil {
		lines = append(lines, fmt.Sprintf("%s: trial %d, %s, at %s",
			s.bestLabel(a.Feasible), best.Number, s.Outcome(best.Trial), s.ShortSetting(best.Point)))
		if best.Breached {
			lines = append(lines, best.Verdict.Text)
		}
		if best.Outside {
			lines = append(lines, s.outside(best.Trial))
		}
	}
	if len(a.Context) > 0 {
		lines = append(lines, DependsOn(a.Context))
	}
	if a.Feasible && len(s.Objectives) > 1 {
		lines = append(lines, "tune best lists the trade-offs between the objectives.")
	}
	if top := mostImportant(a.Importances); len(top) > 0 {
		lines = append(lines, "matters most: "+strings.Join(top, ", "))
	}
	for _, source := range a.Sources {
		lines = append(lines, "earlier study: "+SourceLine(source))
	}
	for _, advice := range a.Advice {
		lines = append(lines, advice.Text)
	}
	return lines
}

func (s Study) bestLabel(feasible bool) string {
	switch {
	case !feasible:
		return "nearest to feasible"
	case len(s.Objectives) > 1:
		return "best in " + s.Objectives[0].Name
	default:
		return "best"
	}
}

// mostImportant names the parameters that matter most, each with its share.
func mostImportant(importances []bayesopt.Importance) []string {
	const (
		most          = 5    // they must fit on a line
		smallestShare = 0.01 // as shares are given in whole percent
	)
	var top []string
	for _, importance := range importances[:min(most, len(importances))] {
		if importance.Total >= smallestShare {
			top = append(top, fmt.Sprintf("%s %.0f%%", importance.Param, 100*importance.Total))
		}
	}
	return top
}
