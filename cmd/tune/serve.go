package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tune/tune/storage"
)

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Show the report's page live, on this machine only", Args: arguments(0, 0)}
	port := cmd.Flags().Uint16("port", 0, "the port on 127.0.0.1 (default: any that is free)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withStored(cmd, storage.OpenReadOnly, func(s *session) error {
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", fmt.Sprint("127.0.0.1:", *port))
			if err != nil {
				return err
			}
			_, _ = fmt.Fprintf(a.stdout, "http://%v/\n", listener.Addr())
			server := &http.Server{Handler: &livePage{app: a, flags: cmd.Flags(), session: s}, ReadHeaderTimeout: 10 * time.Second}
			defer context.AfterFunc(cmd.Context(), func() { _ = server.Close() })()
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		})
	}
	return cmd
}

// A livePage draws the page anew whenever the study has changed.
type livePage struct {
	app      *app
	flags    *pflag.FlagSet
	mu       sync.Mutex
	session  *session
	revision int64
	page     []byte
}

func (p *livePage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Another site could point its own name at 127.0.0.1, and read the page from a visitor's browser.
	switch host := (&url.URL{Host: r.Host}).Hostname(); {
	case !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host):
		http.Error(w, "the page is served to localhost only", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		http.Error(w, "the page is read-only", http.StatusMethodNotAllowed)
	case r.URL.Path != "/":
		http.NotFound(w, r)
	default:
		page, revision, err := p.latest(r.Context())
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("ETag", fmt.Sprintf(`"%d"`, revision))
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Frame-Options", "DENY")
		http.ServeContent(w, r, "report.html", time.Time{}, bytes.NewReader(page))
	}
}

func (p *livePage) latest(ctx context.Context) ([]byte, int64, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.session
	changes, err := s.db.Read(ctx, s.Name(), math.MaxInt64)
	if err != nil || changes.Revision == p.revision {
		return p.page, p.revision, err
	}
	// The definition may have changed too.
	s.campaign.Options.Name = s.Name()
	if s, err = p.app.stored(ctx, p.flags, s.db, s.campaign); err != nil {
		return nil, 0, err
	}
	page, err := s.page(ctx, true)
	if err == nil {
		p.page, p.revision = page, changes.Revision
	}
	return page, changes.Revision, err
}
