package main

import (
	"errors"
	"fmt"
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
	keepHistoryFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		file := os.Stdin
		if args[0] != "-" {
			if file, err = os.Open(args[0]); err != nil {
				return usageError{err}
			}
			defer file.Close()
		}
		refuse := func(err error) error { return usagef("%s: %w\nNothing was imported.", args[0], err) }
		return a.withEither(cmd, storage.Open, func(s *session) error {
			before := s.Trials()
			read, err := sheet.Read(file, s.view.Definition, before, s.optionalMetrics())
			if err != nil {
				return refuse(err)
			}
			fresh, err := s.Import(cmd.Context(), read.Entries)
			if e, ok := errors.AsType[*bayesopt.EntryError](err); ok {
				if errors.Is(err, bayesopt.ErrFinished) {
					e.Err = fmt.Errorf("%w: correct it with tune tell --amend, or empty the trial cell of a repeat", e.Err)
				}
				return refuse(fmt.Errorf("row %d: %w", read.Rows[e.Index], e.Err))
			} else if err != nil {
				return err
			}
			a.noteRepeats(s, before)
			if read.Assumed != nil {
				a.notef("There is no column for %s, so the default was taken.", strings.Join(read.Assumed, " or "))
			}
			a.notef("Imported %s; %d known already; %s without a result.", text.Count(fresh, "result"), len(read.Entries)-fresh, text.Count(read.Waiting, "row"))
			return nil
		})
	}
	return cmd
}

// noteRepeats points out a new result for an old setting, since that may have been meant as a correction.
func (a *app) noteRepeats(s *session, before []bayesopt.Trial) {
	if len(before) == 0 {
		return
	}
	earlier := map[string]int{}
	for _, t := range before {
		if !t.Excluded {
			earlier[s.view.Setting(t.Point)] = t.Number
		}
	}
	for _, t := range s.Trials()[len(before):] {
		if number, repeated := earlier[s.view.Setting(t.Point)]; repeated {
			a.notef("Trial %d repeats the setting of trial %d, and both count. If it is a correction: tune tell %[2]d --exclude", t.Number, number)
			return
		}
	}
}
