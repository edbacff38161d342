package service

import (
	"context"
	"errors"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// Imported counts the rows of a sheet. Its JSON form is the protocol's.
type Imported struct {
	Fresh   int `json:"fresh"`   // results that were new, or corrections
	Known   int `json:"known"`   // results that the study had already
	Waiting int `json:"waiting"` // rows without a result
}

// Import reads a sheet of results. With amend, it may correct finished trials.
// An error of the kind Usage is a fault of the sheet, and nothing was imported then.
func (s *Study) Import(ctx context.Context, from sheet.File, amend bool) (Imported, error) {
	rows, err := sheet.Read(from, asTold(s.definitionAsWritten()), s.ledger.Trial, s.optionalMetrics())
	if err != nil {
		return Imported{}, &UsageError{Err: err}
	}
	before := s.beforeImport(rows, amend)
	fresh, err := s.ledger.ImportFunc(ctx, rows.Len(), func(i int) bayesopt.Entry {
		entry := rows.Entry(i)
		entry.Amend = amend
		return entry
	})
	if refused, ok := errors.AsType[*bayesopt.EntryError](err); ok {
		return Imported{}, s.rowError(rows, refused)
	}
	if err != nil {
		return Imported{}, err
	}
	if err := s.keepPercent(ctx, rows.Percent); err != nil {
		return Imported{}, err
	}

	if fresh > 0 {
		s.noteLikelyMistakes(before)
	}
	for _, note := range rows.Notes {
		s.service.notify(note)
	}
	if rows.Assumed != nil {
		s.service.notifyf("There is no column for %s, so new results were taken to have the default.",
			strings.Join(rows.Assumed, " or "))
	}
	return Imported{Fresh: fresh, Known: rows.Len() - fresh, Waiting: rows.Waiting}, nil
}

func (s *Study) rowError(rows sheet.Sheet, refused *bayesopt.EntryError) error {
	err := &UsageError{Err: rows.Blame(refused.Index, refused.Err)}
	if !errors.Is(err, bayesopt.ErrFinished) {
		return err
	}
	trial, _ := s.ledger.Trial(rows.Entry(refused.Index).Number) // it exists, as it is finished
	return &FinishedError{error: err, Trial: trial}
}

// keepPercent stores that metrics were written as percentages. A program's own output settles its units.
func (s *Study) keepPercent(ctx context.Context, metrics []string) error {
	if s.view.Program.Command != nil {
		return nil
	}
	for _, name := range metrics {
		if _, err := program.AgreeUnit(ctx, s.ledger, program.NoTrial, name, "%"); err != nil {
			return err
		}
	}
	return nil
}
