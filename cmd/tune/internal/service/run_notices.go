package service

import (
	"context"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/shell"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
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

// noteUnmeasured says that the earlier trials lack a metric, as after a new constraint.
func (s *Study) noteUnmeasured() {
	trials := s.ledger.Trials()
	for _, name := range s.view.Metrics() {
		lacking := xslices.Filter(trials, func(t bayesopt.Trial) bool {
			_, has := t.Metrics[name]
			return t.State == bayesopt.Complete && !t.Excluded && !has
		})
		if len(lacking) > 0 {
			s.service.notifyf("%s did not measure %s, and so cannot be recommended. "+
				"To give a trial its value: tune tell N --amend %s",
				text.Count(len(lacking), "earlier trial"), name, shell.Quote(name+"=VALUE"))
		}
	}
}

// noteStopped says how to go on. A run that has no trial to make makes no fresh runs either.
func (r *Run) noteStopped(areTrialsDone bool) {
	if areTrialsDone {
		r.service.notify("Stopped after the last trial. Fresh runs are now left to tune confirm.")
		return
	}
	r.service.notify("Stopped. The same command resumes the campaign.")
}

// suspectFailures is how many failures in a row are seldom due to the settings, as the search avoids those that fail.
const suspectFailures = 3

// noteFailuresAtEnd points to a set-up that has broken too late to reach max_failures.
func (r *Run) noteFailuresAtEnd() {
	if count := r.tracker.failuresAtEnd(); count >= suspectFailures {
		r.service.notifyf("The last %d trials failed. If their settings were not to blame, mend the cause, "+
			"and run again with --retry-failed.", count)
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
