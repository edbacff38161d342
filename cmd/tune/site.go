package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/page"
	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// A site is what tune serve answers. Its one client is the page's script/server.js.
type site struct {
	live    *service.Live
	version string
}

// localHosts are the only names that the site answers to. Another site could point its own name at 127.0.0.1,
// and read this one from a visitor's browser: DNS rebinding.
var localHosts = []string{"127.0.0.1", "localhost", "::1"}

// privateHeaders keep other sites from framing, loading or holding on to an answer, and keep logs out of any cache.
var privateHeaders = map[string]string{
	"Cache-Control":                "no-store",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"X-Content-Type-Options":       "nosniff",
	"X-Frame-Options":              "DENY",
}

func (s site) handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /{$}", route(s.page))
	routes.Handle("GET /studies", route(s.studies))
	routes.Handle("GET /study", route(s.study))
	routes.Handle("GET /trial", route(s.trial))

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range privateHeaders {
			w.Header().Set(name, value)
		}
		host := (&url.URL{Host: r.Host}).Hostname()
		if !slices.Contains(localHosts, host) {
			http.Error(w, "the page is served to localhost only", http.StatusForbidden)
			return
		}
		w.Header().Set("Tune-Version", s.version)
		routes.ServeHTTP(w, r)
	})
}

// A route returns an error only before it has answered.
type route func(http.ResponseWriter, *http.Request) error

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := answer(w, r); err != nil {
		http.Error(w, text.Redact(err.Error()), statusOf(err))
	}
}

func statusOf(err error) int {
	switch {
	case errors.Is(err, service.ErrNotReady):
		return http.StatusAccepted
	case errors.Is(err, service.ErrReplaced):
		return http.StatusConflict
	case errors.Is(err, bayesopt.ErrNoStudy), errors.Is(err, service.ErrNoStorage):
		return http.StatusNotFound
	case service.KindOf(err) == service.Usage:
		return http.StatusBadRequest
	default:
		return http.StatusServiceUnavailable
	}
}

func (s site) report(studies []string) page.Report {
	return page.Report{Served: true, Version: s.version, First: s.live.First(), Studies: append([]string{}, studies...)}
}

// page needs no storage, so it loads while that fails, and can say so.
func (s site) page(w http.ResponseWriter, _ *http.Request) error {
	var html bytes.Buffer
	if err := page.WriteServed(&html, s.report(nil)); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = html.WriteTo(w) // the reader may have gone
	return nil
}

func (s site) studies(w http.ResponseWriter, r *http.Request) error {
	studies, err := s.live.Studies(r.Context())
	if err != nil {
		return err
	}
	return answerWith(w, r, s.report(studies))
}

// study takes a name, and as since the Tune-Commit of the reader's last answer. What is true only of this answer is
// in its headers, which a 304 has too.
func (s site) study(w http.ResponseWriter, r *http.Request) error {
	seen, err := parseCommit(r.FormValue("since"))
	if err != nil {
		return err
	}
	study, err := s.live.Study(r.Context(), r.FormValue("name"), seen)
	if err != nil {
		return err
	}
	w.Header().Set("ETag", `"`+url.PathEscape(s.version)+"-"+study.Digest+`"`)
	w.Header().Set("Tune-Commit", fmt.Sprintf(commitFormat, study.Commit.Revision, study.Commit.Token))
	w.Header().Set("Tune-Continues", strconv.FormatBool(study.Continues))
	w.Header().Set("Tune-Lag-Milliseconds", strconv.FormatInt(study.Lag.Milliseconds(), 10))
	answerWithJSON(w, r, study.JSON)
	return nil
}

// trial takes what study does, and a number.
func (s site) trial(w http.ResponseWriter, r *http.Request) error {
	seen, err := parseCommit(r.FormValue("since"))
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(r.FormValue("number"))
	if err != nil {
		return service.Usagef("%q is not the number of a trial", r.FormValue("number"))
	}
	detail, err := s.live.Trial(r.Context(), r.FormValue("name"), number, seen)
	if err != nil {
		return err
	}
	return answerWith(w, r, detail)
}

const commitFormat = "%d-%s"

func parseCommit(written string) (commit service.Commit, _ error) {
	if written == "" {
		return commit, nil
	}
	if _, err := fmt.Sscanf(written, commitFormat, &commit.Revision, &commit.Token); err != nil {
		return commit, service.Usagef("%q is not a commit", written)
	}
	return commit, nil
}

func answerWith(w http.ResponseWriter, r *http.Request, value any) error {
	encoded, err := json.Marshal(value)
	if err == nil {
		answerWithJSON(w, r, encoded)
	}
	return err
}

func answerWithJSON(w http.ResponseWriter, r *http.Request, encoded []byte) {
	w.Header().Set("Content-Type", "application/json")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(encoded))
}
