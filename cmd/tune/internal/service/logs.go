package service

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/program"
)

// Log returns what a trial printed. The error is fs.ErrNotExist if the log is not on this machine.
func (s *Study) Log(ctx context.Context, number int) ([]byte, error) {
	trial, err := s.Trial(number)
	if err != nil {
		return nil, err
	}
	if !s.hasLog(trial.Trial) {
		return nil, fmt.Errorf("trial %d has no log, as tune run did not run it", number)
	}
	return os.ReadFile(s.placeOf(trial.Trial, s.places(ctx)).LogPath(number))
}

func (s *Study) hasLog(trial bayesopt.Trial) bool {
	return trial.Origin.RunsProgram() && s.view.Program.Command != nil
}

// places lists the study's program with each folder that it has had, as before a move or a copy, the latest first.
func (s *Study) places(ctx context.Context) []program.Program {
	var places []program.Program
	seen := map[string]bool{"": true}
	versions, _ := s.store.Definitions(ctx, s.view.Name) // without them, there is only today's folder
	for _, definition := range slices.Backward(versions) {
		recipe, err := config.RecipeOf(definition)
		if err == nil && !seen[recipe.Folder] {
			seen[recipe.Folder] = true
			places = append(places, recipe.Program)
		}
	}
	return places
}

// placeOf returns the program whose folder has a trial's files: today's, unless only one of the places has its log.
func (s *Study) placeOf(trial bayesopt.Trial, places []program.Program) program.Program {
	if exists(s.view.Program.LogPath(trial.Number)) {
		return s.view.Program
	}
	for _, place := range places {
		if place.HasLogOf(s.view.Params, trial) { // another study may have that folder by now
			return place
		}
	}
	return s.view.Program
}
