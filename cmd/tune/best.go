package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) best() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "best",
		Short: "Show the recommended trial or, with several objectives, the Pareto front",
		Args:  arguments(0, 0),
	}
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			best, err := study.Best(cmd.Context()) // if no trial is feasible, there are both
			return cmp.Or(a.printBest(study, best, *format), err)
		})
	}
	return cmd
}

// printBest prints nothing for nil.
func (a *app) printBest(study *service.Study, best *service.Best, f format) error {
	switch {
	case best == nil:
		return nil
	case best.Recommendation == nil:
		return write(a.stdout, f, best.Trials, study.View().Front(storedTrials(best.Trials)))
	default:
		defer a.noteSimpler(best.Trials[0])
		return write(a.stdout, f, best.Trials, study.View().Best(*best.Recommendation, best.Feasible))
	}
}
