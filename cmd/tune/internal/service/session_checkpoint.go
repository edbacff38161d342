package service

// This file carries a client's leased runs over their interruptions.

import (
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/storage"
)

// A leasedRun is a run that the client has under way.
type leasedRun struct {
	bayesopt.Run
	// Its checkpoint is opened when it is first needed. Until then, both are nil.
	checkpoint *program.Checkpoint
	err        error
}

// resume notes a run that the worker has started. One that was interrupted gets back the steps that it had reported.
func (s *Session) resume(run bayesopt.Run) {
	s.suspend(run.Trial)
	if !s.worker.Holds(run.Trial) || s.study.campaign.Folder == "" {
		return
	}
	s.leased[run.Trial] = &leasedRun{Run: run}
	if trial, _ := s.study.ledger.Trial(run.Trial); trial.Interruptions == 0 {
		return
	}
	for _, step := range s.earlierSteps(run.Trial) {
		_ = s.worker.ReportEarlier(run.Trial, step.Position, step.Metric, step.Value) // it was taken before
	}
}

// checkpointOf is nil for a trial that is not leased, or has no folder.
func (s *Session) checkpointOf(trial int) *program.Checkpoint {
	run := s.leased[trial]
	if run == nil {
		return nil
	}
	if run.checkpoint == nil && run.err == nil {
		campaign, database := s.study.campaign, s.study.store.ID()
		place := program.Program{Folder: campaign.Folder}
		if storage.IsURL(campaign.Storage) {
			place.Folder = claimFolder(campaign.FolderOf(s.study.view.Name), database)
		}
		run.checkpoint, run.err = place.OpenCheckpoint(s.study.ledger, database, run.Run)
		s.tellIfStepsAreLost(run.err)
	}
	return run.checkpoint
}

func (s *Session) tellIfStepsAreLost(err error) {
	if err != nil && !s.toldOfLostSteps {
		s.toldOfLostSteps = true
		s.study.service.notifyf("The steps of a trial will not outlast an interruption: %v", err)
	}
}

// Checkpoint returns a folder of a leased run's that survives interruptions.
func (s *Session) Checkpoint(trial int) (path string, err error) {
	if s.study.campaign.Folder == "" {
		return "", Usagef("a checkpoint lies beside the study's storage, and this study is in memory")
	}
	if !s.worker.Holds(trial) || s.leased[trial] == nil {
		return "", Usagef("trial %d has no checkpoint, as it is not leased and under way here", trial)
	}
	if checkpoint := s.checkpointOf(trial); checkpoint != nil {
		return checkpoint.Path(), nil
	}
	return "", s.leased[trial].err
}

func (s *Session) earlierSteps(trial int) []program.Step {
	if checkpoint := s.checkpointOf(trial); checkpoint != nil {
		return checkpoint.Earlier()
	}
	return nil
}

func (s *Session) keepStep(trial int, position float64, metrics bayesopt.Metrics) {
	checkpoint := s.checkpointOf(trial)
	if checkpoint == nil {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(metrics)) {
		checkpoint.Add(program.Step{Metric: name, Position: position, Value: metrics[name]})
	}
}

// suspend forgets a run that has no result.
func (s *Session) suspend(trial int) {
	if run := s.leased[trial]; run != nil && run.checkpoint != nil {
		s.tellIfStepsAreLost(run.checkpoint.Close())
	}
	delete(s.leased, trial)
	delete(s.reports, trial)
}

// conclude forgets a run whose result is stored.
func (s *Session) conclude(trial int) {
	if run := s.leased[trial]; run != nil && run.checkpoint != nil {
		run.checkpoint.Discard()
	}
	delete(s.leased, trial)
	delete(s.reports, trial)
}
