package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
)

func (a *app) ask() *cobra.Command {
	cmd := &cobra.Command{
		Use: "ask", Short: "Reserve settings to try by hand", Args: arguments(0, 0),
		Example: "  tune ask -n 6 --format csv > batch.csv    # fill in the results, then: tune import batch.csv",
	}
	format, count := formatFlag(cmd), cmd.Flags().IntP("count", "n", 1, "how many settings")
	keepHistoryFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *count < 1 || *count > 10_000 {
			return usagef("-n must be from 1 to 10000")
		}
		return a.withEither(cmd, storage.Open, func(s *session) (err error) {
			var (
				asked  []bayesopt.Trial
				points []bayesopt.Point
			)
			for len(asked) < *count && err == nil {
				var t bayesopt.Trial
				if t, err = s.Ask(cmd.Context()); err == nil {
					asked, points = append(asked, t), append(points, t.Point)
				}
			}
			if errors.Is(err, bayesopt.ErrExhausted) {
				a.notef("Every setting has been tried, or is pending.")
				err = nil
			}
			if len(asked) == 0 {
				return err
			}
			predictions, _ := s.Predict(cmd.Context(), points...) // there are none before the first results
			return errors.Join(err, format.Write(a.stdout, s.view.Asked(asked, predictions)))
		})
	}
	return cmd
}
