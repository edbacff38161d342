package service

import (
	"context"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
)

// This file has what a run says before its first trial, and after its last.

// wideRange is the ratio of a range's ends from which a log scale is suggested.
const wideRange = 1000

// noteStart says where the campaign stands, or what may be a slip in a new one.
func (s *Study) noteStart(start Progress) {
	if start.Done == 0 {
		for _, spec := range s.view.Params {
			if !spec.Log && spec.Step == 0 && spec.Min > 0 && spec.Max >= wideRange*spec.Min {
				s.service.notifyf("The range of %s spans three powers of ten or more. "+
					"If its ratios matter, as for a rate, make it log.", spec.Name)
			}
		}
		return
	}
	if s.campaign.Options.RetryFailed || !hasState(s.ledger.Trials(), bayesopt.Complete) {
		return // failed trials will run again
	}
	done := text.Count(start.Done, "trial")
	switch {
	case start.Done >= start.Budget:
		s.service.notifyf("The budget is spent: %s done. To go on, raise trials above that.", done)
	case start.Budget == bayesopt.Unlimited:
		s.service.notifyf("Resuming after %s.", done)
	default:
		s.service.notifyf("Resuming: %d of %d trials are done.", start.Done, start.Budget)
	}
}

// fewTrials is how many trials may all run to their ends under early stopping, before that is remarked on.
const fewTrials = 5

// advise passes on what the trials suggest doing next.
func (r *Run) advise(ctx context.Context) {
	analysis, _ := r.ledger.Analyze(ctx) // it fails only if the run was stopped
	for _, advice := range analysis.Advice {
		if advice.Kind != bayesopt.PoorModel { // that is about the report
			r.service.notify(advice.Text)
		}
	}
	if r.options.EarlyStopping == nil {
		return
	}
	trials := r.ledger.Trials()
	if len(trials) > fewTrials && !hasState(trials, bayesopt.Stopped) {
		r.service.notifyf("No trial was stopped early. That needs %s printed at each step.", r.view.Objectives[0].Name)
	}
}

// noteSources names the sources of a run. If the configuration names none, a user may not expect any.
func (s *Study) noteSources() {
	var names []string
	for _, source := range s.view.Sources {
		names = append(names, source.Name)
	}
	switch {
	case names == nil:
	case s.campaign.From == nil:
		s.service.notifyf("Learning from %s, as before. To stop that, give from: [].", strings.Join(names, ", "))
	default:
		s.service.notifyf("Learning from %s.", strings.Join(names, ", "))
	}
}
