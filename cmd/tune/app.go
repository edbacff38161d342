package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// An app is one invocation. Results go to stdout, and all else to stderr.
type app struct {
	stdout, stderr io.Writer
	// runWords are the arguments of a tune run, and nil for another command.
	runWords []string
}

// note prints a line that may quote users' text.
func (a *app) note(notice string) { fmt.Fprintln(a.stderr, text.Plain(notice)) }

func (a *app) notef(format string, args ...any) { a.note(fmt.Sprintf(format, args...)) }

func (a *app) printError(err error) {
	fmt.Fprintln(a.stderr, "error:", text.Redact(a.withSuccessor(withRemedy(err)).Error()))
}

// service returns the service as a command's flags set it up. command holds the words after --.
func (a *app) service(cmd *cobra.Command, command ...string) service.Service {
	keepHistory, _ := cmd.Flags().GetBool(keepHistoryName) // false for a command that has no such flag
	return service.Service{
		Config:      config.Flags{Set: cmd.Flags(), Command: command},
		KeepHistory: keepHistory,
		OnNotice:    a.note,
	}
}

// An opener is one of the service's methods that open a study.
type opener func(service.Service, context.Context) (*service.Study, error)

// withStudy opens a command's study for the time of a call.
func (a *app) withStudy(cmd *cobra.Command, open opener, use func(*service.Study) error) error {
	study, err := open(a.service(cmd), cmd.Context())
	if err != nil {
		return err
	}
	return errors.Join(use(study), study.Close())
}
