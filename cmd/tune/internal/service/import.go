package service

import (
	"context"
	"errors"
	"strings"
	"time"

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
		s.noteSlips(before)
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

// A preImport is what the notes on an import need to know of the study before it.
type preImport struct {
	finished []time.Time    // when each trial was finished, by its number less one
	outcomes map[int]string // of the finished trials that the sheet may correct
}

func (s *Study) beforeImport(rows sheet.Sheet, amend bool) preImport {
	before := preImport{outcomes: map[int]string{}}
	for trial := range program.History(s.ledger.Trial).All {
		before.finished = append(before.finished, trial.Finished)
	}
	if !amend {
		return before
	}
	for i := range rows.Len() {
		trial, err := s.ledger.Trial(rows.Entry(i).Number)
		if err == nil && trial.State.Finished() {
			before.outcomes[trial.Number] = s.view.Outcome(trial)
		}
	}
	return before
}

// mostSlips is how many likely slips are pointed out. More would bury the summary.
const mostSlips = 10

// noteSlips points out what may be slips among the results that an import has added or changed.
func (s *Study) noteSlips(before preImport) {
	earlier := map[string]int{} // the numbers of the trials that counted before, by their settings
	slips := 0
	for trial := range program.History(s.ledger.Trial).All {
		isNew := trial.Number > len(before.finished)
		if !isNew && !trial.Excluded {
			earlier[s.view.Setting(trial.Point)] = trial.Number
		}
		if !isNew && trial.Finished.Equal(before.finished[trial.Number-1]) {
			continue // the import has not touched it
		}

		if s.noteOutside(trial.Number, trial.Point) {
			slips++
		}
		if was, corrected := before.outcomes[trial.Number]; corrected {
			s.service.notifyf("Trial %d is corrected from %s to %s.", trial.Number, was, s.view.Outcome(trial))
		}
		if trial.Excluded {
			s.service.notifyf("Trial %d is excluded, so its result does not count. "+
				"To bring it back: tune tell %[1]d --include", trial.Number)
		} else if isNew && s.noteRepeat(trial, earlier) {
			slips++
		}
		if slips >= mostSlips {
			return
		}
	}
}

// noteRepeat points out a new trial at an earlier one's setting, and reports whether it is one.
func (s *Study) noteRepeat(trial bayesopt.Trial, earlier map[string]int) bool {
	if len(earlier) == 0 { // spares a first import from writing out each setting
		return false
	}
	original, repeats := earlier[s.view.Setting(trial.Point)]
	if repeats {
		s.service.notifyf("Trial %d repeats the setting of trial %d, and both count. "+
			"If it is a correction: tune tell %[2]d --exclude", trial.Number, original)
	}
	return repeats
}
