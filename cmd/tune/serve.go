package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
)

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Show the report's page live, on this machine only",
		Args:  arguments(0, 0),
	}
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1 (default: any that is free)")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		live, err := a.service(cmd).OpenLive(cmd.Context())
		if err != nil {
			return err
		}
		site := site{live: live, version: version()}
		return errors.Join(a.listen(cmd.Context(), site.handler(), *port), live.Close())
	}
	return cmd
}

// headerTimeout keeps a client that sends nothing from holding its connection.
const headerTimeout = 10 * time.Second

// listen serves until the context ends.
func (a *app) listen(ctx context.Context, handler http.Handler, port uint16) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	fmt.Fprintf(a.stdout, "http://%v/\n", listener.Addr())

	server := &http.Server{Handler: handler, ReadHeaderTimeout: headerTimeout}
	stopWatching := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stopWatching()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
