package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tune/tune/cmd/tune/internal/rpc"
	"github.com/tune/tune/cmd/tune/internal/service"
)

func (a *app) rpc() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rpc",
		Short: "Serve a program in any language, with JSON-RPC on standard input and output",
		Args:  arguments(0, 0),
	}
	keepHistoryFlag(cmd)
	exitWithParent := cmd.Flags().Bool("exit-with-parent", false,
		"end when the process that started this one does, even if the input stays open")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := refusePlaceFlags(cmd); err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(cmd.Context())
		defer cancel()
		if *exitWithParent {
			go watchParent(os.Getppid(), cancel)
		}
		err := rpc.Serve(ctx, a.service(cmd), cmd.InOrStdin(), a.stdout)
		if errors.Is(err, context.Canceled) { // by a signal, which main reports, or by the parent's end
			return nil
		}
		return err
	}
	return cmd
}

// refusePlaceFlags keeps a user from believing that --storage keeps a study which lives in memory.
func refusePlaceFlags(cmd *cobra.Command) error {
	var err error
	cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = service.Usagef("tune rpc takes no --%s: each study has the config that opens it", flag.Name)
		}
	})
	return err
}

const (
	// parentInterval is how often the parent is looked for.
	parentInterval = 100 * time.Millisecond
	// orphanGrace is how long an orphan has to hand back its trials. After that, their leases run out.
	orphanGrace = 2 * time.Second
)

// watchParent stops the work once the parent has gone. The end of the input does not always tell that: a fork of
// the parent may hold it open, and a busy server does not read it. Linux's signal for the death of a parent
// would come as soon as the starting thread ends.
func watchParent(parent int, stop context.CancelFunc) {
	for os.Getppid() == parent {
		time.Sleep(parentInterval)
	}
	stop()
	time.Sleep(orphanGrace)
	os.Exit(exitFailed)
}
