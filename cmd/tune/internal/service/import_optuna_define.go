package service

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// This file lets Optuna's file define a study that no configuration does.

// createFrom makes a study that a file defines. It is only for importing into, as it has no view.
func (s Service) createFrom(ctx context.Context, campaign *config.Campaign, from *optuna.Study) (*Study, error) {
	definition, err := from.Definition()
	if err != nil {
		return nil, fileError(err)
	}
	return s.openIn(ctx, campaign.Storage, storage.Open, func(db store) (*Study, error) {
		study := &Study{service: s, campaign: campaign, store: db}
		return study, study.defineFrom(ctx, campaign.Options.Name, from, definition)
	})
}

// originKey is where the metadata of a study that a file has defined has its origin.
const originKey = "optuna"

// An origin tells which of Optuna's studies has defined a study.
type origin struct {
	Study string `json:"study"`
	// Digest is that of the space and the goals which it gave. Once they differ, a configuration has taken over.
	Digest string `json:"digest"`
}

func digestOf(d bayesopt.Definition) string {
	d.Seed = 0
	d.Metadata = nil
	body, _ := json.Marshal(d) // it is validated, so it encodes
	return text.Digest(string(body))
}

// followFile widens a study that a file has defined by what Optuna has tried since. Any other stays as it is.
func (s *Study) followFile(ctx context.Context, from *optuna.Study) error {
	stored := s.ledger.Definition()
	var was origin
	_ = json.Unmarshal(stored.Metadata[originKey], &was) // a study that no file has defined has none
	if was.Digest != digestOf(stored) {
		return nil
	}
	if was.Study != from.Name && !s.service.KeepHistory {
		const other = "the study %q was imported from Optuna's study %q, and this is %q"
		return &ConflictError{Err: fmt.Errorf(other, s.ledger.Name(), was.Study, from.Name)}
	}
	definition, err := from.Widen(stored, s.ledger.Trials())
	if err != nil {
		return fileError(err)
	}
	if digestOf(definition) == was.Digest {
		return nil
	}
	return s.defineFrom(ctx, s.ledger.Name(), from, definition)
}

// defineFrom stores a definition that a file has given, and opens the study under it.
func (s *Study) defineFrom(ctx context.Context, name string, from *optuna.Study, d bayesopt.Definition) error {
	if _, err := from.Trials(d); err != nil { // a file that is refused must not leave its definition behind
		return fileError(err)
	}
	for _, spec := range d.Params {
		if spec.When != nil && spec.When.Holds == nil {
			s.service.notifyf("Only some trials have %s, and they do not show why. Every suggestion will have it, "+
				"until a configuration gives it a when.", spec.Name)
		}
	}
	body, _ := json.Marshal(origin{Study: from.Name, Digest: digestOf(d)}) // it has only text
	ledger, err := bayesopt.Open(ctx, config.SpaceOf(d.Params), bayesopt.Options{
		Name:        name,
		Store:       s.store,
		Objectives:  d.Objectives,
		Constraints: d.Constraints,
		Metadata:    map[string]json.RawMessage{originKey: body},
		OnNotice:    s.service.notify,
	})
	s.ledger = ledger
	return markConflict(err)
}
