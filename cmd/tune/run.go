package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] [-- COMMAND...]",
		Short: "Start a campaign, or resume it",
		Long: `Start a campaign, or resume it. It ends with the best setting and its command.

Flags beat environment variables (TUNE_TRIALS, ...), which beat config.yaml.`,
		Example: `  tune run -p level=0..9 -p extreme=true,false --minimize wall_time -- ./compress {args}`,
	}
	format := formatFlag(cmd)
	config.AddCampaignFlags(cmd.Flags())
	keepHistoryFlag(cmd)
	retryFailed := cmd.Flags().Bool("retry-failed", false, "run the failed trials again")
	cmd.Flags().SortFlags = false

	cmd.RunE = func(cmd *cobra.Command, command []string) error {
		if len(command) > 0 && cmd.ArgsLenAtDash() != 0 {
			return hinted(service.Usagef("%q is not a flag", command[0]), "put the command after --, "+
				"a configuration file after -c, and a switch's value after =, as in --noisy=false")
		}
		a.runWords = os.Args[1:]
		display := &progressDisplay{out: a.stderr}
		s := a.service(cmd, command...)
		s.OnNotice = display.note
		run, err := s.OpenToRun(cmd.Context(), *retryFailed)
		if err != nil {
			return err
		}
		return errors.Join(a.runCampaign(cmd.Context(), run, display, *format), run.Close())
	}
	return cmd
}

func (a *app) runCampaign(ctx context.Context, run *service.Run, display *progressDisplay, f format) error {
	fmt.Fprintf(a.stderr, "Study %q in %s: %s\n", run.View().Name, run.Storage(), run.View().Space())
	summary, runErr := run.Optimize(ctx, display)
	fmt.Fprintln(a.stderr)
	printErr := a.printBest(run.Study, summary.Best, f)

	_, programFailed := errors.AsType[*service.ProgramError](runErr)
	switch {
	case errors.Is(runErr, bayesopt.ErrNoResult) && !programFailed:
		return hinted(runErr, "none was run now: raise --trials")
	case runErr != nil:
		return runErr
	default:
		return printErr
	}
}
