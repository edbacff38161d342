package history

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/space"
)

// A State is where a trial stands.
type State string

// The states of a trial.
const (
	Running     State = "running"
	Pending     State = "pending" // asked for by hand, and not yet told
	Complete    State = "complete"
	Failed      State = "failed"
	Stopped     State = "stopped"     // early, as its learning curve fell behind
	Interrupted State = "interrupted" // through no fault of its setting: it will run again
)

// Finished reports whether a trial in this state has its result.
func (s State) Finished() bool { return s == Complete || s == Failed || s == Stopped }

// An Origin tells how a trial came to be. Only those from Optimize spend the budget.
type Origin string

// The origins of a trial.
const (
	FromOptimize Origin = "run"
	FromSimplify Origin = "simplify"
	FromAsk      Origin = "ask"
	FromAdd      Origin = "add"
	// FromConfirm marks a setting that was first run by a confirmation. Its metrics are the means of those runs.
	FromConfirm Origin = "confirm"
)

// RunsProgram reports whether the study itself runs the trials of this origin.
func (o Origin) RunsProgram() bool { return o == FromOptimize || o == FromSimplify }

// Metrics are measurements by name.
type Metrics map[string]float64

// HasAll reports whether there is a value for each of the names.
func (m Metrics) HasAll(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		_, has := m[name]
		return !has
	})
}

// An Outcome is a setting and what came of it.
type Outcome struct {
	State   State       `json:"state,omitempty"`
	Point   space.Point `json:"params,omitempty"`
	Metrics Metrics     `json:"metrics,omitempty"` // all finite; with repeats, their means
	StdErrs Metrics     `json:"std_errs,omitempty"`
	Reason  string      `json:"reason,omitempty"` // why it failed, was stopped or was interrupted
	// Excluded hides the trial from the model and from recommendations.
	Excluded bool `json:"excluded,omitzero"`
}

// Equal reports whether two outcomes are the same but for their reasons.
func (o Outcome) Equal(other Outcome) bool {
	return o.State == other.State &&
		o.Excluded == other.Excluded &&
		maps.Equal(o.Point, other.Point) &&
		maps.Equal(o.Metrics, other.Metrics) &&
		maps.Equal(o.StdErrs, other.StdErrs)
}

// IsAt reports whether the outcome has a setting. No outcome is at nil.
func (o Outcome) IsAt(p space.Point) bool { return p != nil && maps.Equal(o.Point, p) }

// A Trial is one setting's turn.
type Trial struct {
	Number int `json:"number,omitzero"` // from 1
	Outcome
	Origin Origin `json:"origin,omitempty"`
	// Start is set if it ran for one of the definition's settings to run first, and tells which.
	Start string `json:"start,omitempty"`
	// RunID is what another tool calls the run that an imported trial came from.
	RunID string `json:"run_id,omitempty"`
	// Seed is for the objective's own randomness, and fits in 31 bits.
	Seed     int       `json:"seed,omitzero"`
	Started  time.Time `json:"started,omitzero"`
	Finished time.Time `json:"finished,omitzero"`

	// Setup is that of the definition under which Optimize ran the trial.
	Setup string `json:"setup,omitempty"`
	// Repeats holds the metrics of each run, where there are several; with workloads, those of each round.
	Repeats []Metrics `json:"repeats,omitempty"`
	// Round holds the finished runs of the round that is under way, where there are workloads.
	Round Round `json:"round,omitzero"`
	// Curves holds learning curves by metric; with repeats, those of the first run.
	Curves map[string]Curve `json:"curves,omitempty"`
	// Units names the units of the metrics that this trial was the first to measure.
	Units map[string]string `json:"units,omitempty"`
	// Forecast is what the model takes a stopped trial's objectives to have been in the end.
	Forecast Metrics `json:"forecast,omitempty"`

	Interruptions int    `json:"interruptions,omitzero"`
	Lease         *Lease `json:"lease,omitzero"`
	// Changes lists outcomes that were replaced, and results that came too late to count.
	Changes       []Change       `json:"changes,omitempty"`
	Confirmations []Confirmation `json:"confirmations,omitempty"`
	Reruns        []Rerun        `json:"reruns,omitempty"`
	// SimplifyPlan is set if a search for fewer changes has started from this trial. It never changes.
	SimplifyPlan *SimplifyPlan `json:"simplify_plan,omitzero"`

	// Objective names the metric that Value gives: the study's first objective.
	Objective string `json:"objective,omitempty"`
}

// A Change keeps an outcome that is not, or no longer, the trial's.
type Change struct {
	Time  time.Time `json:"time"`
	Cause string    `json:"cause"`
	Outcome
}

// Value is the first objective as it was measured, or NaN if it was not.
func (t Trial) Value() float64 {
	if value, ok := t.Metrics[t.Objective]; ok {
		return value
	}
	return math.NaN()
}

// Clone returns a trial that shares nothing which a caller might change.
func (t Trial) Clone() Trial {
	t.Point = maps.Clone(t.Point)
	t.Metrics = maps.Clone(t.Metrics)
	t.StdErrs = maps.Clone(t.StdErrs)
	t.Curves = maps.Clone(t.Curves)
	t.Units = maps.Clone(t.Units)
	t.Forecast = maps.Clone(t.Forecast)
	t.Round = Round{Metrics: maps.Clone(t.Round.Metrics), StdErrs: maps.Clone(t.Round.StdErrs)}
	t.Repeats = slices.Clone(t.Repeats)
	t.Changes = slices.Clone(t.Changes)
	t.Confirmations = slices.Clone(t.Confirmations)
	t.Reruns = slices.Clone(t.Reruns)
	return t
}

// HasRuns reports whether some of a trial's several runs are finished.
func (t *Trial) HasRuns() bool { return len(t.Repeats) > 0 || len(t.Round.Metrics) > 0 }

// Keep records the trial's outcome before a change.
func (t *Trial) Keep(cause string, now time.Time) {
	t.Changes = append(t.Changes, Change{Time: now, Cause: cause, Outcome: t.Clone().Outcome})
}

// Reset forgets a result, so that the trial can run again.
func (t *Trial) Reset(state State) {
	t.State = state
	t.Reason = ""
	t.Finished = time.Time{}
	t.Metrics = nil
	t.StdErrs = nil
	t.Repeats = nil
	t.Round = Round{}
	t.Curves = nil
	t.Forecast = nil
}

// Interrupt frees a running trial, to run again.
func (t *Trial) Interrupt(reason string) {
	t.State = Interrupted
	t.Reason = reason
	t.Lease = nil
	t.Interruptions++
}

// A Lease marks a running trial as one worker's, for as long as the worker renews it.
type Lease struct {
	Process string    `json:"process"`
	Nonce   uint64    `json:"nonce,string"`
	Until   time.Time `json:"until"`
}
