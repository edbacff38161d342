package service

import (
	"context"
	"encoding/json"
	"os"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
)

// rereadKey marks, in the metadata of a study of format 1, that its logs have been read again.
const rereadKey = "reread"

// A MisreadError reports that a study's results were read otherwise than further ones would be.
// It is of the kind Conflict.
type MisreadError struct{ error }

func (e *MisreadError) Unwrap() error { return e.error }

// needsRereading reports whether all of a study's runs were read by the version that wrote format 1.
func needsRereading(stored bayesopt.Definition) bool {
	return stored.Program != nil && stored.Metadata[rereadKey] == nil
}

func markReread(options *bayesopt.Options) { options.Metadata[rereadKey] = json.RawMessage("true") }

// misreadings lists the results of such a study whose logs now read otherwise.
func misreadings(
	ctx context.Context, db store, campaign *config.Campaign, stored bayesopt.Definition,
) ([]string, error) {
	was, err := config.RecipeOf(stored)
	if err != nil {
		return nil, err
	}
	whole, err := db.Read(ctx, campaign.Options.Name, 0)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(campaign.Folder); err == nil { // otherwise the study has moved without its logs
		was.Folder = campaign.Folder
	}
	found := was.Misreadings(stored.Params, whole.Trials)
	scrubber := campaign.Scrubber(campaign.Params)
	for i, misreading := range found {
		found[i] = scrubber.Replace(misreading)
	}
	return found, nil
}
