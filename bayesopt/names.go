package bayesopt

import (
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

// The types of a space. Package space documents their fields and methods.
type (
	// A Space lists the parameters to tune.
	Space = space.Space
	// A Param is one parameter of a Space: a [Typed], or a [Spec] made at run time.
	Param = space.Param
	// A Point is a setting. It maps the name of each active parameter to its value.
	Point = space.Point
	// Value is the types that a parameter can have.
	Value = space.Value
	// Typed is a parameter whose values have the type T.
	Typed[T Value] = space.Typed[T]
	// A ListChoice is a parameter whose values are lists of E.
	ListChoice[E any] = space.ListChoice[E]
	// A Spec describes a parameter as data.
	Spec = space.Spec
	// A Kind is the type of a parameter.
	Kind = space.Kind
	// A Rule is a condition on a setting.
	Rule = space.Rule
)

// The kinds of parameter.
const (
	FloatKind  = space.FloatKind
	IntKind    = space.IntKind
	ChoiceKind = space.ChoiceKind
	BoolKind   = space.BoolKind
)

// The limits of a space, far above what a search can make use of.
const (
	MaxParams  = space.MaxParams
	MaxChoices = space.MaxChoices
)

// Float is a number from low to high. Both ends are included, here and in the other ranges.
func Float(name string, low, high float64) Typed[float64] { return space.Float(name, low, high) }

// LogFloat is a positive number whose ratios matter, not its differences.
func LogFloat(name string, low, high float64) Typed[float64] { return space.LogFloat(name, low, high) }

// Int is a whole number.
func Int(name string, low, high int) Typed[int] { return space.Int(name, low, high) }

// LogInt is a whole number, of at least 1, whose ratios matter.
func LogInt(name string, low, high int) Typed[int] { return space.LogInt(name, low, high) }

// Bool is true or false.
func Bool(name string) Typed[bool] { return space.Bool(name) }

// Choice is one of the given values. Numbers are ordered by size, and other values are unordered.
func Choice[T Value](name string, values ...T) Typed[T] { return space.Choice(name, values...) }

// Lists is one of the given lists. Their items are numbers, text, bools, or lists again.
func Lists[E any](name string, values ...[]E) ListChoice[E] { return space.Lists(name, values...) }

// ParseRule reads a rule about the parameters, as config.yaml would write it.
func ParseRule(text string, params []Spec) (Rule, error) { return space.ParseRule(text, params) }

// ParseCondition is ParseRule for a Spec's When.
func ParseCondition(text string, params []Spec) (Rule, error) {
	return space.ParseCondition(text, params)
}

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
