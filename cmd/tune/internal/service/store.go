package service

import (
	"context"
	"errors"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/storage"
)

// A store is a database, or a stand-in for a campaign that has none.
type store interface {
	bayesopt.Store
	// Definitions lists the versions of a study's definition, the oldest first.
	Definitions(ctx context.Context, study string) ([]bayesopt.Definition, error)
	ID() string
	String() string
	Close() error
}

// An access is one of the functions of package storage that open a database.
type access func(ctx context.Context, location string) (*storage.DB, error)

// openStore opens a database. With no location, it makes an empty store in memory.
func (s Service) openStore(ctx context.Context, location string, open access) (store, error) {
	if location == "" {
		return &memory{}, nil
	}
	db, err := open(ctx, location)
	if err != nil {
		return nil, err
	}
	db.OnWait = func(cause error) { s.notifyf("waiting for %v: %v", db, cause) }
	return db, nil
}

// openIn opens a store, and then a study in it, which takes over the duty to close it.
func (s Service) openIn(
	ctx context.Context, location string, open access, openStudy func(store) (*Study, error),
) (*Study, error) {
	db, err := s.openStore(ctx, location, open)
	if err != nil {
		return nil, err
	}
	study, err := openStudy(db)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return study, nil
}

// latestDefinition is empty for a study that does not exist.
func latestDefinition(ctx context.Context, db store, study string) (bayesopt.Definition, error) {
	versions, err := db.Definitions(ctx, study)
	if err != nil || len(versions) == 0 {
		return bayesopt.Definition{}, err
	}
	return versions[len(versions)-1], nil
}

// latestRecipe is latestDefinition, with the recipe in it.
func latestRecipe(ctx context.Context, db store, study string) (bayesopt.Definition, config.Recipe, error) {
	latest, err := latestDefinition(ctx, db, study)
	if err != nil {
		return latest, config.Recipe{}, err
	}
	recipe, err := config.RecipeOf(latest)
	return latest, recipe, err
}

type memory struct{ bayesopt.MemoryStore }

func (m *memory) Definitions(ctx context.Context, study string) ([]bayesopt.Definition, error) {
	whole, err := m.Read(ctx, study, 0)
	return whole.Definitions, err
}

func (*memory) ID() string     { return "" }
func (*memory) String() string { return "memory" }
func (*memory) Close() error   { return nil }
