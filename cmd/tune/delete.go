package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

func (a *app) deleteStudy() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete --name NAME [--yes]",
		Short: "Delete a study, with its trials' folders",
		Args:  arguments(0, 0),
	}
	yes := cmd.Flags().Bool("yes", false, "do not ask first")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if !cmd.Flags().Changed("name") { // neither a file nor a variable says that this one is meant
			return service.Usagef("say which study to delete with --name")
		}
		deleted, err := a.service(cmd).Delete(cmd.Context(), func(deletion service.Deletion) error {
			if *yes {
				return nil
			}
			return a.askToDelete(cmd.Context(), deletion)
		})
		if errors.Is(err, service.ErrInUse) {
			return hinted(err, "stop them first; a worker that was lost on another host counts until its lease ends")
		}
		if err == nil {
			a.notef("Deleted %s.", describeDeletion(deleted))
		}
		return err
	}
	return cmd
}

func describeDeletion(d service.Deletion) string {
	described := fmt.Sprintf("the study %q in %s, with %s", d.Name, d.Storage, text.Count(d.Trials, "trial"))
	if len(d.Folders) > 0 {
		described += " and the files in " + strings.Join(d.Folders, " and ")
	}
	return described
}

func (a *app) askToDelete(ctx context.Context, deletion service.Deletion) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return service.Usagef("there is no terminal to ask on: add --yes to delete %s", describeDeletion(deletion))
	}
	fmt.Fprintf(a.stderr, "Delete %s? [y/N] ", text.Plain(describeDeletion(deletion)))
	answers := make(chan string, 1)
	go func() { // a signal does not end a read
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("nothing was deleted")
		}
		return nil
	}
}
