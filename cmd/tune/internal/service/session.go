package service

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// A Session is a study that stays open for a client, which runs the trials itself.
// It is for one goroutine at a time, and must be closed.
type Session struct {
	study   *Study
	worker  *bayesopt.Worker
	reports map[int]*reports // of the runs under way, by trial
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
	return &Session{study: study, worker: worker, reports: map[int]*reports{}}, nil
}

// Close hands back the leased trials that have no result, even if ctx has ended, and closes the study.
func (s *Session) Close(ctx context.Context) error {
	return errors.Join(s.worker.Close(context.WithoutCancel(ctx)), s.study.Close())
}

// An Order tells what a client asks for.
type Order struct {
	Count int
	// Fixed holds the parameters that the search is not to choose.
	Fixed map[string]json.RawMessage
	// Pending asks for trials without a lease, which wait for their results for any length of time.
	Pending bool
}

// A Task is a run for the client to make. Its JSON form is promised in docs/rpc.md.
type Task struct {
	Number int             `json:"number"`
	Params json.RawMessage `json:"params"`
	Seed   int             `json:"seed"`
}

// Ask reserves runs: fewer than the order's count, or none, if the space is used up.
// An error that comes after the first is only a notice, as the client must learn of what is reserved.
func (s *Session) Ask(ctx context.Context, order Order) ([]Task, error) {
	fixed, err := s.study.ParseParams(order.Fixed)
	if err != nil {
		return nil, err
	}
	next := s.worker.StartWith
	if order.Pending {
		next = s.askPending
	}
	runs, err := reserve(ctx, s.study.service, order.Count, fixed, next)
	if err != nil && len(runs) == 0 {
		return nil, err
	}
	if err != nil {
		s.study.service.notifyf("Only %d of %d trials are reserved: %v", len(runs), order.Count, err)
	}
	tasks := make([]Task, len(runs))
	for i, run := range runs {
		delete(s.reports, run.Trial) // an interrupted trial starts over
		tasks[i] = Task{Number: run.Trial, Params: program.PointJSON(s.study.view.Params, run.Point), Seed: run.Seed}
	}
	return tasks, nil
}

func (s *Session) askPending(ctx context.Context, fixed bayesopt.Point) (bayesopt.Run, error) {
	trial, err := s.study.ledger.AskWith(ctx, fixed)
	return bayesopt.Run{Trial: trial.Number, Point: trial.Point, Seed: trial.Seed}, err
}

// Report adds a step to a run's learning curves. If the run is to stop, its trial has been recorded as ended.
func (s *Session) Report(ctx context.Context, trial int, step float64, metrics bayesopt.Metrics) (stop bool, _ error) {
	if len(metrics) == 0 {
		return false, Usagef("trial %d: the step has no metrics", trial)
	}
	earlier, hasReported := s.reports[trial]
	if hasReported && step <= earlier.lastStep {
		return false, Usagef("trial %d: step %v does not come after step %v", trial, step, earlier.lastStep)
	}
	verdict, err := s.worker.Report(ctx, trial, step, metrics)
	if err != nil {
		return false, markSlip(err)
	}
	if hasReported {
		earlier.add(step, metrics)
	} else {
		stored, _ := s.study.ledger.Trial(trial) // it has just taken the step
		s.reports[trial] = newReports(stored, step, metrics)
	}
	if verdict == nil {
		return false, nil
	}
	return true, s.Tell(ctx, trial, nil, verdict)
}

// Tell records a run's result. A name that ends in .stderr gives a metric's standard error.
// cause is nil for a run that went to its end, and else ErrMarkedFailed, bayesopt.ErrStopped or the like.
// Such a run also keeps the metrics that it has reported.
func (s *Session) Tell(ctx context.Context, trial int, metrics bayesopt.Metrics, cause error) error {
	result := bayesopt.Result{Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}, Err: cause}
	if reported, hasReported := s.reports[trial]; hasReported && cause != nil {
		result.Metrics = reported.taken(s.study.view.Program.Metrics)
	}
	for name, value := range metrics {
		if metric, isStdErr := strings.CutSuffix(name, sheet.StdErrSuffix); isStdErr {
			result.StdErrs[metric] = value
		} else {
			result.Metrics[name] = value
		}
	}
	if err := s.worker.Finish(ctx, trial, result); err != nil {
		return markSlip(err)
	}
	delete(s.reports, trial)
	return nil
}

// slips are the ways in which a study refuses a step or a result.
var slips = []error{
	bayesopt.ErrNoTrial, bayesopt.ErrNotRunning, bayesopt.ErrFinished, bayesopt.ErrIncomplete, bayesopt.ErrBadResult,
}

// markSlip makes a UsageError of a slip. Other errors stay as they are.
func markSlip(err error) error {
	for _, slip := range slips {
		if errors.Is(err, slip) {
			return &UsageError{Err: err}
		}
	}
	return err
}
