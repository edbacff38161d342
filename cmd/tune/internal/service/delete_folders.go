package service

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/tree"
)

// This file finds the folders that go with a study, and removes them.

// findClaimedFolders looks where a PostgreSQL study has run. A stored path proves nothing, as a copy has it too.
func (d *Deletion) findClaimedFolders(campaign *config.Campaign, database string, versions []bayesopt.Definition) {
	here := campaign.FolderOf(d.Name)
	folders := []string{here, besideFolder(here, database)}
	var unclaimed []string // format 1 gave the studies of all databases the same folders
	for _, definition := range versions {
		recipe, _ := config.RecipeOf(definition) // a damaged one names no folder
		if config.IsFolderOf(d.Name, recipe.Folder) {
			folders = append(folders, recipe.Folder)
		}
		if recipe.Salt == "" {
			unclaimed = append(unclaimed, recipe.Folder)
		}
	}
	for _, folder := range folders {
		isClaimed := ownerOf(folder) == database || folder == besideFolder(outerFolder(folder), database)
		if slices.Contains(unclaimed, folder) {
			d.add(folder, false)
		} else if isClaimed && database != "" {
			d.add(folder, true)
		}
	}
}

// outerFolder undoes besideFolder.
func outerFolder(folder string) string {
	return filepath.Join(filepath.Dir(filepath.Dir(folder)), filepath.Base(folder))
}

// add notes a folder, if it exists and is not noted yet under any path.
func (d *Deletion) add(folder string, isOwn bool) {
	isSame := func(other string) bool { return other == folder || isSameFile(other, folder) }
	switch {
	case !exists(folder) || slices.ContainsFunc(slices.Concat(d.Folders, d.doubtful), isSame):
	case isOwn:
		d.Folders = append(d.Folders, folder)
	default:
		d.doubtful = append(d.doubtful, folder)
	}
}

func (s Service) removeFolders(deletion Deletion) error {
	for _, folder := range deletion.doubtful {
		s.notifyf("%s stays, as it may hold the trials of another database's study.", folder)
	}
	var errs []error
	for _, folder := range deletion.Folders {
		if err := s.removeFolder(folder); err != nil {
			errs = append(errs, fmt.Errorf("the study is deleted, but not all of %s: %w", folder, err))
		}
	}
	return errors.Join(errs...)
}

// removeFolder leaves what exists nowhere else, and was never a part of the stored study.
func (s Service) removeFolder(path string) error {
	if target, err := os.Readlink(path); err == nil {
		s.notifyf("%s was a link. What it led to stays: %s", path, target)
		return os.Remove(path)
	}
	parent, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer parent.Close()
	folder, err := tree.Open(parent, filepath.Base(path))
	if folder == nil {
		return err
	}
	if err := errors.Join(s.empty(folder, path), folder.Close()); err != nil {
		return err
	}
	_ = os.Remove(path) // it fails if something stays
	return nil
}

func (s Service) empty(folder *os.Root, path string) error {
	_ = folder.Remove(config.SpoolName) // it fails unless it is empty
	names, err := tree.List(folder)
	if err != nil {
		return err
	}
	var removable []string
	for _, name := range names {
		switch {
		case strings.HasPrefix(name, program.OriginalPrefix):
			s.notifyf("%s stays: it is a file of yours that a template has overwritten.", filepath.Join(path, name))
		case name == config.SpoolName:
			s.notifyf("%s stays: it holds results that were never stored.", filepath.Join(path, name))
		case name != useLock:
			removable = append(removable, name)
		}
	}
	if err := tree.Remove(folder, removable...); err != nil {
		return err
	}
	_ = folder.Remove(useLock) // last, as a new study waits for it. Windows does not remove an open file.
	return nil
}
