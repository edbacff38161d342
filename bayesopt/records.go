package bayesopt

import "github.com/tune/tune/bayesopt/history"

// The types of a study's record. Package history documents their fields and methods.
type (
	// A Definition is what a study searches, and for what.
	Definition = history.Definition
	// An Objective is a metric to minimize, to maximize, or to bring near a value.
	Objective = history.Objective
	// A Constraint holds a metric at or under a bound, or at or over it.
	Constraint = history.Constraint
	// A Formula defines a metric by other metrics and the parameters.
	Formula = history.Formula
	// A Source is an earlier study that another learns from.
	Source = history.Source
	// A Trial is one setting's turn.
	Trial = history.Trial
	// An Outcome is a setting and what came of it.
	Outcome = history.Outcome
	// Metrics are measurements by name.
	Metrics = history.Metrics
	// A State is where a trial stands.
	State = history.State
	// An Origin tells how a trial came to be.
	Origin = history.Origin
	// A Change keeps an outcome that is not, or no longer, the trial's.
	Change = history.Change
	// A Curve is a metric's course during a run.
	Curve = history.Curve
	// A Lease marks a running trial as one worker's.
	Lease = history.Lease
	// A Confirmation compares fresh runs of a recommendation and of the baseline.
	Confirmation = history.Confirmation
	// A Snapshot is a study at one moment.
	Snapshot = history.Snapshot
)

// The states of a trial.
const (
	Running     = history.Running
	Pending     = history.Pending
	Complete    = history.Complete
	Failed      = history.Failed
	Stopped     = history.Stopped
	Interrupted = history.Interrupted
)

// The origins of a trial.
const (
	FromOptimize = history.FromOptimize
	FromSimplify = history.FromSimplify
	FromAsk      = history.FromAsk
	FromAdd      = history.FromAdd
	FromConfirm  = history.FromConfirm
)

// Match is the objective to bring a metric as near as possible to a value.
func Match(metric string, value float64) Objective { return history.Match(metric, value) }

// AtMost is the constraint metric ≤ bound.
func AtMost(metric string, bound float64) Constraint { return history.AtMost(metric, bound) }

// AtLeast is the constraint metric ≥ bound.
func AtLeast(metric string, bound float64) Constraint { return history.AtLeast(metric, bound) }
