package main

import (
	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) predict() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "predict NAME=VALUE...",
		Short: "Show the model's estimate for a setting",
		Long: "Show the model's estimate for a setting, with a 95% interval. " +
			"Parameters that are left out are as in the best trial, and the other shares of a mixture make up its sum.",
		Args: arguments(1, anyNumber),
	}
	format := formatFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			point, err := parsePoint(study, args)
			if err != nil {
				return err
			}
			predictions, err := study.Predict(cmd.Context(), point)
			if err != nil {
				return err
			}
			return a.printPredictions(study, predictions, *format)
		})
	}
	return cmd
}

func (a *app) printPredictions(study *service.Study, predictions []service.Prediction, f format) error {
	estimates := map[string]bayesopt.Estimate{}
	for _, prediction := range predictions {
		estimates[prediction.Metric] = prediction.Estimate
	}
	return write(a.stdout, f, predictions, study.View().Predicted(estimates))
}
