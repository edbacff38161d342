package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tune/tune/bayesopt"
)

// Begin starts a campaign that ends as a Run does. limits has keys of the configuration, which beat the session's.
// params has the values of the context parameters. It returns how many trials to run at a time.
func (s *Session) Begin(ctx context.Context, limits, params map[string]json.RawMessage) (parallel int, err error) {
	given, err := s.study.ParseParams(params)
	if err != nil {
		return 0, err
	}
	options, err := s.study.campaign.OptionsWith(limits)
	if err != nil {
		return 0, err
	}
	if options.Target != nil && len(s.study.view.Objectives) > 1 {
		return 0, Usagef("target needs a single objective: bound the others under constraints")
	}
	budget, err := s.worker.BeginIn(ctx, given, options.Limits())
	if err != nil {
		return 0, err
	}
	done, _ := s.study.ledger.Progress()
	s.study.noteStart(Progress{Done: done, Budget: budget})
	return max(options.Parallel, 1), nil
}

// A Turn tells a client's worker what to do. Its JSON form is promised in docs/reference/rpc.md.
type Turn struct {
	// Trials has the run to make, or none.
	Trials []Task `json:"trials"`
	// Wait tells a worker without a run to ask again after a pause. Otherwise its work is done.
	Wait bool `json:"wait"`
}

// Next reserves a run of the campaign, if its limits allow one.
func (s *Session) Next(ctx context.Context) (Turn, error) {
	run, err := s.worker.Next(ctx)
	switch {
	case err == nil:
		return Turn{Trials: []Task{s.task(run)}}, nil
	case errors.Is(err, bayesopt.ErrDone):
		return Turn{Trials: []Task{}}, nil
	case errors.Is(err, bayesopt.ErrOthersRunning):
		return Turn{Trials: []Task{}, Wait: true}, nil
	default:
		return Turn{}, markConflict(markRefusal(err))
	}
}

// End hands back the campaign's unfinished trials. Its error may also tell that the campaign has failed.
func (s *Session) End(ctx context.Context) error { return s.worker.End(ctx) }

// A SimplifyingTurn is a Turn of a simplification. Its JSON form is promised in docs/reference/rpc.md.
type SimplifyingTurn struct {
	Turn
	// Simplest is set once there is nothing left to run.
	Simplest *Trial `json:"simplest,omitempty"`
}

// NextToSimplify reserves the next run of a simplification, or tells what it has found.
func (s *Session) NextToSimplify(ctx context.Context) (SimplifyingTurn, error) {
	turn := SimplifyingTurn{Turn: Turn{Trials: []Task{}}}
	run, found, err := s.worker.NextToSimplify(ctx)
	switch {
	case errors.Is(err, bayesopt.ErrOthersRunning):
		turn.Wait = true
	case err != nil:
		return turn, markUnsimplifiable(err)
	case found != nil:
		turn.Simplest = new(s.study.simplest(*found).Trial)
	default:
		turn.Trials = []Task{s.task(run)}
	}
	return turn, nil
}
