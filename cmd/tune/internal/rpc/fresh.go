package rpc

// These methods make runs that are no trials. The library drives them, and the client makes each in turn.

import (
	"context"
	"iter"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/service"
)

// A freshStep is the next run to make or, once there is none, what the runs have shown.
type freshStep struct {
	Run          *service.Task         `json:"run,omitempty"`
	Confirmation *service.Confirmation `json:"confirmation,omitempty"`
	Noise        *bayesopt.Noise       `json:"noise,omitempty"`
}

// freshRuns is a call of the library that is suspended in its evaluator, until the client has a result.
type freshRuns struct {
	next   func() (freshStep, error, bool)
	stop   func()
	result bayesopt.Result // of the run that was handed out last
}

func (s *server) confirm(ctx context.Context, params object) (any, error) {
	request := service.ConfirmRequest{Runs: service.DefaultRuns}
	var changes object
	id, session, err := s.session(params,
		optional("trial", anInteger, &request.Trial),
		optional("params", anObject, &changes),
		optional("runs", anInteger, &request.Runs),
	)
	if err != nil {
		return nil, err
	}
	return s.startFresh(ctx, id, session, func(study *service.Study, evaluate bayesopt.Evaluator) (freshStep, error) {
		request.Changes, err = study.ParseParams(changes)
		if err != nil {
			return freshStep{}, err
		}
		confirmation, err := study.ConfirmBy(ctx, request, evaluate)
		return freshStep{Confirmation: &confirmation}, err
	})
}

func (s *server) settle(ctx context.Context, params object) (any, error) {
	id, session, err := s.session(params)
	if err != nil {
		return nil, err
	}
	return s.startFresh(ctx, id, session, func(study *service.Study, evaluate bayesopt.Evaluator) (freshStep, error) {
		noise, err := study.SettleBy(ctx, evaluate)
		return freshStep{Noise: &noise}, err
	})
}

// A freshCall makes its runs with the evaluator, and returns the last step.
type freshCall func(*service.Study, bayesopt.Evaluator) (freshStep, error)

// startFresh gives up any earlier call of the study's, and goes as far as the first run.
func (s *server) startFresh(ctx context.Context, id int, session *service.Session, call freshCall) (any, error) {
	s.stopFresh(id)
	study, err := session.Study(ctx)
	if err != nil {
		return nil, err
	}
	runs := &freshRuns{}
	runs.next, runs.stop = iter.Pull2(func(yield func(freshStep, error) bool) {
		yield(call(study, func(_ context.Context, run bayesopt.Run) bayesopt.Result {
			if !yield(freshStep{Run: new(study.TaskOf(run))}, nil) {
				return bayesopt.Result{Err: bayesopt.ErrInterrupted}
			}
			return runs.result
		}))
	})
	s.fresh[id] = runs
	return s.stepFresh(id)
}

func (s *server) measured(_ context.Context, params object) (any, error) {
	var given givenResult
	id, session, err := s.session(params, given.members()...)
	if err != nil {
		return nil, err
	}
	if s.fresh[id] == nil {
		return nil, service.Usagef("no run is waiting for its result: call confirm or settle first")
	}
	s.fresh[id].result, err = given.result(session)
	if err != nil {
		return nil, err
	}
	return s.stepFresh(id)
}

func (s *server) stepFresh(id int) (any, error) {
	step, err, _ := s.fresh[id].next()
	if step.Run == nil {
		s.stopFresh(id)
	}
	return step, err
}

func (s *server) stopFresh(id int) {
	if runs := s.fresh[id]; runs != nil {
		runs.stop()
		delete(s.fresh, id)
	}
}
