package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) ask() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ask [NAME=VALUE...]",
		Short: "Reserve settings to try by hand",
		Long: `Reserve settings to try by hand. Parameters that are given are held at those values.
Each context parameter must be given.`,
		Example: "  tune ask -n 6 -o batch.xlsx    # fill in the results, then: tune import batch.xlsx",
		Args:    arguments(0, anyNumber),
	}
	out := outputFlags(cmd)
	count := cmd.Flags().IntP("count", "n", 1, "how many settings")
	same := cmd.Flags().StringArray("same", nil, "give the whole batch one value of this `parameter`; may be repeated")
	keepHistoryFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := service.CheckBatch(*count); err != nil { // before a database is created
			return fmt.Errorf("-n %w", err)
		}
		assignments, err := parseAssignments(args)
		if err != nil {
			return err
		}
		return a.withStudy(cmd, service.Service.Open, func(study *service.Study) error {
			fixed, err := study.ParsePoint(assignments)
			if err != nil {
				return err
			}
			asked, err := study.Ask(cmd.Context(), bayesopt.Batch{Count: *count, Fixed: fixed, Same: *same})
			if len(asked) == 0 {
				return err
			}
			return errors.Join(err, a.printAsked(study, asked, out))
		})
	}
	return cmd
}

func (a *app) printAsked(study *service.Study, asked []service.Trial, out *output) error {
	var predictions []map[string]bayesopt.Estimate
	for _, trial := range asked {
		if trial.Predicted != nil {
			predictions = append(predictions, trial.Predicted)
		}
	}
	return a.writeAsked(out, asked, study.View().Asked(service.StoredTrials(asked), predictions))
}
