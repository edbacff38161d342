package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) best() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "best [NAME=VALUE...]",
		Short: "Show the recommended trial or, with several objectives, the Pareto front",
		Long: `Show the recommended trial or, with several objectives, the Pareto front.

A study with context parameters needs their values, and shows the setting that the model expects to be best there.`,
		Args: arguments(0, anyNumber),
	}
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			given, err := parsePoint(study, args)
			if err != nil {
				return err
			}
			if len(given) > 0 || study.HasContext() {
				best, err := study.BestIn(cmd.Context(), given)
				return cmp.Or(a.printBestIn(study, best, *format), err)
			}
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
		defer a.noteCommands(study, f)
		front := service.StoredTrials(best.Trials)
		return write(a.stdout, f, best.Trials, study.View().Front(front, best.Feasible, best.Faults))
	default:
		defer a.noteSimpler(best.Trials[0])
		return write(a.stdout, f, best.Trials, study.View().Best(*best.Recommendation, best.Feasible))
	}
}

// noteCommands says where the commands of a front are, which its table has no room for.
func (a *app) noteCommands(study *service.Study, f format) {
	if f == tableFormat && study.View().Program.Command != nil {
		a.note("For the commands of these trials: tune best --format json, or tune report")
	}
}

// printBestIn prints nothing for nil.
func (a *app) printBestIn(study *service.Study, best *service.BestInContext, f format) error {
	if best == nil {
		return nil
	}
	return write(a.stdout, f, best.Forms, study.View().BestIn(best.Predictions, best.Feasible))
}
