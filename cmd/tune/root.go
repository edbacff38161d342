package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const rootExample = "  tune run -p lr=1e-5..1e-1:log -p layers=1..8 --minimize val_loss " +
	`-- python train.py --lr {lr} --layers {layers}
  tune init      # write a config.yaml to edit
  tune run       # start its campaign, or resume it
  tune best`

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "tune",
		Short:         "Find good settings for any program in few trials",
		Example:       rootExample,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          cobra.ArbitraryArgs,
		RunE:          helpOrSuggest,
	}
	config.AddPlaceFlags(root.PersistentFlags())
	root.SetOut(a.stdout)
	root.SetFlagErrorFunc(flagError)

	cobra.EnableCommandSorting = false // the help lists them in this order
	root.AddCommand(
		a.run(), a.best(), a.trials(), a.status(), a.logs(), a.simplify(), a.confirm(),
		a.ask(), a.tell(), a.importSheet(), a.predict(),
		a.report(), a.serve(), a.rpc(),
		a.copyStudy(), a.deleteStudy(), a.fill(), a.initConfig(), a.schema(),
	)
	return root
}

// helpOrSuggest runs when no command is named, or an unknown one.
func helpOrSuggest(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return root.Help()
	}
	var names []string
	for _, command := range root.Commands() {
		if !command.Hidden {
			names = append(names, command.Name())
		}
	}
	return service.Usagef("there is no command %q: %s", args[0], text.Suggest(args[0], names))
}

func flagError(cmd *cobra.Command, cause error) error {
	err := &service.UsageError{Err: cause}
	unknown, isUnknown := errors.AsType[*pflag.NotExistError](cause)
	if isUnknown {
		if meant := text.Nearest(unknown.GetSpecifiedName(), flagNames(cmd)); meant != "" {
			err.Err = fmt.Errorf("%w: did you mean --%s?", cause, meant)
		}
	}
	if isUnknown && cmd.Name() == "run" {
		return hinted(err, "if it is your program's, put -- before the command; else see tune run --help")
	}
	return hinted(err, "see %s --help", cmd.CommandPath())
}

func flagNames(cmd *cobra.Command) (names []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			names = append(names, flag.Name)
		}
	})
	return names
}
