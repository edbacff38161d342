package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/sheet"
	"github.com/tune/tune/internal/text"
	"github.com/tune/tune/storage"
)

func (a *app) importSheet() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Read a CSV of earlier results, or a sheet from tune ask with its results filled in", Args: arguments(1, 1),
	}
	amend := cmd.Flags().Bool("amend", false, "let the sheet correct finished trials; the old values stay on record")
	keepHistoryFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		file := os.Stdin
		if args[0] != "-" {
			if file, err = os.Open(args[0]); err != nil {
				return usageError{err}
			}
			defer file.Close()
		}
		return a.withEither(cmd, storage.Open, func(s *session) error { return a.importFrom(cmd.Context(), s, file, args[0], *amend) })
	}
	return cmd
}

func (a *app) importFrom(ctx context.Context, s *session, file io.Reader, path string, amend bool) error {
	refuse := func(err error) error { return usagef("%s: %w\nNothing was imported.", path, err) }
	before := s.Trials()
	read, err := sheet.Read(file, s.view.Definition, before, s.optionalMetrics())
	if err != nil {
		return refuse(err)
	}
	for i := range read.Entries {
		read.Entries[i].Amend = amend
	}
	fresh, err := s.Import(ctx, read.Entries)
	if e, ok := errors.AsType[*bayesopt.EntryError](err); ok {
		if errors.Is(err, bayesopt.ErrFinished) {
			t, _ := s.Trial(read.Entries[e.Index].Number)
			e.Err = fmt.Errorf("%w, %s at %s: to correct it, add --amend; for a repeat, empty its trial cell", e.Err, s.view.Outcome(t), s.view.Setting(t.Point))
		}
		return refuse(fmt.Errorf("row %d: %w", read.Rows[e.Index], e.Err))
	} else if err != nil {
		return err
	}
	if err := s.keepPercent(ctx, read.Percent); err != nil {
		return err
	}
	a.noteImported(s, before)
	if read.Assumed != nil {
		a.notef("There is no column for %s, so new results were taken to have the default.", strings.Join(read.Assumed, " or "))
	}
	a.notef("Imported %s; %d known already; %s without a result.", text.Count(fresh, "result"), len(read.Entries)-fresh, text.Count(read.Waiting, "row"))
	return nil
}

// noteImported points out what may be slips among the new results.
func (a *app) noteImported(s *session, before []bayesopt.Trial) {
	const most = 10
	earlier, notes := map[string]int{}, 0
	for _, t := range before {
		if !t.Excluded {
			earlier[s.view.Setting(t.Point)] = t.Number
		}
	}
	for i, t := range s.Trials() {
		if i < len(before) && t.Finished.Equal(before[i].Finished) || notes >= most {
			continue
		}
		if a.noteOutside(s, fmt.Sprint("Trial ", t.Number), t.Point) {
			notes++
		}
		if i < len(before) && before[i].State.Finished() {
			a.notef("Trial %d is corrected from %s to %s.", t.Number, s.view.Outcome(before[i]), s.view.Outcome(t))
		}
		if t.Excluded {
			a.notef("Trial %d is excluded, so its result does not count. To bring it back: tune tell %[1]d --include", t.Number)
		} else if i >= len(before) && len(earlier) > 0 {
			if number, repeated := earlier[s.view.Setting(t.Point)]; repeated {
				a.notef("Trial %d repeats the setting of trial %d, and both count. If it is a correction: tune tell %[2]d --exclude", t.Number, number)
				notes++
			}
		}
	}
}

// keepPercent stores that metrics were written as percentages. A program's own output settles its units.
func (s *session) keepPercent(ctx context.Context, metrics []string) error {
	if s.view.Program.Command != nil {
		return nil
	}
	for _, name := range metrics {
		if _, err := s.AgreeUnit(ctx, 1, name, "%"); err != nil {
			return err
		}
	}
	return nil
}
