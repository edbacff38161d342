package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// ImportOptuna adds the finished trials of a study in Optuna's SQLite file. Where no configuration defines
// the study, the file does. A FileError is a fault of the file, and nothing was imported then.
func (s Service) ImportOptuna(ctx context.Context, source optuna.Source) (Imported, error) {
	campaign, err := s.Config.Load()
	if err != nil {
		return Imported{}, err
	}
	from, err := source.Read(ctx, campaign.Options.Name)
	if ctx.Err() != nil {
		return Imported{}, ctx.Err()
	}
	if err != nil {
		return Imported{}, fileError(err)
	}

	study, err := s.Open(ctx)
	if campaign.Params == nil && (errors.Is(err, ErrNoStorage) || errors.Is(err, bayesopt.ErrNoStudy)) {
		study, err = s.createFrom(ctx, campaign, from)
	}
	if err != nil {
		return Imported{}, err
	}
	imported, err := study.importOptuna(ctx, from)
	return imported, errors.Join(err, study.Close())
}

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

// A FileError reports a fault of a file to import. It is of the kind Usage.
type FileError struct{ error }

func (e *FileError) Unwrap() error { return e.error }

func fileError(err error) error { return &FileError{error: &UsageError{Err: err}} }

func (s *Study) importOptuna(ctx context.Context, from *optuna.Study) (Imported, error) {
	if s.campaign.Params == nil {
		if err := s.followFile(ctx, from); err != nil {
			return Imported{}, err
		}
	}
	results, err := from.Trials(s.ledger.Definition())
	if err != nil {
		return Imported{}, fileError(err)
	}
	if len(results.Ignored) > 0 && !s.service.KeepHistory {
		return Imported{}, fileError(fmt.Errorf("its trials also differ in %s: add that to the parameters, "+
			"or import them without it with --keep-history", strings.Join(results.Ignored, ", ")))
	}
	for _, name := range results.Assumed {
		if spec, _ := s.view.Param(name); spec.Context {
			return Imported{}, fileError(fmt.Errorf("some of its trials lack the context parameter %s", name))
		}
	}
	fresh, err := s.ledger.ImportTrials(ctx, results.Trials)
	if refused, ok := errors.AsType[*bayesopt.EntryError](err); ok {
		return Imported{}, fileError(results.Blame(refused.Index, refused.Err))
	}
	if err != nil {
		return Imported{}, err
	}
	if fresh > 0 {
		s.noteOptuna(results)
	}
	return Imported{
		Fresh:   fresh,
		Known:   len(results.Trials) - fresh,
		Waiting: results.Unfinished + results.Blank,
	}, nil
}

func (s *Study) noteOptuna(results optuna.Results) {
	if len(results.Objectives) > 1 {
		s.service.notifyf("Optuna's objectives are taken to be %s, in that order.",
			strings.Join(results.Objectives, ", "))
	}
	if results.Assumed != nil {
		s.service.notifyf("Trials without %s were taken to have the default.", strings.Join(results.Assumed, " or "))
	}
	if results.Excluded > 0 {
		s.service.notifyf("%s broke a constraint in Optuna that this study lacks, and came in as excluded.",
			text.Count(results.Excluded, "trial"))
	}
	encoding := s.ledger.Definition().Encoding()
	outside := 0
	for _, t := range results.Trials {
		if t.State == bayesopt.Complete && !encoding.Contains(encoding.Typed(t.Point)) {
			outside++
		}
	}
	if outside > 0 {
		s.service.notifyf("The study's ranges and rules leave out %s, which the model still learns from.",
			text.Count(outside, "complete trial"))
	}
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
