package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

func (a *app) copyStudy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "copy [--to STORAGE] [--as NAME]",
		Short: "Copy the study, whole, to another storage or under another name",
		Long: "Copy the study, whole, to another storage or under another name. " +
			"An earlier copy there is brought up to date, unless that would lose something.",
		Args: arguments(0, 0),
	}
	var to service.Destination
	cmd.Flags().StringVar(&to.Storage, "to", "", "a SQLite file or postgres://..., as the `STORAGE` to copy to")
	cmd.Flags().StringVar(&to.Name, "as", "", "the copy's `NAME`; the trials' folders are then copied too")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("as") && to.Name == "" {
			return service.Usagef("the name after --as must not be empty")
		}
		if to == (service.Destination{}) {
			return service.Usagef("say where to with --to, or under which name with --as")
		}
		return a.withStudy(cmd, service.Service.OpenToRead, func(study *service.Study) error {
			copied, err := study.Copy(cmd.Context(), to)
			if err != nil {
				return err
			}
			name := study.View().Name
			trials := text.Count(copied.Trials, "trial")
			a.notef("Copied the study %q, with %s, to %s as %q", name, trials, copied.To, cmp.Or(to.Name, name))
			return nil
		})
	}
	return cmd
}
