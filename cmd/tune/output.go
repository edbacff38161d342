package main

// This file writes the trials that people may fill in: to standard output, or to a new file.

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/cmd/tune/internal/service"
)

// An output is where and how trials are written, by the flags --output and --format.
type output struct {
	path   string
	format *format
}

var formatByEnding = map[string]format{
	".csv":   csvFormat,
	".xlsx":  xlsxFormat,
	".json":  jsonFormat,
	".jsonl": jsonFormat,
}

func outputFlags(cmd *cobra.Command) *output {
	out := &output{format: formatFlag(cmd, xlsxFormat)}
	cmd.Flags().StringVarP(&out.path, "output", "o", standardStream,
		"the new `FILE` to write, in the format of its ending, or - for standard output")
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error { // so that no trial is reserved in vain
		return out.prepare(cmd.Flags().Changed("format"))
	}
	return out
}

// prepare settles the format, and checks that the trials can be written.
func (o *output) prepare(hasFormat bool) error {
	if o.path == standardStream {
		if *o.format == xlsxFormat && term.IsTerminal(int(os.Stdout.Fd())) {
			return service.Usagef("a terminal cannot show a workbook: write it to a file, as with -o batch.xlsx")
		}
		return nil
	}
	implied, isKnown := formatByEnding[strings.ToLower(filepath.Ext(o.path))]
	switch {
	case !isKnown && !hasFormat:
		return service.Usagef("the name %q tells no format: end it with .xlsx, .csv or .json, or add --format", o.path)
	case isKnown && hasFormat && implied != *o.format:
		return service.Usagef("--format %s does not fit the ending of %s", *o.format, o.path)
	case isKnown:
		*o.format = implied
	}
	err := writeNewFile(o.path, "")
	if errors.Is(err, fs.ErrExist) {
		return service.Usagef("%s exists, and may hold results: choose another name, or remove it", o.path)
	}
	if err != nil {
		return &service.UsageError{Err: err}
	}
	return os.Remove(o.path)
}

func (a *app) writeTrials(out *output, trials []service.Trial, presented report.Result) error {
	if out.path == standardStream {
		return write(a.stdout, *out.format, trials, presented)
	}
	var content strings.Builder
	if err := write(&content, *out.format, trials, presented); err != nil {
		return err
	}
	if err := writeNewFile(out.path, content.String()); err != nil {
		return err
	}
	a.notef("Wrote %s", out.path)
	return nil
}

// writeAsked tells what became of trials that were reserved and could not be written.
func (a *app) writeAsked(out *output, asked []service.Trial, presented report.Result) error {
	err := a.writeTrials(out, asked, presented)
	if err != nil {
		return fmt.Errorf("%w\nThe trials from %d on stay pending: tune trials lists them, also as a sheet to fill in",
			err, asked[0].Number)
	}
	return nil
}

// writeNewFile never replaces a file, and leaves none behind if it fails.
func writeNewFile(path, content string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
