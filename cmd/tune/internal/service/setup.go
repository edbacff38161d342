package service

import (
	"context"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/program"
)

// A setup is what a study's results depend on besides their settings: the program, and its files.
type setup struct {
	name        string             // for bayesopt.Options.Setup
	recipe      config.Recipe      // in the form to store
	watch       *filewatch.Watch   // nil for a study by hand
	differences []string           // from the stored set-up
	rereading   *program.Rereading // nil unless the logs of format 1 had to be read again
}

// nextSetup returns the set-up that a campaign gives a stored study. It keeps the stored name if nothing differs.
func nextSetup(
	ctx context.Context, db store, campaign *config.Campaign, stored bayesopt.Definition, use purpose,
) (setup, error) {
	was, err := config.RecipeOf(stored)
	if err != nil {
		return setup{}, err
	}
	salt := was.Salt
	if salt == "" {
		salt = db.ID() + campaign.Options.Name // random, and the same for workers that start together
	}
	next := setup{name: stored.Setup, recipe: campaign.StoredRecipe(was, salt)}
	next.differences = campaign.Conflicts(next.recipe.Program, was.Program, campaign.Params, stored.Params)

	if use == toRun {
		next.watch = program.NewWatch(campaign.Program, campaign.Params, salt, campaign.Storage)
		changedFiles, err := next.watch.Conflicts(stored)
		if err != nil {
			return setup{}, err
		}
		next.differences = append(next.differences, changedFiles...)
	}
	if use == toRun && needsRereading(stored) {
		next.rereading, err = reread(ctx, db, campaign, stored)
		if err != nil {
			return setup{}, err
		}
		next.differences = append(next.differences, next.rereading.Misreadings...)
	}

	isFirstProgram := campaign.Command != nil && was.Command == nil && stored.Program == nil
	if len(next.differences) > 0 || isFirstProgram {
		next.name = next.recipe.SetupAfter(stored.Setup)
	}
	return next, nil
}
