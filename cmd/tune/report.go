package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) report() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write one HTML page that shows what was learned",
		Args:  arguments(0, 0),
	}
	var request service.ReportRequest
	cmd.Flags().StringVarP(&request.Path, "output", "o", "report.html", "the `FILE` to write, or - for standard output")
	cmd.Flags().StringArrayVar(&request.With, "with", nil, "add the study of this `NAME`, to compare (repeatable)")
	cmd.Flags().BoolVar(&request.All, "all", false, "add every study in the storage")
	cmd.Flags().BoolVar(&request.Logs, "logs", false, "add the end of each trial's output, which may hold anything")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		page, err := a.service(cmd).Report(cmd.Context(), request)
		if err != nil {
			return err
		}
		return a.writePage(request.Path, page)
	}
	return cmd
}

func (a *app) writePage(path string, page []byte) error {
	if path == standardStream {
		_, err := a.stdout.Write(page)
		return err
	}
	if err := os.WriteFile(path, page, 0o666); err != nil {
		return err
	}
	a.notef("Wrote %s", path)
	return nil
}
