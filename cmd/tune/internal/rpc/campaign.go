package rpc

// These methods let a client run a campaign, and leave it to the server when that ends.

import (
	"context"
	"encoding/json"
)

type begun struct {
	Parallel int `json:"parallel"`
}

func (s *server) begin(ctx context.Context, params object) (any, error) {
	var limits, given map[string]json.RawMessage
	_, session, err := s.session(params, optional("config", anObject, &limits), optional("params", anObject, &given))
	if err != nil {
		return nil, err
	}
	parallel, err := session.Begin(ctx, limits, given)
	return begun{Parallel: parallel}, err
}

func (s *server) next(ctx context.Context, params object) (any, error) {
	_, session, err := s.session(params)
	if err != nil {
		return nil, err
	}
	return session.Next(ctx)
}

func (s *server) end(ctx context.Context, params object) (any, error) {
	_, session, err := s.session(params)
	if err != nil {
		return nil, err
	}
	return done{}, session.End(ctx)
}
