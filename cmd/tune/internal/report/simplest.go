package report

import (
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
)

// Simplest presents what a simplification has found as Best does, with the changes and the short command.
func (s Study) Simplest(trial bayesopt.Recommendation, found bayesopt.Simplification) Result {
	r := s.Best(trial, true)
	short := s.Program.ShortCommandLine(s.Params, trial.Trial, found.Changes)
	names := make([]string, len(found.Changes))
	for i, change := range found.Changes {
		names[i] = change.Name
	}
	r.Header = append(r.Header, "trial.changed")
	r.Rows[0] = append(r.Rows[0], strings.Join(names, " "))

	r.Text = s.changesText(found) + "\n" + r.Text
	if short != "" {
		lines := mapped(strings.Split(short, "\n"), text.Plain)
		r.Text += "\nWhere the defaults are the program's own, this is the same:\n" + strings.Join(lines, "\n") + "\n"
	}
	return r
}

// changesText lists the changes that are needed, and says what that rests on.
func (s Study) changesText(found bayesopt.Simplification) string {
	switch {
	case found.FromChanges == 0:
		return "There is nothing to simplify: the defaults are the recommendation.\n"
	case len(found.Changes) == 0 && found.Noisy:
		const noGain = "No change is needed: fresh runs of trial %d showed no gain over the defaults.\n"
		return fmt.Sprintf(noGain, found.From)
	case len(found.Changes) == 0:
		return fmt.Sprintf("No change is needed: trial %d has no gain over the defaults.\n", found.From)
	}

	var table Table
	for _, change := range found.Changes {
		spec, _ := s.Param(change.Name)
		was := "(it has no default)"
		if change.Default != nil {
			was = fmt.Sprintf("(default %s)", spec.Format(change.Default))
		}
		table.Rows = append(table.Rows, []any{"", change.Name, spec.Format(change.Value), was})
	}
	lines := fmt.Sprintf("%s:\n%v", simplestHeadline(found), table)
	if found.Noisy {
		lines += fmt.Sprintf("In this noise, a loss of less than about %s may have gone unseen.\n",
			numeral.Estimated(found.Resolution))
	}
	if found.Failed > 0 {
		lines += fmt.Sprintf("%s failed, which counts as a change that is needed.\n", text.Count(found.Failed, "trial"))
	}
	return lines + fmt.Sprintf("To check it with fresh runs: tune confirm %d\n", found.Trial)
}

func simplestHeadline(found bayesopt.Simplification) string {
	kept := "does as well"
	switch {
	case found.Kept != nil && found.Noisy:
		kept = "keeps the gain"
	case found.Kept != nil:
		kept = fmt.Sprintf("keeps %.1f%% of the gain", 100**found.Kept)
	}
	changes := text.Count(len(found.Changes), "change")
	if found.Trial == found.From {
		return fmt.Sprintf("Trial %d needs its %s from the defaults", found.Trial, changes)
	}
	return fmt.Sprintf("Trial %d %s with %s from the defaults, where trial %d has %d",
		found.Trial, kept, changes, found.From, found.FromChanges)
}
