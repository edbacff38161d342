package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/storage"
)

// A Destination is where a study is copied to. One of its fields may be empty, for the study's own.
type Destination struct{ Storage, Name string }

// Copied tells what Copy has done.
type Copied struct {
	Trials int
	// To names the destination's storage, without any password.
	To string
}

// Copy copies the study, whole. An earlier copy is brought up to date. One that is given a name
// also gets trials' folders of its own.
func (s *Study) Copy(ctx context.Context, to Destination) (Copied, error) {
	location := cmp.Or(to.Storage, s.campaign.Storage)
	switch {
	case to == Destination{} || location == "":
		return Copied{}, Usagef("there is no storage to copy to")
	case to == Destination{Name: s.view.Name}:
		return Copied{}, Usagef("%q is the study's own name: the copy needs another", to.Name)
	}
	db, err := s.service.openStore(ctx, location, storage.Open)
	if err != nil {
		return Copied{}, err
	}
	copied := Copied{To: db.String()}
	if to.Name == "" {
		copied.Trials, err = storage.Copy(ctx, db, s.store, s.view.Name)
	} else {
		copied.Trials, err = s.copyAs(ctx, db, Destination{Storage: location, Name: to.Name})
	}
	return copied, errors.Join(err, db.Close())
}

func (s *Study) copyAs(ctx context.Context, db store, to Destination) (trials int, _ error) {
	place := *s.campaign
	place.Storage = to.Storage
	folder := place.FolderOf(to.Name)
	hasProgram := s.view.Program.Command != nil
	if hasProgram && storage.IsURL(to.Storage) {
		folder = claimFolder(folder, db.ID())
	}
	source := &movedStore{Store: s.store, folder: folder}
	trials, err := storage.CopyAs(ctx, db, source, s.view.Name, to.Name)
	if err != nil {
		return 0, fmt.Errorf("cannot copy to %q: %w", to.Name, err)
	}
	if !hasProgram {
		return trials, nil
	}
	places := s.places(ctx)
	for _, trial := range source.trials {
		if err := s.placeOf(trial, places).CopyFiles(ctx, trial, folder); err != nil {
			return 0, fmt.Errorf("the study is copied, but not yet the files from trial %d on: %w", trial.Number, err)
		}
	}
	return trials, nil
}

// A movedStore reads a study as if its trials had always been in a folder.
type movedStore struct {
	bayesopt.Store
	folder string
	trials []bayesopt.Trial // as they were last read
}

func (m *movedStore) Read(ctx context.Context, study string, since int64) (bayesopt.Changes, error) {
	changes, err := m.Store.Read(ctx, study, since)
	if err != nil {
		return changes, err
	}
	m.trials = changes.Trials
	changes.Definitions = slices.Clone(changes.Definitions) // the store's are not ours
	for i, definition := range changes.Definitions {
		changes.Definitions[i], err = config.WithFolder(definition, m.folder)
		if err != nil {
			return changes, err
		}
	}
	return changes, nil
}
