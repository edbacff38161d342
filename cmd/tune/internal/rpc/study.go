package rpc

// These methods do what the commands of the same names do.

import (
	"context"
	"encoding/json"
	"os"

	"github.com/tune/tune/cmd/tune/internal/service"
)

type (
	listed struct {
		Trials []service.Trial `json:"trials"`
		Front  bool            `json:"front,omitzero"`
	}
	// expected has the shape of listed, so that a client reads the best params in one way.
	expected struct {
		Trials []service.Predicted `json:"trials"`
		Front  bool                `json:"front,omitzero"`
	}
	predicted struct {
		Predictions []service.Prediction `json:"predictions"`
	}
	drawn struct {
		HTML string `json:"html"`
	}
	copied struct {
		Trials int `json:"trials"`
	}
)

// study is session for a method that needs what other processes have stored.
func (s *server) study(ctx context.Context, params object, members ...member) (*service.Study, error) {
	_, session, err := s.session(params, members...)
	if err != nil {
		return nil, err
	}
	return session.Study(ctx)
}

func (s *server) best(ctx context.Context, params object) (any, error) {
	var given map[string]json.RawMessage
	study, err := s.study(ctx, params, optional("params", anObject, &given))
	if err != nil {
		return nil, err
	}
	if len(given) > 0 || study.HasContext() {
		return bestIn(ctx, study, given)
	}
	best, err := study.Best(ctx)
	if best == nil {
		return nil, err
	}
	return listed{Trials: best.Trials, Front: best.Recommendation == nil}, nil // they say if they are infeasible
}

func bestIn(ctx context.Context, study *service.Study, params map[string]json.RawMessage) (any, error) {
	given, err := study.ParseParams(params)
	if err != nil {
		return nil, err
	}
	best, err := study.BestIn(ctx, given)
	if best == nil {
		return nil, err
	}
	return expected{Trials: best.Forms, Front: len(study.View().Objectives) > 1}, nil
}

func (s *server) trials(ctx context.Context, params object) (any, error) {
	var listing service.Listing
	study, err := s.study(ctx, params,
		optional("sort", aString, &listing.Sort),
		optional("top", anInteger, &listing.Top),
	)
	if err != nil {
		return nil, err
	}
	trials, err := study.List(listing)
	return listed{Trials: trials}, err
}

func (s *server) status(ctx context.Context, params object) (any, error) {
	study, err := s.study(ctx, params)
	if err != nil {
		return nil, err
	}
	return study.Status(ctx)
}

func (s *server) predict(ctx context.Context, params object) (any, error) {
	var values object
	study, err := s.study(ctx, params, required("params", anObject, &values))
	if err != nil {
		return nil, err
	}
	point, err := study.ParseParams(values)
	if err != nil {
		return nil, err
	}
	predictions, err := study.Predict(ctx, point)
	return predicted{Predictions: predictions}, err
}

func (s *server) page(ctx context.Context, params object) (any, error) {
	var path string
	study, err := s.study(ctx, params, optional("file", aString, &path))
	if err != nil {
		return nil, err
	}
	if err := study.CheckPagePath(path); err != nil {
		return nil, err
	}
	page, err := study.Page(ctx)
	if err == nil && path != "" {
		err = os.WriteFile(path, page, 0o666)
	}
	return drawn{HTML: string(page)}, err
}

func (s *server) add(ctx context.Context, params object) (any, error) {
	var given givenResult
	_, session, err := s.session(params, given.members()...)
	if err != nil {
		return nil, err
	}
	result, err := given.result(session)
	if err != nil {
		return nil, err
	}
	return session.Add(ctx, result)
}

func (s *server) importFile(ctx context.Context, params object) (any, error) {
	var path string
	var amend bool
	study, err := s.study(ctx, params, required("file", aString, &path), optional("amend", aBoolean, &amend))
	if err != nil {
		return nil, err
	}
	return study.ImportFile(ctx, path, amend)
}

func (s *server) copyStudy(ctx context.Context, params object) (any, error) {
	var to service.Destination
	study, err := s.study(ctx, params, optional("to", aString, &to.Storage), optional("as", aString, &to.Name))
	if err != nil {
		return nil, err
	}
	made, err := study.Copy(ctx, to)
	return copied{Trials: made.Trials}, err
}
