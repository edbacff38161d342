package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/storage"
)

// OpenToRead opens a study as it is stored, and needs no write access. Of the configuration, only the name and
// the storage must be valid.
func (s Service) OpenToRead(ctx context.Context) (*Study, error) {
	return s.openStored(ctx, storage.OpenReadOnly)
}

// OpenToTell is OpenToRead for a study that is to take results.
func (s Service) OpenToTell(ctx context.Context) (*Study, error) {
	return s.openStored(ctx, storage.OpenExisting)
}

func (s Service) openStored(ctx context.Context, open access) (*Study, error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return nil, err
	}
	return s.openIn(ctx, campaign.Storage, open, func(db store) (*Study, error) {
		name, err := chooseStudy(ctx, db, campaign)
		if err != nil {
			return nil, err
		}
		return s.readStudy(ctx, db, campaign, name, s.editedCampaign(name))
	})
}

// chooseStudy returns the name of the stored study that a configuration means.
func chooseStudy(ctx context.Context, db store, campaign *config.Campaign) (string, error) {
	known, err := db.Studies(ctx)
	if err != nil {
		return "", err
	}
	name := campaign.Options.Name
	switch {
	case slices.Contains(known, name):
		return name, nil
	case len(known) == 1 && !campaign.Named(): // there is no other that could be meant
		return known[0], nil
	}
	missing := fmt.Errorf("%w: %q", bayesopt.ErrNoStudy, name)
	if len(known) == 0 {
		return "", missing
	}
	if !campaign.Named() {
		missing = fmt.Errorf("%v holds %d studies", db, len(known))
	}
	return "", &UnknownStudyError{error: &UsageError{Err: missing}, Name: name, Known: known}
}

// readStudy opens a stored study, and writes nothing. edited, unless it is nil, may tighten the study's goals.
func (s Service) readStudy(
	ctx context.Context, db store, campaign *config.Campaign, name string, edited *config.Campaign,
) (*Study, error) {
	_, recipe, err := latestRecipe(ctx, db, name)
	if err != nil {
		return nil, err
	}
	if !storage.IsURL(campaign.Storage) { // the trials' folders move with the file
		recipe.Folder = campaign.FolderOf(name)
	}

	options := bayesopt.Options{Name: name, Store: db, OnNotice: s.notify}
	recipe.Apply(&options)
	if edited != nil {
		options.Store = tightenedStore{Store: db, service: s, edited: edited}
	}
	ledger, err := bayesopt.Open(ctx, nil, options)
	if err != nil {
		return nil, err
	}
	view := report.Study{Name: name, Definition: ledger.Definition(), Program: recipe.Program}
	return &Study{service: s, campaign: campaign, store: db, ledger: ledger, view: view}, nil
}

// EachStudy opens to read, in turn, every study in the storage.
func (s Service) EachStudy(ctx context.Context, use func(*Study) error) (err error) {
	campaign, err := s.Config.Locate()
	if err != nil {
		return err
	}
	db, err := s.openStore(ctx, campaign.Storage, storage.OpenReadOnly)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	names, err := db.Studies(ctx)
	if err != nil {
		return err
	}
	for _, name := range names {
		study, err := s.readStudy(ctx, db, campaign, name, s.editedCampaign(name))
		if err != nil {
			return err
		}
		if err := use(study); err != nil {
			return err
		}
	}
	return nil
}
