package main

import (
	"context"
	"errors"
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
	path := cmd.Flags().StringP("output", "o", "report.html", "the `FILE` to write, or - for standard output")
	var request service.ReportRequest
	cmd.Flags().StringArrayVar(&request.With, "with", nil, "add the study of this `NAME`, to compare (repeatable)")
	cmd.Flags().BoolVar(&request.All, "all", false, "add every study in the storage")
	cmd.Flags().BoolVar(&request.Logs, "logs", false, "add the end of each trial's output, which may hold anything")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		study, allAreMeant, err := a.service(cmd).OpenToReport(cmd.Context())
		if err != nil {
			return err
		}
		request.All = request.All || allAreMeant
		return errors.Join(a.writeReport(cmd.Context(), study, request, *path), study.Close())
	}
	return cmd
}

func (a *app) writeReport(ctx context.Context, study *service.Study, request service.ReportRequest, path string) error {
	if err := study.CheckPagePath(path); err != nil {
		return err
	}
	page, err := study.Report(ctx, request)
	if err != nil {
		return err
	}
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
