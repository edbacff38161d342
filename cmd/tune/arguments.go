package main

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
)

// anyNumber, as the most arguments of a command, is no limit.
const anyNumber = -1

// arguments checks the number of a command's arguments.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least {
			return service.Usagef("an argument is missing: %s", cmd.UseLine())
		}
		if most != anyNumber && len(args) > most {
			return service.Usagef("%q is one argument too many: %s", args[most], cmd.UseLine())
		}
		return nil
	}
}

// findTrial reads an argument that is the number of one of a study's trials.
func findTrial(study *service.Study, argument string) (service.Trial, error) {
	number, err := strconv.Atoi(argument)
	if err != nil {
		return service.Trial{}, service.Usagef("%q is not the number of a trial", argument)
	}
	return study.Trial(number)
}

// parseAssignments reads NAME=VALUE arguments.
func parseAssignments(args []string) ([]service.Assignment, error) {
	var assignments []service.Assignment
	seen := map[string]bool{}
	for _, argument := range args {
		name, value, hasValue := strings.Cut(argument, "=")
		name = strings.TrimSpace(name)
		if !hasValue {
			return nil, service.Usagef("%q must be NAME=VALUE, in quotes if it holds a space", argument)
		}
		if seen[name] {
			return nil, service.Usagef("%s is given twice", name)
		}
		seen[name] = true
		assignments = append(assignments, service.Assignment{Name: name, Value: strings.TrimSpace(value)})
	}
	return assignments, nil
}

// parsePoint reads NAME=VALUE arguments as values of a study's parameters.
func parsePoint(study *service.Study, args []string) (bayesopt.Point, error) {
	assignments, err := parseAssignments(args)
	if err != nil {
		return nil, err
	}
	return study.ParsePoint(assignments)
}

const keepHistoryName = "keep-history"

func keepHistoryFlag(cmd *cobra.Command) {
	cmd.Flags().Bool(keepHistoryName, false,
		"keep the earlier results, though the objective, the command or the parameters have changed")
}
