package main

import (
	"bytes"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/storage"
)

func (a *app) report() *cobra.Command {
	cmd := &cobra.Command{Use: "report", Short: "Write one HTML page that shows what was learned", Args: arguments(0, 0)}
	path := cmd.Flags().StringP("output", "o", "report.html", "the `FILE` to write, or - for standard output")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStored(cmd, storage.OpenReadOnly, func(s *session) error {
			for _, precious := range []string{s.campaign.Storage, s.campaign.File} {
				target, _ := os.Stat(*path)
				if info, err := os.Stat(precious); err == nil && os.SameFile(target, info) {
					return usagef("the report would overwrite %s", precious)
				}
			}
			page, err := s.page(cmd.Context(), false)
			if err != nil {
				return err
			}
			if *path == "-" {
				_, err = a.stdout.Write(page)
			} else if err = os.WriteFile(*path, page, 0o666); err == nil {
				a.notef("Wrote %s", *path)
			}
			return err
		})
	}
	return cmd
}

func (s *session) page(ctx context.Context, live bool) ([]byte, error) {
	analysis, err := s.Analyze(ctx)
	if err != nil {
		return nil, err
	}
	front, _ := s.Front() // the analysis tells if there is none
	var page bytes.Buffer
	err = s.view.WritePage(&page, s.Trials(), front, analysis, live)
	return page.Bytes(), err
}
