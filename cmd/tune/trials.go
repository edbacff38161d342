package main

import (
	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) trials() *cobra.Command {
	cmd := &cobra.Command{Use: "trials", Short: "List every trial, or the best", Args: arguments(0, 0)}
	out := outputFlags(cmd)
	var listing service.Listing
	cmd.Flags().StringVar(&listing.Sort, "sort", "", "list the best in this `METRIC` first")
	top := cmd.Flags().Int("top", 0, "list only the best `K`, by --sort or else by the objective")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("top") {
			listing.Top = top
		}
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			trials, err := study.List(listing)
			if err != nil {
				return err
			}
			return a.writeTrials(out, trials, study.View().Trials(service.StoredTrials(trials)))
		})
	}
	return cmd
}
