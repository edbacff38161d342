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

	r.Text = s.ChangesOf(found).String() + "\n" + r.Text
	if short != "" {
		r.Text += "\nWhere the defaults are the program's own, this is the same:" + commandText(short)
	}
	return r
}

// Changes are what is said of a simplification, on a terminal and on the page alike.
type Changes struct {
	Headline string
	// Rows has the name, the value and the default of each change that is needed.
	Rows [][]string
	// Notes say what that rests on.
	Notes []string
}

// ChangesOf has the words for a simplification.
func (s Study) ChangesOf(found bayesopt.Simplification) Changes {
	switch {
	case found.FromChanges == 0:
		return Changes{Headline: "There is nothing to simplify: the defaults are the recommendation."}
	case len(found.Changes) == 0 && found.Noisy:
		const noGain = "No change is needed: fresh runs of trial %d showed no gain over the defaults."
		return Changes{Headline: fmt.Sprintf(noGain, found.From)}
	case len(found.Changes) == 0:
		const noGain = "No change is needed: trial %d has no gain over the defaults."
		return Changes{Headline: fmt.Sprintf(noGain, found.From)}
	}

	c := Changes{Headline: simplestHeadline(found) + ":"}
	for _, change := range found.Changes {
		spec, _ := s.Param(change.Name)
		was := "(it has no default)"
		if change.Default != nil {
			was = fmt.Sprintf("(default %s)", spec.Format(change.Default))
		}
		c.Rows = append(c.Rows, []string{change.Name, spec.Format(change.Value), was})
	}
	if found.Noisy {
		const unseen = "In this noise, a loss of less than about %s may have gone unseen."
		c.Notes = append(c.Notes, fmt.Sprintf(unseen, numeral.Estimated(found.Resolution)))
	}
	if found.Failed > 0 {
		c.Notes = append(c.Notes, text.Count(found.Failed, "trial")+" failed, which counts as a change that is needed.")
	}
	c.Notes = append(c.Notes, fmt.Sprintf("To check it with fresh runs: tune confirm %d", found.Trial))
	return c
}

func (c Changes) String() string {
	var table Table // an empty first column indents them
	for _, row := range c.Rows {
		table.Rows = append(table.Rows, []any{"", row[0], row[1], row[2]})
	}
	return lines(c.Headline) + table.String() + lines(c.Notes...)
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
