package main

import (
	_ "embed"
	"errors"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
)

//go:embed init.yaml
var startingConfig string

func (a *app) initConfig() *cobra.Command {
	cmd := &cobra.Command{Use: "init", Short: "Write a commented config.yaml", Args: arguments(0, 0)}

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		path, _ := cmd.Flags().GetString("config") // every command has the flag
		err := writeNewFile(path, startingConfig)
		if errors.Is(err, fs.ErrExist) {
			return service.Usagef("%s exists already, and was left as it is: name another file with -c", path)
		}
		if err != nil {
			return err
		}
		a.notef("Wrote %s. Edit it, and start with: tune run", path)
		return nil
	}
	return cmd
}

func (a *app) schema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of config.yaml, for editors",
		Args:  arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			_, err := a.stdout.Write(config.Schema())
			return err
		},
	}
}
