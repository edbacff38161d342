package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

func (a *app) simplify() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simplify",
		Short: "Find the fewest changes from the defaults that keep the gain",
		Long: `Find the fewest changes from the defaults that keep 98% of the gain, or all that noise lets it tell.

Its runs are trials, which spend no budget. The same command resumes it.`,
		Args: arguments(0, 0),
	}
	format := formatFlag(cmd)
	keepHistoryFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStudyToRerun(cmd, func(study *service.Study) error {
			display := &progressDisplay{out: a.stderr}
			simplest, err := study.Simplify(cmd.Context(), display.Finished)
			if errors.Is(err, service.ErrNothingToSimplify) {
				return hinted(err, "start with tune run")
			}
			if err != nil {
				return err
			}
			result := study.View().Simplest(simplest.Recommendation, simplest.Finding)
			return write(a.stdout, *format, []service.Trial{simplest.Trial}, result)
		})
	}
	return cmd
}

// noteSimpler points from a recommendation to the simplest trial, if that is another.
func (a *app) noteSimpler(best service.Trial) {
	simplest := best.Simplest
	if simplest == nil || simplest.Trial == best.Number || len(simplest.Changes) == 0 {
		return
	}
	const pointer = "Trial %d keeps the gain with %s from the defaults: " +
		"tune simplify prints it, and tune confirm %[1]d checks it."
	a.note(fmt.Sprintf(pointer, simplest.Trial, text.Count(len(simplest.Changes), "change")))
}
