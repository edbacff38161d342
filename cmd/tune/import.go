package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/optuna"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// standardStream, in place of a file, is standard input or output.
const standardStream = "-"

func (a *app) importSheet() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Read earlier results from CSV, .xlsx or Optuna's SQLite file, or a filled-in sheet from tune ask",
		Args:  arguments(1, 1),
	}
	amend := cmd.Flags().Bool("amend", false, "let the sheet correct finished trials; the old values stay on record")
	keepHistoryFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		source, isDatabase := optuna.Locate(args[0])
		switch {
		case args[0] == standardStream || !isDatabase:
			return a.importRows(cmd, args[0], *amend)
		case *amend:
			return service.Usagef("--amend is for a sheet: Optuna's finished trials never change")
		default:
			return a.importOptuna(cmd, source)
		}
	}
	return cmd
}

func (a *app) importRows(cmd *cobra.Command, path string, amend bool) error {
	keepHeapNear(sheet.HeapBudget)
	file, err := openInput(path)
	if err != nil {
		return &service.UsageError{Err: err}
	}
	defer file.Close()

	err = a.withStudy(cmd, service.Service.Open, func(study *service.Study) error {
		imported, err := study.Import(cmd.Context(), file, amend)
		if err != nil {
			return importError(study.View(), path, err)
		}
		a.noteImported(imported, "row")
		return nil
	})
	if errors.Is(err, service.ErrNoStorage) { // whose usual remedy, tune run, is not the one here
		return hinted(errors.New(err.Error()), "a sheet does not tell the ranges or the direction: give them "+
			"in a config.yaml, which tune init writes, or say where the study is with --storage; "+
			"Optuna's SQLite file, unlike its CSV, needs neither")
	}
	return err
}

func (a *app) importOptuna(cmd *cobra.Command, source optuna.Source) error {
	imported, err := a.service(cmd).ImportOptuna(cmd.Context(), source)
	if choice, ok := errors.AsType[*optuna.ChoiceError](err); ok {
		example := source.Path + "#" + choice.Known[0]
		return hinted(fmt.Errorf("%s: %w", source.Path, err), "choose one after a #, as in tune import %q", example)
	}
	if _, ok := errors.AsType[*service.UnknownStudyError](err); ok { // whose usual remedy offers only stored names
		return hinted(service.Usagef("%v", err), "give the study a --name of its own, or that of one to add to")
	}
	if _, ok := errors.AsType[*service.FileError](err); ok {
		return notImported(source.Path, err)
	}
	if err == nil {
		a.noteImported(imported, "trial")
	}
	return err
}

// noteImported sums up an import. item is what the file has one of for each result.
func (a *app) noteImported(imported service.Imported, item string) {
	a.notef("Imported %s; %d known already; %s without a result.",
		text.Count(imported.Fresh, "result"), imported.Known, text.Count(imported.Waiting, item))
}

func openInput(path string) (sheet.File, error) {
	if path == standardStream {
		return sheet.File{ReadCloser: os.Stdin}, nil
	}
	return sheet.Open(path)
}

// importError names the file for a fault of the sheet.
func importError(view report.Study, path string, err error) error {
	if service.KindOf(err) != service.Usage {
		return err
	}
	if finished, ok := errors.AsType[*service.FinishedError](err); ok {
		remedy := "to correct it, add --amend; for a repeat, empty its trial cell"
		if id := finished.Trial.RunID; id != "" {
			remedy = "it is the run " + id + ", as another export had it; to correct it, add --amend"
		}
		err = fmt.Errorf("%w, %s at %s: %s",
			err, view.Outcome(finished.Trial), view.Setting(finished.Trial.Point), remedy)
	}
	return notImported(path, err)
}

func notImported(path string, err error) error {
	return service.Usagef("%s: %w\nNothing was imported.", path, err)
}
