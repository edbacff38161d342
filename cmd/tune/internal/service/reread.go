package service

import (
	"context"
	"encoding/json"
	"maps"
	"os"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/program"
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

// reread reads the logs of such a study again.
func reread(
	ctx context.Context, db store, campaign *config.Campaign, stored bayesopt.Definition,
) (*program.Rereading, error) {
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
	found := was.Reread(stored.Params, whole.Trials)
	scrubber := campaign.Scrubber(campaign.Params)
	for i, misreading := range found.Misreadings {
		found.Misreadings[i] = scrubber.Replace(misreading)
	}
	return &found, nil
}

// acceptRereading stores the units that the logs give now, and has the options mark the study as read again.
func acceptRereading(ctx context.Context, found *program.Rereading, options *bayesopt.Options) error {
	options.Metadata[rereadKey] = json.RawMessage("true")
	_, err := options.Store.Update(ctx, options.Name, 0, func(whole bayesopt.Changes) (bayesopt.Edit, error) {
		var edit bayesopt.Edit
		for _, t := range whole.Trials {
			renewed := t.Clone()
			for name := range t.Units {
				if unit, known := found.Units[name]; known {
					renewed.Units[name] = unit
				}
			}
			if !maps.Equal(renewed.Units, t.Units) {
				edit.Trials = append(edit.Trials, renewed)
			}
		}
		return edit, nil
	})
	return err
}
