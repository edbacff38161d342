package main

import (
	"github.com/spf13/cobra"

	"github.com/tune/tune/storage"
)

func (a *app) trials() *cobra.Command {
	cmd := &cobra.Command{Use: "trials", Short: "List every trial", Args: arguments(0, 0)}
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStored(cmd, storage.OpenReadOnly, func(s *session) error {
			return format.Write(a.stdout, s.view.Trials(s.Trials()))
		})
	}
	return cmd
}
