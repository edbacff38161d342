package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/simplify"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
	"github.com/tune/tune/internal/xslices"
)

// Simplest presents what a simplification has found as Best does, with the changes and the short command.
func (s Study) Simplest(trial bayesopt.Recommendation, found bayesopt.Simplification) Result {
	r := s.Best(trial, true)
	short := s.Program.ShortCommandLine(s.Params, trial.Trial, found.Changes)
	names := xslices.Map(found.Changes, func(change simplify.Change) string { return change.Name })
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
	// Needed lists the changes.
	Needed []Change
	// Notes say what that rests on.
	Notes []string
}

// A Change is spelled as the program gets it. Default is nil if the parameter has none.
type Change struct {
	Name, Value string
	Default     *string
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

	c := Changes{Headline: simplestHeadline(found) + "."}
	for _, change := range found.Changes {
		spec, _ := s.Param(change.Name)
		spelled := Change{Name: change.Name, Value: spec.Format(change.Value)}
		if change.Default != nil {
			spelled.Default = new(spec.Format(change.Default))
		}
		c.Needed = append(c.Needed, spelled)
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
	if c.Needed == nil {
		return lines(c.Headline)
	}
	var table Table // an empty first column indents them
	for _, change := range c.Needed {
		was := "(it has no default)"
		if change.Default != nil {
			was = fmt.Sprintf("(default %s)", cmp.Or(*change.Default, emptyValue))
		}
		table.Rows = append(table.Rows, []any{"", change.Name, cmp.Or(change.Value, emptyValue), was})
	}
	return lines(strings.TrimSuffix(c.Headline, ".")+":") + table.String() + lines(c.Notes...)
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
