package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/report"
	"github.com/tune/tune/internal/runner"
	"github.com/tune/tune/storage"
)

func (a *app) confirm() *cobra.Command {
	cmd := &cobra.Command{Use: "confirm", Short: "Run the recommendation and the defaults afresh, and show the gain", Args: arguments(0, 0)}
	format, runs := formatFlag(cmd), cmd.Flags().IntP("runs", "n", 10, "runs of each of the two settings")
	keepHistoryFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *runs < 4 || *runs > 1000 {
			return usagef("--runs must be from 4 to 1000")
		}
		return a.withEither(cmd, storage.OpenExisting, func(s *session) error {
			if s.view.Program.Command == nil {
				return usagef("the study has no command to run")
			}
			if s.Baseline() == nil {
				return usageError{bayesopt.ErrNoBaseline}
			}
			for _, name := range s.view.Program.Withheld {
				if _, set := os.LookupEnv(name); !set {
					return hinted(usagef("the trials ran with the variable %s, whose value is not stored", name), "set it, or give the configuration with -c")
				}
			}
			best, err := s.Best(cmd.Context())
			if err != nil {
				return err
			}
			return a.confirmBest(cmd.Context(), s, runner.New(s.view.Program, s.Study, func(string) {}), best, *runs, *format)
		})
	}
	return cmd
}

func (a *app) confirmBest(ctx context.Context, s *session, r *runner.Runner, best bayesopt.Recommendation, runs int, format report.Format) error {
	a.notef("Running trial %d's setting and the defaults in turns, to see whether the gain holds...", best.Number)
	c, err := s.Confirm(ctx, best.Number, runs, r.EvaluateAside)
	if err != nil && ctx.Err() == nil {
		return hinted(err, "its output is under %s; if trial %d's setting is at fault, tune tell %[2]d --exclude keeps it from being recommended",
			s.view.Program.AsideFolder(), best.Number)
	} else if err != nil {
		return err
	}
	return format.Write(a.stdout, s.view.Confirmed(best.Number, c))
}
