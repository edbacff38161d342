package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) run() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags] [NAME=VALUE...] [-- COMMAND...]",
		Short: "Start a campaign, or resume it",
		Long: `Start a campaign, or resume it. It ends with the best setting and its command.
Each NAME=VALUE gives a context parameter its value for this run.

Flags beat environment variables (TUNE_TRIALS, ...), which beat config.yaml.`,
		Example: `  tune run -p level=0..9 -p extreme=true,false --minimize wall_time -- ./compress {args}`,
	}
	format := formatFlag(cmd)
	config.AddCampaignFlags(cmd.Flags())
	keepHistoryFlag(cmd)
	retryFailed := cmd.Flags().Bool("retry-failed", false, "run the failed trials again")
	cmd.Flags().SortFlags = false

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		given, command, err := splitRunArguments(args, cmd.ArgsLenAtDash())
		if err != nil {
			return err
		}
		a.runWords = os.Args[1:]
		display := &progressDisplay{out: a.stderr}
		s := a.service(cmd, command...)
		s.OnNotice = display.note
		run, err := s.OpenToRun(cmd.Context(), *retryFailed)
		if err != nil {
			return err
		}
		if err := run.SetContext(given); err != nil {
			return errors.Join(err, run.Close())
		}
		return errors.Join(a.runCampaign(cmd.Context(), run, display, *format), run.Close())
	}
	return cmd
}

// splitRunArguments gives the values before the dashes, and the command after them. dash is -1 if there are none.
func splitRunArguments(args []string, dash int) (given []service.Assignment, command []string, err error) {
	if dash >= 0 {
		args, command = args[:dash], args[dash:]
	}
	for _, word := range args {
		if !strings.Contains(word, "=") {
			return nil, nil, hinted(service.Usagef("%q is not a flag", word), "put the command after --, "+
				"a configuration file after -c, and a switch's value after =, as in --noisy=false")
		}
	}
	given, err = parseAssignments(args)
	return given, command, err
}

func (a *app) runCampaign(ctx context.Context, run *service.Run, display *progressDisplay, f format) error {
	fmt.Fprintf(a.stderr, "Study %q in %s: %s\n", run.View().Name, run.Storage(), run.View().Space())
	summary, runErr := run.Optimize(ctx, display)
	fmt.Fprintln(a.stderr)
	printErr := cmp.Or(a.printBest(run.Study, summary.Best, f), a.printBestIn(run.Study, summary.InContext, f))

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
