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
	path := cmd.Flags().StringP("output", "o", "report.html", "the `FILE` to write, or - for standard output")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			if err := study.CheckPagePath(*path); err != nil {
				return err
			}
			page, err := study.Page(cmd.Context())
			if err != nil {
				return err
			}
			return a.writePage(*path, page)
		})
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
