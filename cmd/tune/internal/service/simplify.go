package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/bayesopt/simplify"
)

// ErrNothingToSimplify reports a study in which no trial has succeeded.
var ErrNothingToSimplify = fmt.Errorf("there is nothing to simplify: %w", bayesopt.ErrNoResult)

// Simplest is the trial with the fewest changes from the defaults that keeps the gain.
type Simplest struct {
	Trial          Trial
	Recommendation bayesopt.Recommendation
	Finding        bayesopt.Simplification
}

// A Simplification is a finding in the JSON form that docs/reference/simplify.md promises.
type Simplification struct {
	Trial int `json:"trial"`
	bayesopt.Simplification
	// Changes hides the field of the same name. Its values are spelled as the program gets them.
	Changes []Change `json:"changes"`
	// ShortCommand is empty unless the trial's command passes defaults that can be left out.
	ShortCommand string `json:"short_command,omitempty"`
}

// A Change is a parameter that does not have its default.
type Change struct {
	Name    string          `json:"name"`
	Value   json.RawMessage `json:"value"`
	Default json.RawMessage `json:"default,omitempty"`
}

// Simplify runs the program to find the simplest trial, and tells of each that it has run, by its changes.
// The study must come from OpenToConfirm.
func (s *Study) Simplify(ctx context.Context, finished func(FinishedTrial)) (Simplest, error) {
	told := len(s.ledger.Trials())
	tellFinished := func() {
		trials := s.ledger.Snapshot().Trials
		for ; told < len(trials) && trials[told].State.Finished(); told++ {
			finished(FinishedTrial{Trial: s.withChangesOnly(*trials[told]), Study: s.view})
		}
	}
	runner := s.newRunner(s.service.notify)
	runner.SkipIntroduction()
	announce := sync.OnceFunc(func() {
		s.service.notify("Running trials to see which changes from the defaults are needed. Each lists its changes...")
	})
	sweeper := newSweeper(s)
	found, err := s.ledger.Simplify(ctx, sweeper.before(func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
		announce()
		tellFinished()
		told = run.Trial - 1 // it may be an earlier trial, which was interrupted
		return runner.Evaluate(ctx, run)
	}))
	tellFinished()
	if ctx.Err() != nil {
		s.service.notify("Stopped. The same command goes on from here.")
	}
	if err != nil {
		return Simplest{}, markUnsimplifiable(err)
	}
	sweeper.sweep(ctx)
	return s.simplest(found), nil
}

// withChangesOnly leaves the defaults out of a trial's setting, unless that is all it has.
func (s *Study) withChangesOnly(t bayesopt.Trial) bayesopt.Trial {
	defaults := s.ledger.Baseline()
	if !t.IsAt(defaults) {
		t = t.Clone()
		maps.DeleteFunc(t.Point, func(name string, value any) bool { return value == defaults[name] })
	}
	return t
}

// markUnsimplifiable sorts the errors of a simplification.
func markUnsimplifiable(err error) error {
	switch {
	case errors.Is(err, bayesopt.ErrNoBaseline), errors.Is(err, simplify.ErrSeveralObjectives):
		return &UsageError{Err: err}
	case errors.Is(err, bayesopt.ErrNoResult):
		return ErrNothingToSimplify
	default:
		return markConflict(err)
	}
}

func (s *Study) simplest(found bayesopt.Simplification) Simplest {
	described := analysis.Describe(s.ledger.Snapshot(), found.Trial)
	form := s.recommendedForm(described, true)
	form.Simplest = s.simplificationForm(found)
	return Simplest{Trial: form, Recommendation: described, Finding: found}
}

// simplestFound is nil unless a simplification has ended, and still holds.
func (s *Study) simplestFound() *Simplification {
	found, hasEnded := simplify.Found(s.ledger.Snapshot())
	if !hasEnded {
		return nil
	}
	return s.simplificationForm(found)
}

func (s *Study) simplificationForm(found bayesopt.Simplification) *Simplification {
	trial, _ := s.ledger.Trial(found.Trial) // no trial goes away
	form := &Simplification{
		Trial:          found.Trial,
		Simplification: found,
		Changes:        []Change{},
		ShortCommand:   s.view.Program.ShortCommandLine(s.view.Params, trial, found.Changes),
	}
	for _, change := range found.Changes {
		spec, _ := s.view.Param(change.Name)
		spelled := Change{Name: change.Name, Value: spec.JSON(change.Value)}
		if change.Default != nil {
			spelled.Default = spec.JSON(change.Default)
		}
		form.Changes = append(form.Changes, spelled)
	}
	return form
}
