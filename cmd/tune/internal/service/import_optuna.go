package service

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/text"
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
