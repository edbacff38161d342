package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// hinted adds a remedy to an error.
func hinted(err error, format string, args ...any) error {
	return fmt.Errorf("%w\nhint: %s", err, fmt.Sprintf(format, args...))
}

// withRemedy says, in terms of commands and flags, what to do about an error of the service's.
// Remedies that differ between commands are added by those.
func withRemedy(err error) error {
	if e, ok := errors.AsType[*service.UnknownStudyError](err); ok {
		return hinted(err, "choose with --name: %s", text.Suggest(e.Name, e.Known))
	}
	if _, ok := errors.AsType[*service.WithheldError](err); ok {
		return hinted(err, "set it, or give the configuration with -c")
	}
	if _, ok := errors.AsType[*service.ProgramError](err); ok {
		return hinted(err, "mend the cause, and run the same command again; "+
			"once a trial has succeeded, add --retry-failed to repeat the failed ones")
	}
	if e, ok := errors.AsType[*service.ConfirmError](err); ok {
		return hinted(err, "its output is under %s; a setting that has failed is not recommended, "+
			"unless it is confirmed again", e.Folder)
	}
	if _, ok := errors.AsType[*service.MisreadError](err); ok {
		return hinted(err, "an earlier version of tune read these logs otherwise, and maybe more: start afresh under "+
			"a new --name, or correct each trial with tune tell N --amend NAME=VALUE or hide it with --exclude; "+
			"--keep-history goes on with the numbers as they are")
	}
	if e, ok := errors.AsType[*filewatch.ChangeError](err); ok {
		return hinted(err, "if the trials write it, or it does not matter, declare ignore_changes: [%s]; otherwise "+
			"go on with --keep-history, or start afresh under a new --name", text.Plain(strings.Join(e.Files, ", ")))
	}
	switch {
	case service.KindOf(err) == service.Conflict:
		return hinted(err, "go on with the earlier results with --keep-history, or start afresh under a new --name; "+
			"list a file or a variable that does not matter under ignore_changes")
	case errors.Is(err, bayesopt.ErrNoContext):
		return hinted(err, "give it as an argument, in the form NAME=VALUE")
	case errors.Is(err, service.ErrNoStorage):
		return hinted(err, "start a campaign with tune run, or say where it is with --storage or -c")
	case errors.Is(err, service.ErrNoParameters):
		return hinted(err, "give them with -p, or in a config.yaml, which tune init writes; "+
			"to resume, repeat the whole command")
	case errors.Is(err, service.ErrNoCommand):
		return hinted(err, "give it after --, or under command in config.yaml; for trials by hand, use tune ask")
	default:
		return err
	}
}
