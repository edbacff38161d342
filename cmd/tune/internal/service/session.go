package service

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/internal/xslices"
)

// A Session is a study that stays open for a client, which runs the trials itself.
// It is for one goroutine at a time, and must be closed.
type Session struct {
	study  *Study
	worker *bayesopt.Worker
	// These are of the runs under way, by trial.
	reports map[int]*reports
	leased  map[int]*leasedRun

	toldOfUnkept bool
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
	return &Session{study: study, worker: worker, reports: map[int]*reports{}, leased: map[int]*leasedRun{}}, nil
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

// Report adds a step to a run's learning curves. If the run is to stop, its trial has been recorded as ended.
func (s *Session) Report(ctx context.Context, trial int, step float64, measured Measurement) (stop bool, _ error) {
	metrics, err := s.named(measured)
	if err != nil {
		return false, err
	}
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
	s.keepStep(trial, step, metrics)
	if hasReported {
		earlier.add(step, metrics)
	} else {
		stored, _ := s.study.ledger.Trial(trial) // it has just taken the step
		s.reports[trial] = newReports(stored, s.earlierSteps(trial), step, metrics)
	}
	if verdict == nil {
		return false, nil
	}
	return true, s.Tell(ctx, trial, Telling{Result: bayesopt.Result{Err: verdict}})
}

// Tell records what came of a run. One that has an Err also keeps the metrics that it has reported.
func (s *Session) Tell(ctx context.Context, trial int, told Telling) error {
	if reported, hasReported := s.reports[trial]; hasReported && told.Result.Err != nil {
		metrics := reported.taken(s.study.view.Program.Metrics)
		maps.Copy(metrics, told.Result.Metrics)
		told.Result.Metrics = metrics
	}
	if told.Excluded == nil || !isEmpty(told.Result) {
		if err := s.record(ctx, trial, told); err != nil {
			return markSlip(err)
		}
		s.conclude(trial)
	}
	if told.Excluded == nil {
		return nil
	}
	return markSlip(s.study.ledger.Exclude(ctx, trial, *told.Excluded))
}

func (s *Session) record(ctx context.Context, trial int, told Telling) error {
	isPlain := !told.Amend && len(told.Result.Point) == 0
	if isPlain || s.worker.Holds(trial) {
		if err := s.worker.Finish(ctx, trial, told.Result); err != nil {
			return err
		}
		s.study.noteOutside(trial, told.Result.Point)
		return nil
	}
	study, err := s.Study(ctx)
	if err != nil {
		return err
	}
	_, err = study.Tell(ctx, trial, Telling{Result: told.Result, Amend: told.Amend})
	return err
}

// Study returns the session's study, with what other processes have stored. It is closed with the session.
func (s *Session) Study(ctx context.Context) (*Study, error) {
	return s.study, s.study.ledger.Refresh(ctx)
}

// A Measurement is a result as a client gives it.
type Measurement struct {
	// Metrics may have names that end in .stderr, for standard errors.
	Metrics bayesopt.Metrics
	// Value, if set, is that of the study's only objective.
	Value *float64
	// Params has the JSON of parameters' values.
	Params map[string]json.RawMessage
	// Cause is nil for a run that went to its end, and else ErrMarkedFailed, bayesopt.ErrStopped or the like.
	Cause error
}

// Result reads a measurement by the study's definition.
func (s *Session) Result(m Measurement) (bayesopt.Result, error) {
	point, err := s.study.ParseParams(m.Params)
	if err != nil {
		return bayesopt.Result{}, err
	}
	metrics, err := s.named(m)
	if err != nil {
		return bayesopt.Result{}, err
	}
	result := bayesopt.Result{Point: point, Metrics: bayesopt.Metrics{}, StdErrs: bayesopt.Metrics{}, Err: m.Cause}
	for name, value := range metrics {
		if metric, isStdErr := strings.CutSuffix(name, sheet.StdErrSuffix); isStdErr {
			result.StdErrs[metric] = value
		} else {
			result.Metrics[name] = value
		}
	}
	return result, nil
}

// named returns a measurement's metrics, or its value under the objective's name.
func (s *Session) named(m Measurement) (bayesopt.Metrics, error) {
	objectives := s.study.view.Objectives
	switch {
	case m.Value == nil:
		return m.Metrics, nil
	case len(m.Metrics) > 0:
		return nil, Usagef("give value or metrics, and not both")
	case len(objectives) > 1:
		return nil, Usagef("the study has several objectives, so give the metrics by name")
	default:
		return bayesopt.Metrics{objectives[0].Name: *m.Value}, nil
	}
}

// slips are the ways in which a study refuses a step or a result.
var slips = []error{
	bayesopt.ErrNoTrial, bayesopt.ErrNotRunning, bayesopt.ErrFinished, bayesopt.ErrIncomplete, bayesopt.ErrBadResult,
	bayesopt.ErrNotBegun,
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
