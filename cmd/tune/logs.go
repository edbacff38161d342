package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
)

func (a *app) logs() *cobra.Command {
	return &cobra.Command{
		Use: "logs N", Short: "Show what trial N printed", Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.withStored(cmd, storage.OpenReadOnly, func(s *session) error {
				t, err := s.trial(args[0])
				if err != nil {
					return err
				}
				if t.Origin != bayesopt.FromOptimize || s.view.Program.Command == nil {
					return fmt.Errorf("trial %d has no log, as tune run did not run it", t.Number)
				}
				log, err := os.ReadFile(s.view.Program.LogPath(t.Number))
				if errors.Is(err, fs.ErrNotExist) {
					return hinted(err, "a log stays in the trial's folder, on the machine that ran it")
				} else if err != nil {
					return err
				}
				_, err = a.stdout.Write(log)
				return err
			})
		},
	}
}
