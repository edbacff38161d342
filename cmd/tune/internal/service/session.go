package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/internal/xslices"
)

// A Session is a study that stays open for a client, which runs the trials itself.
// It is for one goroutine at a time, and must be closed.
type Session struct {
	study  *Study
	worker *bayesopt.Worker
	// These are of the runs under way, by trial.
	reports map[int]*reportedSteps
	leased  map[int]*leasedRun

	toldOfLostSteps bool
}

// OpenSession opens a study as Open does.
func (s Service) OpenSession(ctx context.Context) (*Session, error) {
	study, err := s.Open(ctx)
	if err != nil {
		return nil, err
	}
	worker, err := study.ledger.NewWorker(ctx)
	if err != nil {
		return nil, errors.Join(err, study.Close())
	}
	return &Session{
		study:   study,
		worker:  worker,
		reports: map[int]*reportedSteps{},
		leased:  map[int]*leasedRun{},
	}, nil
}

// Close hands back the leased trials that have no result, even if ctx has ended, and closes the study.
func (s *Session) Close(ctx context.Context) error {
	for trial := range s.leased {
		s.suspend(trial)
	}
	return errors.Join(s.worker.Close(context.WithoutCancel(ctx)), s.study.Close())
}

// An Order tells what a client asks for.
type Order struct {
	Count int
	// Fixed holds the parameters that the search is not to choose.
	Fixed map[string]json.RawMessage
	// Same names the parameters for which the search chooses one value for all the runs.
	Same []string
	// Pending asks for trials without a lease, which wait for their results for any length of time.
	Pending bool
}

// A Task is a run for the client to make. Its JSON form is promised in docs/reference/rpc.md.
type Task struct {
	Number int             `json:"number"`
	Params json.RawMessage `json:"params"`
	Seed   int             `json:"seed"`
	// Workload is the one to run on, if the study has workloads.
	Workload string `json:"workload,omitempty"`
	// Limit is the cost past which the run is not worth finishing, if there is one.
	Limit float64 `json:"limit,omitzero"`
}

// Ask reserves runs: fewer than the order's count, or none, if the space is used up.
// An error that comes after the first is only a notice, as the client must learn of what is reserved.
func (s *Session) Ask(ctx context.Context, order Order) ([]Task, error) {
	fixed, err := s.study.ParseParams(order.Fixed)
	if err != nil {
		return nil, err
	}
	fill := s.worker.StartBatch
	if order.Pending {
		fill = s.askPending
	}
	runs, err := reserve(ctx, s.study, bayesopt.Batch{Count: order.Count, Fixed: fixed, Same: order.Same}, fill)
	if err != nil && len(runs) == 0 {
		return nil, err
	}
	if err != nil {
		s.study.service.notifyf("Only %d of %d trials are reserved: %v", len(runs), order.Count, err)
	}
	return xslices.Map(runs, s.task), nil
}

func (s *Session) task(run bayesopt.Run) Task {
	s.resume(run)
	task := s.study.TaskOf(run)
	task.Limit = run.Limit
	return task
}

// TaskOf is the form of a run, without any limit.
func (s *Study) TaskOf(run bayesopt.Run) Task {
	params := program.PointJSON(s.view.Params, run.Point)
	return Task{Number: run.Trial, Params: params, Seed: run.Seed, Workload: run.Workload}
}

func (s *Session) askPending(ctx context.Context, batch bayesopt.Batch) ([]bayesopt.Run, error) {
	trials, err := s.study.ledger.AskBatch(ctx, batch)
	runs := make([]bayesopt.Run, len(trials))
	for i, trial := range trials {
		limit := s.study.ledger.Limit(trial.Point)
		runs[i] = bayesopt.Run{Trial: trial.Number, Point: trial.Point, Seed: trial.Seed, Limit: limit}
	}
	return runs, err
}

// Study returns the session's study, with what other processes have stored. It is closed with the session.
func (s *Session) Study(ctx context.Context) (*Study, error) {
	return s.study, s.study.ledger.Refresh(ctx)
}
