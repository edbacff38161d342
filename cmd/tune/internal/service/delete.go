package service

import (
	"context"
	"errors"
	"fmt"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/storage"
)

// ErrInUse reports that a study cannot be deleted or replaced, as workers are running it.
var ErrInUse = storage.ErrInUse

// A Deletion is what goes with a study.
type Deletion struct {
	Name string
	// Storage names where it is kept, without any password.
	Storage string
	Trials  int
	// Folders are those on this machine that are the study's own.
	Folders []string

	// doubtful are folders that may also hold the trials of other studies.
	doubtful []string
}

// Delete deletes the study that the configuration names, if agree returns no error. Until then it writes nothing.
func (s Service) Delete(ctx context.Context, agree func(Deletion) error) (Deletion, error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return Deletion{}, err
	}
	deletion, err := s.planDeletion(ctx, campaign)
	if err != nil {
		return Deletion{}, err
	}
	if err := agree(deletion); err != nil {
		return Deletion{}, err
	}

	for _, folder := range deletion.Folders {
		lock := newUseLock(folder)
		if isLink(folder) && !exists(lock.Path()) { // nothing is created behind a link
			continue
		}
		defer lock.Close()
		if taken, err := lock.TryLock(); !taken && err == nil { // after an error, no worker has it either
			return Deletion{}, fmt.Errorf("%w %q in %s", ErrInUse, deletion.Name, folder)
		}
	}
	db, err := storage.OpenExisting(ctx, campaign.Storage)
	if err != nil {
		return Deletion{}, err
	}
	if err := errors.Join(db.Delete(ctx, deletion.Name), db.Close()); err != nil {
		return Deletion{}, err
	}
	return deletion, s.removeFolders(deletion)
}

// planDeletion reads none of the study's parameters or rules, so that one which no longer opens can be deleted.
func (s Service) planDeletion(ctx context.Context, campaign *config.Campaign) (_ Deletion, err error) {
	db, err := s.openStore(ctx, campaign.Storage, storage.OpenReadOnly)
	if err != nil {
		return Deletion{}, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	name, err := chooseStudy(ctx, db, campaign)
	if err != nil {
		return Deletion{}, err
	}
	whole, err := db.Read(ctx, name, 0)
	if err != nil {
		return Deletion{}, err
	}
	deletion := Deletion{Name: name, Storage: db.String(), Trials: len(whole.Trials)}
	if storage.IsURL(campaign.Storage) {
		deletion.findClaimedFolders(campaign, db.ID(), whole.Definitions)
	} else {
		deletion.add(campaign.FolderOf(name), ownerOf(campaign.FolderOf(name)) == "")
	}
	return deletion, storage.CheckIdle(name, whole)
}
