package service

// The JSON forms of this file are promised in docs/reference/commands.md.

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/program"
	"github.com/tune/tune/cmd/tune/internal/report"
	"github.com/tune/tune/internal/xslices"
)

// A Trial is a stored trial, with what a command adds to it.
type Trial struct {
	// These hide the stored fields of the same names, so that they come first and are never left out.
	Number  int              `json:"number"`
	State   bayesopt.State   `json:"state"`
	Params  json.RawMessage  `json:"params"` // in the space's order, and spelled as the program gets them
	Metrics bayesopt.Metrics `json:"metrics"`

	bayesopt.Trial
	// Lease is always nil. It hides the stored one, which concerns only workers.
	Lease *struct{} `json:"lease,omitempty"`

	// Start is always empty, and hides the stored mark likewise.
	Start string `json:"start,omitempty"`
	// SimplifyPlan is always nil, and hides the stored one likewise.
	SimplifyPlan *struct{} `json:"simplify_plan,omitempty"`

	// Predicted is set by Ask, once there is a model.
	Predicted map[string]bayesopt.Estimate `json:"predicted,omitempty"`

	// The rest is set for a recommended trial.
	Estimate *bayesopt.Estimate `json:"estimate,omitempty"`
	Verdict  bayesopt.Verdict   `json:"verdict,omitzero"`
	Noise    bayesopt.Noise     `json:"noise,omitzero"`
	Feasible *bool              `json:"feasible,omitempty"`
	Outside  bool               `json:"outside,omitzero"`
	Command  string             `json:"command,omitempty"`
	Needs    []string           `json:"needs,omitempty"`
	// Workloads has the value and the gain on each workload.
	Workloads []bayesopt.WorkloadResult `json:"workloads,omitempty"`
	// FilesRemoved tells that keep had the trial's files removed before it came to be recommended.
	FilesRemoved bool `json:"files_removed,omitzero"`
	// Simplest is what a simplification has found, if one has ended. That may be another trial.
	Simplest *Simplification `json:"simplest,omitempty"`
}

// StoredTrials takes the trials out of their forms, to present them.
func StoredTrials(forms []Trial) []bayesopt.Trial {
	return xslices.Map(forms, func(form Trial) bayesopt.Trial { return form.Trial })
}

// A Prediction is the model's estimate of one metric.
type Prediction struct {
	Metric string `json:"metric"`
	bayesopt.Estimate
}

// A Confirmation compares fresh runs of a trial's setting and of the defaults.
type Confirmation struct {
	Trial int `json:"trial"`
	bayesopt.Confirmation
	// Text says in a sentence what the runs have shown.
	Text string `json:"text"`
}

// A Status sums up a study.
type Status struct {
	Name        string                 `json:"name"`
	Objectives  []bayesopt.Objective   `json:"objectives"`
	Trials      int                    `json:"trials"`
	Counts      map[bayesopt.State]int `json:"counts"`
	Cost        string                 `json:"cost,omitempty"`
	Spent       *float64               `json:"spent,omitempty"`
	Best        *Trial                 `json:"best,omitempty"`
	Importances []bayesopt.Importance  `json:"importances,omitempty"`
	Sources     []bayesopt.SourceHelp  `json:"sources,omitempty"`
	Drift       *bayesopt.Drift        `json:"drift,omitempty"`
	Advice      []bayesopt.Advice      `json:"advice,omitempty"`

	// Tally and Analysis are what the fields above are taken from.
	Tally    report.Tally      `json:"-"`
	Analysis bayesopt.Analysis `json:"-"`
}

func (s *Study) trialForm(trial bayesopt.Trial) Trial {
	form := Trial{
		Number:  trial.Number,
		State:   trial.State,
		Params:  program.PointJSON(s.view.Params, trial.Point),
		Metrics: trial.Metrics,
		Trial:   trial,
	}
	form.Changes = slices.Clone(trial.Changes)
	for i, change := range trial.Changes {
		form.Changes[i].Point = s.spelled(change.Point)
	}
	if form.Metrics == nil {
		form.Metrics = bayesopt.Metrics{}
	}
	return form
}

// spelled is a setting only to be encoded: it has each of today's parameters as its JSON.
func (s *Study) spelled(point bayesopt.Point) bayesopt.Point {
	spelled := maps.Clone(point)
	for _, spec := range s.view.Params {
		if value, active := point[spec.Name]; active {
			spelled[spec.Name] = spec.JSON(value)
		}
	}
	return spelled
}

func (s *Study) trialForms(trials []bayesopt.Trial) []Trial { return xslices.Map(trials, s.trialForm) }

func (s *Study) recommendedForm(best bayesopt.Recommendation, feasible bool) Trial {
	form := s.trialForm(best.Trial)
	form.Estimate = best.Estimate
	form.Verdict = best.Verdict
	form.Noise = best.Noise
	form.Feasible = &feasible
	form.Outside = best.Outside
	form.Workloads = best.Workloads
	form.FilesRemoved = s.view.Program.FilesRemoved(best.Number)
	form.Command, form.Needs = s.view.Program.CommandLine(s.view.Params, best.Trial)
	return form
}
