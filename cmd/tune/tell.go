package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
)

type tellFlags struct{ failed, amend, exclude, include bool }

func (a *app) tell() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tell N [NAME=VALUE...]",
		Short: "Record trial N's metrics, and any parameter that was set otherwise",
		Example: `  tune tell 3 yield=71.5 temperature=82    # 82 was used, and not what was suggested
  tune tell 3 yield=71.5 yield.stderr=0.8
  tune tell 4 --failed
  tune tell 3 --amend yield=75.1`,
		Args: arguments(1, anyNumber),
	}
	format := formatFlag(cmd)
	var flags tellFlags
	cmd.Flags().BoolVar(&flags.failed, "failed", false, "the setting does not work")
	cmd.Flags().BoolVar(&flags.amend, "amend", false, "correct a finished trial; the old values stay on record")
	cmd.Flags().BoolVar(&flags.exclude, "exclude", false, "hide the trial from the model and from recommendations")
	cmd.Flags().BoolVar(&flags.include, "include", false, "undo --exclude")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.exclude && flags.include {
			return service.Usagef("give --exclude or --include, and not both")
		}
		return a.withStudy(cmd, service.Service.OpenToTell, func(study *service.Study) error {
			trial, err := tellTrial(cmd.Context(), study, args, flags)
			if err != nil {
				return err
			}
			told := []service.Trial{trial}
			return write(a.stdout, *format, told, study.View().Trials(service.StoredTrials(told)))
		})
	}
	return cmd
}

func tellTrial(ctx context.Context, study *service.Study, args []string, flags tellFlags) (service.Trial, error) {
	trial, err := findTrial(study, args[0])
	if err != nil {
		return service.Trial{}, err
	}
	told, err := parseTelling(study, args[1:], flags)
	if err != nil {
		return service.Trial{}, err
	}

	trial, err = study.Tell(ctx, trial.Number, told)
	if finished, ok := errors.AsType[*service.FinishedError](err); ok {
		err = hinted(err, "it has %s; to correct it, add --amend", study.View().Outcome(finished.Trial))
	} else if errors.Is(err, bayesopt.ErrIncomplete) {
		err = hinted(err, "give it as NAME=VALUE; for a setting that does not work, use --failed")
	}
	return trial, err
}

func parseTelling(study *service.Study, args []string, flags tellFlags) (service.Telling, error) {
	assignments, err := parseAssignments(args)
	if err != nil {
		return service.Telling{}, err
	}
	result, err := study.ParseResult(assignments)
	if err != nil {
		return service.Telling{}, err
	}
	told := service.Telling{Result: result, Amend: flags.amend}
	if flags.failed {
		told.Result.Err = service.ErrMarkedFailed
	}
	if flags.exclude || flags.include {
		told.Excluded = &flags.exclude
	}
	return told, nil
}
