package service

import (
	"context"
	"errors"
	"reflect"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/storage"
)

// A purpose is what a campaign's study is opened for. The program's files and variables matter only to run it.
type purpose int

const (
	byHand purpose = iota
	toRun
)

// Open creates or updates the study that the configuration defines, for trials that others run. If it defines none,
// Open is OpenToTell. A configuration without a storage gives a study in memory.
func (s Service) Open(ctx context.Context) (*Study, error) {
	campaign, err := s.Config.Load()
	if err != nil {
		return nil, err
	}
	if campaign.Params == nil && campaign.Storage == "" {
		return nil, ErrNoParameters
	}
	if campaign.Params == nil {
		return s.OpenToTell(ctx)
	}
	return s.openDefined(ctx, campaign, storage.Open, byHand)
}

func (s Service) openDefined(ctx context.Context, campaign *config.Campaign, open access, use purpose) (*Study, error) {
	if use == toRun && campaign.Storage == "" {
		return nil, Usagef("to run a program, the study needs a storage")
	}
	campaign.Options.KeepHistory = s.KeepHistory
	campaign.Options.OnNotice = s.notify
	if err := s.loadSources(ctx, campaign); err != nil {
		return nil, err
	}
	return s.openIn(ctx, campaign.Storage, open, func(db store) (*Study, error) {
		return s.define(ctx, db, campaign, use)
	})
}

// define creates or updates the study of a campaign.
func (s Service) define(ctx context.Context, db store, campaign *config.Campaign, use purpose) (*Study, error) {
	if use == toRun {
		if err := campaign.CheckVariables(campaign.Params); err != nil {
			return nil, &UsageError{Err: err}
		}
	}
	if storage.IsURL(campaign.Storage) && campaign.Command != nil {
		campaign.Folder = claimFolder(campaign.FolderOf(campaign.Options.Name), db.ID())
	}
	if use == byHand {
		return s.redefineAmongWorkers(ctx, db, campaign, use)
	}
	hold := holdFolder(ctx, campaign.Folder)
	study, err := s.redefineAmongWorkers(ctx, db, campaign, use)
	if err != nil {
		return nil, errors.Join(err, hold.Close())
	}
	study.hold = hold
	return study, nil
}

// redefineAmongWorkers is redefine, but tries again if another worker was first.
func (s Service) redefineAmongWorkers(
	ctx context.Context, db store, campaign *config.Campaign, use purpose,
) (*Study, error) {
	study, err := s.redefine(ctx, db, campaign, use)
	if conflict, ok := errors.AsType[*bayesopt.ConflictError](err); ok && conflict.Setup {
		study, err = s.redefine(ctx, db, campaign, use) // another worker has stored a set-up since this one looked
	}
	return study, offerSuccessor(ctx, db, campaign, markConflict(err))
}

// redefine compares a campaign with the stored study, and opens that under the set-up that follows.
func (s Service) redefine(ctx context.Context, db store, campaign *config.Campaign, use purpose) (*Study, error) {
	stored, err := latestDefinition(ctx, db, campaign.Options.Name)
	if err != nil {
		return nil, err
	}
	next, err := nextSetup(ctx, db, campaign, stored, use)
	if err != nil {
		return nil, err
	}
	if len(next.differences) > 0 {
		// Another worker's first run may have begun since, and written to the files. It has recorded that by now.
		latest, err := latestDefinition(ctx, db, campaign.Options.Name)
		if err != nil {
			return nil, err
		}
		if !reflect.DeepEqual(latest.Metadata, stored.Metadata) {
			return s.redefine(ctx, db, campaign, use)
		}
	}

	options := campaign.StudyOptions(next.recipe)
	options.Store = db
	options.Setup = next.name
	goesOn := len(next.differences) == 0 || options.KeepHistory
	if next.rereading != nil && goesOn {
		if err := acceptRereading(ctx, next.rereading, &options); err != nil {
			return nil, err
		}
	}
	ledger, err := bayesopt.Open(ctx, campaign.Space(), options)
	if conflict, ok := errors.AsType[*bayesopt.ConflictError](err); ok && len(next.differences) > 0 {
		// The library knows only that the set-up has changed, and these say how.
		conflict.Differences = append(conflict.Differences, next.differences...)
		conflict.Setup = false
		if next.rereading != nil && len(next.rereading.Misreadings) > 0 {
			err = &MisreadError{error: err}
		}
	}
	if err == nil && use == toRun {
		err = next.watch.Record(ctx, ledger)
	}
	if err != nil {
		return nil, err
	}
	view := report.Study{Name: ledger.Name(), Definition: ledger.Definition(), Program: campaign.Program}
	return &Study{service: s, campaign: campaign, store: db, ledger: ledger, view: view, watch: next.watch}, nil
}
