package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) confirm() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "confirm [N | NAME=VALUE...]",
		Short: "Run the recommendation and the defaults afresh, and show the gain",
		Long: "Run the recommendation and the defaults afresh, and show the gain. " +
			"With N, run that trial instead. With NAME=VALUE, run the recommendation with those changes.",
		Args: arguments(0, anyNumber),
	}
	format := formatFlag(cmd)
	runs := cmd.Flags().IntP("runs", "n", service.DefaultRuns, "runs of each of the two settings")
	keepHistoryFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := service.CheckRuns(*runs); err != nil {
			return fmt.Errorf("--runs %w", err)
		}
		return a.withStudyToRerun(cmd, func(study *service.Study) error {
			request, err := confirmRequest(study, args)
			if err != nil {
				return err
			}
			request.Runs = *runs
			confirmation, err := study.Confirm(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printConfirmation(study, confirmation, *format)
		})
	}
	return cmd
}

// withStudyToRerun opens a study to run its program again. That goes by any config.yaml, which may not be the study's.
func (a *app) withStudyToRerun(cmd *cobra.Command, use func(*service.Study) error) error {
	err := a.withStudy(cmd, service.Service.OpenToConfirm, use)
	if service.KindOf(err) != service.Conflict {
		return err
	}
	return hinted(err, "if the study was made with other flags or another file, add -c %s to run it as it is stored",
		os.DevNull)
}

func confirmRequest(study *service.Study, args []string) (service.ConfirmRequest, error) {
	if len(args) == 1 && !strings.Contains(args[0], "=") {
		trial, err := findTrial(study, args[0])
		return service.ConfirmRequest{Trial: trial.Number}, err
	}
	changes, err := parsePoint(study, args)
	return service.ConfirmRequest{Changes: changes}, err
}

func (a *app) printConfirmation(study *service.Study, c service.Confirmation, f format) error {
	trial, err := study.Trial(c.Trial)
	if err != nil {
		return err
	}
	return write(a.stdout, f, []service.Confirmation{c}, study.View().Confirmed(trial.Trial, c.Confirmation, c.Text))
}
