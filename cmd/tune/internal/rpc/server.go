// Package rpc is a front on package service for programs in any language: JSON-RPC 2.0, one message a line.
// docs/reference/rpc.md describes the protocol.
package rpc

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/tune/tune/cmd/tune/internal/service"
)

// longestLine, in bytes, has room for any configuration, and bounds what a client without line breaks can fill.
const longestLine = 16 << 20

// A server has the studies of one client.
type server struct {
	service  service.Service
	sessions map[int]*service.Session // by id
	fresh    map[int]*freshRuns       // those under way, by the same id
	lastID   int
	working  sync.Mutex // is held while a line is answered

	sampler *service.OptunaSampler // nil until it is opened
}

// Serve answers requests, one after another, until the input or ctx ends. It then closes the studies that are open.
// Each study is opened by the given service, with the client's configuration.
func Serve(ctx context.Context, base service.Service, in io.Reader, out io.Writer) error {
	s := &server{service: base, sessions: map[int]*service.Session{}, fresh: map[int]*freshRuns{}}
	// A read of standard input cannot be interrupted, so the end of ctx may have to leave this goroutine behind.
	served := make(chan error, 1)
	go func() { served <- s.serve(ctx, in, out) }()
	var err error
	select {
	case err = <-served:
	case <-ctx.Done():
		err = ctx.Err()
	}

	s.working.Lock()
	defer s.working.Unlock()
	for id, session := range s.sessions {
		s.stopFresh(id)
		err = errors.Join(err, session.Close(ctx))
	}
	return err
}

func (s *server) serve(ctx context.Context, in io.Reader, out io.Writer) error {
	input := bufio.NewReader(in)
	replies := json.NewEncoder(out)
	replies.SetEscapeHTML(false)
	for {
		next := readLine(input)
		isLast := errors.Is(next.err, io.EOF)
		if next.err != nil && !isLast {
			return next.err
		}
		if err := s.serveLine(ctx, next, replies); err != nil || isLast {
			return err
		}
	}
}

func (s *server) serveLine(ctx context.Context, next line, replies *json.Encoder) error {
	s.working.Lock()
	defer s.working.Unlock()
	if ctx.Err() != nil { // the sessions may be closed
		return ctx.Err()
	}
	if reply := s.answerLine(ctx, next); reply != nil {
		return replies.Encode(reply)
	}
	return nil
}

// A line is what came before a line break, or before an error.
type line struct {
	text    []byte
	tooLong bool // its text was dropped
	err     error
}

// readLine reads past a line that is too long, where a bufio.Scanner would end.
func readLine(input *bufio.Reader) line {
	var text []byte
	length := 0
	for {
		part, err := input.ReadSlice('\n')
		part = bytes.TrimSuffix(part, []byte("\n"))
		length += len(part)
		if length <= longestLine {
			text = append(text, part...)
		} else {
			text = nil
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line{text: text, tooLong: length > longestLine, err: err}
		}
	}
}
