package rpc

// This file follows the JSON-RPC 2.0 Specification, https://www.jsonrpc.org/specification.

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"

	"github.com/tune/tune/cmd/tune/internal/service"
	"github.com/tune/tune/cmd/tune/internal/text"
)

const version = "2.0"

// The codes of errors. The last two are of the range that the specification leaves to servers.
const (
	parseError     = -32700
	invalidRequest = -32600
	methodNotFound = -32601
	invalidParams  = -32602
	failure        = -32000
	conflict       = -32001
)

var codeOfKind = map[service.Kind]int{
	service.Usage:    invalidParams,
	service.Failure:  failure,
	service.Conflict: conflict,
}

// largestBatch bounds a reply, in which each request of two bytes may take a hundred.
const largestBatch = 10_000

type request struct {
	id     json.RawMessage // nil in a notification
	method string
	params json.RawMessage
}

type response struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"` // nil is written as null
	Result  any             `json:"result,omitzero"`
	Error   *responseError  `json:"error,omitzero"`
}

type responseError struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func refusal(id json.RawMessage, code int, format string, args ...any) *response {
	message := text.Redact(fmt.Sprintf(format, args...))
	return &response{Version: version, ID: id, Error: &responseError{Code: code, Message: message}}
}

// answerLine returns a response, a list of them, or nil if none is due.
func (s *server) answerLine(ctx context.Context, next line) any {
	content := bytes.TrimSpace(next.text)
	switch {
	case next.tooLong:
		return refusal(nil, invalidRequest, "the line is longer than %d bytes", longestLine)
	case len(content) == 0:
		return nil
	case !utf8.Valid(content):
		return refusal(nil, parseError, "the line is not UTF-8")
	}
	if !json.Valid(content) {
		content = quoteNonFinite(content)
		if err := json.Unmarshal(content, new(json.RawMessage)); err != nil {
			return refusal(nil, parseError, "the line is not JSON: %v", err)
		}
	}
	if content[0] == '[' {
		return s.answerBatch(ctx, content)
	}
	if reply := s.answer(ctx, content); reply != nil {
		return reply
	}
	return nil
}

var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// quoteNonFinite makes strings of NaN, Infinity and -Infinity. They are not JSON, but Python writes them,
// and a run that diverges must not break its client.
func quoteNonFinite(content []byte) []byte {
	return stringOrNonFinite.ReplaceAllFunc(content, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return fmt.Appendf(nil, "%q", token)
	})
}

func (s *server) answerBatch(ctx context.Context, batch json.RawMessage) any {
	var messages []json.RawMessage
	_ = json.Unmarshal(batch, &messages) // it is a valid array
	if len(messages) == 0 || len(messages) > largestBatch {
		return refusal(nil, invalidRequest, "a batch must have from 1 to %d requests", largestBatch)
	}
	var replies []*response
	for _, message := range messages {
		if reply := s.answer(ctx, message); reply != nil {
			replies = append(replies, reply)
		}
	}
	if replies == nil {
		return nil
	}
	return replies
}

// answer carries out one request. It returns nil for a notification, whose error becomes a notice.
func (s *server) answer(ctx context.Context, message json.RawMessage) *response {
	r, err := parseRequest(message)
	if err != nil {
		return refusal(r.id, invalidRequest, "%v", err)
	}
	reply := s.call(ctx, r)
	if r.id != nil {
		return reply
	}
	if reply.Error != nil && s.service.OnNotice != nil {
		s.service.OnNotice("A notification has failed: " + reply.Error.Message)
	}
	return nil
}

// parseRequest gives the request's id even with an error, if there is one to give.
func parseRequest(message json.RawMessage) (request, error) {
	members, err := parseObject("a request", message)
	if err != nil {
		return request{}, err
	}
	r := request{id: members["id"]}
	var givenVersion string
	err = members.read(
		required("jsonrpc", aString, &givenVersion),
		optional("id", anyValue, new(json.RawMessage)),
		required("method", aString, &r.method),
		optional("params", anyValue, &r.params),
	)
	if err == nil && givenVersion != version {
		err = service.Usagef("jsonrpc must be %q", version)
	}
	return r, err
}

func (s *server) call(ctx context.Context, r request) *response {
	method, exists := methods[r.method]
	if !exists {
		return refusal(r.id, methodNotFound, "there is no method %s", unknown(r.method, methodNames))
	}
	params, err := parseObject("params", r.params)
	if err != nil {
		return refusal(r.id, invalidParams, "%v", err)
	}
	result, err := method(s, ctx, params)
	if next := service.SuccessorIn(err); next != nil {
		const offer = "%w\nA new study can learn from this one: give name %q and from [%q]"
		err = fmt.Errorf(offer, err, next.Name, next.From)
	}
	if e, ok := errors.AsType[*service.UnknownStudyError](err); ok {
		err = fmt.Errorf("%w\nChoose with name: %s", err, text.Suggest(e.Name, e.Known))
	}
	if err != nil {
		return refusal(r.id, codeOfKind[service.KindOf(err)], "%v", err)
	}
	return &response{Version: version, ID: r.id, Result: result}
}
