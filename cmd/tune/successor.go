package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/shell"
)

// withSuccessor offers, after a conflict, a new study that learns from the old one.
func (a *app) withSuccessor(err error) error {
	successor := service.SuccessorIn(err)
	if successor == nil {
		return err
	}
	const offer = "a new study can learn from this one, without taking its results for its own. " +
		"In the configuration, write\n  name: %q\n  from: [%q]"
	err = hinted(err, offer, successor.Name, successor.From)
	if a.runWords == nil {
		return err
	}
	return fmt.Errorf("%w\nor run\n  tune %s", err, shell.Join(succeeding(a.runWords, *successor)))
}

// succeeding changes the words of a tune run so that they start a successor.
func succeeding(words []string, successor service.Successor) []string {
	end := slices.Index(words, "--")
	if end < 0 {
		end = len(words)
	}
	var flags []string
	for i := 0; i < end; i++ {
		if words[i] == "--name" {
			i++ // past its value
		} else if !strings.HasPrefix(words[i], "--name=") {
			flags = append(flags, words[i])
		}
	}
	return slices.Concat(flags, []string{"--name", successor.Name, "--from", successor.From}, words[end:])
}
