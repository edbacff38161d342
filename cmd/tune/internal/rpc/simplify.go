package rpc

import "context"

func (s *server) simplify(ctx context.Context, params object) (any, error) {
	_, session, err := s.session(params)
	if err != nil {
		return nil, err
	}
	return session.NextToSimplify(ctx)
}
