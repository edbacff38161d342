package service

import (
	"context"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A screenedStore reads a study for a report, which gets passed on. The reasons why runs failed are screened as
// they are read, so no sentence that cites one can give more away.
type screenedStore struct {
	store
	scrub func(string) string
	// hidesOutput leaves out what a reason quotes of the program's output.
	hidesOutput bool
}

// screened returns the store from which to read a study for a report.
func (s Service) screened(ctx context.Context, db store, name string, withLogs bool) (store, error) {
	latest, recipe, err := latestRecipe(ctx, db, name)
	if err != nil {
		return nil, err
	}
	return screenedStore{
		store:       db,
		scrub:       s.scrubber(recipe.Program, latest.Params),
		hidesOutput: recipe.Command != nil && !withLogs,
	}, nil
}

// scrubber takes out of a text the secrets of a stored program and of the configuration, and whatever else looks
// like a credential. A stored program knows only the names of its secrets.
func (s Service) scrubber(stored program.Program, params []bayesopt.Spec) func(string) string {
	ofStored := stored.Scrubber(params)
	ofConfigured := ofStored
	if campaign, err := s.Config.Load(); err == nil {
		ofConfigured = campaign.Scrubber(campaign.Params)
	}
	return func(words string) string { return text.Redact(ofStored.Replace(ofConfigured.Replace(words))) }
}

func (s screenedStore) Read(ctx context.Context, study string, since int64) (bayesopt.Changes, error) {
	changes, err := s.store.Read(ctx, study, since)
	changes.Trials = slices.Clone(changes.Trials) // the store's are not ours
	for i := range changes.Trials {
		changes.Trials[i] = s.screen(changes.Trials[i].Clone())
	}
	return changes, err
}

func (s screenedStore) screen(t bayesopt.Trial) bayesopt.Trial {
	ofRun := func(reason string) string {
		if s.hidesOutput {
			reason = program.WithoutOutput(reason)
		}
		return s.scrub(reason)
	}
	ofTrial := s.scrub // a person or another tool gave the reason
	if t.Origin.RunsProgram() {
		ofTrial = ofRun
	}

	t.Reason = ofTrial(t.Reason)
	for i, change := range t.Changes {
		t.Changes[i].Reason = ofTrial(change.Reason)
	}
	for i, rerun := range t.Reruns {
		t.Reruns[i].Failure = ofRun(rerun.Failure)
	}
	for i, confirmation := range t.Confirmations {
		t.Confirmations[i].Failure = ofRun(confirmation.Failure)
		t.Confirmations[i].BaselineFailure = ofRun(confirmation.BaselineFailure)
	}
	return t
}
