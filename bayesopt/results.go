package bayesopt

import (
	"context"

	"github.com/tune/tune/bayesopt/analysis"
)

// Best recommends a complete, feasible trial by the first objective: the best measured or, where noise is known, one
// that fresh runs have confirmed, or else the one that the model is surest is good. If the defaults are as good, it
// is they. Trials outside today's space come into question only if none is inside.
// With context parameters no trial is the best, and the error is ErrNoContext: see BestIn.
func (s *Study) Best(ctx context.Context) (Recommendation, error) {
	return analysis.Best(ctx, s.Snapshot(), s.options.Kernel)
}

// Noise tells whether the first objective is known to be exact or noisy, and how much its runs scatter.
func (s *Study) Noise() Noise { return analysis.NoiseOf(s.Snapshot()) }

// Front returns the feasible trials that no other beats in every objective, from the best in the first objective on.
func (s *Study) Front() ([]Trial, error) { return analysis.Front(s.Snapshot()) }

// Predict estimates each objective and each constrained metric at the given settings. A metric that has always had
// the same value is estimated at that value everywhere, and a formula of the parameters alone is computed.
func (s *Study) Predict(ctx context.Context, points ...Point) ([]map[string]Estimate, error) {
	return analysis.Predict(ctx, s.Snapshot(), s.options.Kernel, points...)
}

// Analyze tells what matters, how far to trust the model, and what to do next.
func (s *Study) Analyze(ctx context.Context) (Analysis, error) {
	return analysis.Analyze(ctx, s.Snapshot(), s.options.Kernel)
}

// AnalyzeMetrics is Study.Analyze, and also analyzes each objective and each constrained metric.
func AnalyzeMetrics(ctx context.Context, s *Study) (Analysis, []MetricAnalysis, error) {
	return analysis.AnalyzeMetrics(ctx, s.Snapshot(), s.options.Kernel)
}

// The types of what a study's trials show. Package analysis documents their fields.
type (
	// A Recommendation is the trial whose setting is best to use.
	Recommendation = analysis.Recommendation
	// A Verdict says what has been shown of a recommendation.
	Verdict = analysis.Verdict
	// A VerdictKind tells how a recommendation compares with the defaults.
	VerdictKind = analysis.VerdictKind
	// Noise is what is known of the first objective's noise.
	Noise = analysis.Noise
	// A NoiseKind tells whether the same setting gives the same result.
	NoiseKind = analysis.NoiseKind
	// An Estimate is the model's belief about a metric's true value, with a 95% interval.
	Estimate = analysis.Estimate
	// A WorkloadResult is a recommendation's value and gain on one workload.
	WorkloadResult = analysis.WorkloadResult
	// An Analysis is what a study's trials show about its first objective.
	Analysis = analysis.Analysis
	// A MetricAnalysis is what a model shows of an objective or a constrained metric.
	MetricAnalysis = analysis.MetricAnalysis
	// An Importance holds a parameter's Sobol indices.
	Importance = analysis.Importance
	// An Effect is a metric as one parameter varies.
	Effect = analysis.Effect
	// A Contour is a metric as the two most important parameters vary.
	Contour = analysis.Contour
	// A Check is a trial's value beside the model's prediction from the other trials.
	Check = analysis.Check
	// A SourceHelp tells how far a study trusts one of its sources.
	SourceHelp = analysis.SourceHelp
	// A Drift is a change of the results with time.
	Drift = analysis.Drift
	// Advice is a finding that a user might act on.
	Advice = analysis.Advice
	// An AdviceKind names a finding.
	AdviceKind = analysis.AdviceKind
)

// The kinds of verdict.
const (
	ExactGain      = analysis.ExactGain
	ConfirmedGain  = analysis.ConfirmedGain
	Unconfirmed    = analysis.Unconfirmed
	DefaultsAsGood = analysis.DefaultsAsGood
	NotCompared    = analysis.NotCompared
)

// The kinds of noise.
const (
	Unsettled = analysis.Unsettled
	Exact     = analysis.Exact
	Noisy     = analysis.Noisy
)

// The findings.
const (
	OnBound         = analysis.OnBound
	BetterOutside   = analysis.BetterOutside
	NoiseExceeds    = analysis.NoiseExceeds
	Converged       = analysis.Converged
	FailuresCluster = analysis.FailuresCluster
	Flat            = analysis.Flat
	Drifting        = analysis.Drifting
	Inconclusive    = analysis.Inconclusive
	PoorModel       = analysis.PoorModel
)

var (
	// ErrNoResult reports that no trial has succeeded.
	ErrNoResult = analysis.ErrNoResult
	// ErrInfeasible reports that every trial breaks a constraint, as measured or in fresh runs.
	// The nearest comes with it.
	ErrInfeasible = analysis.ErrInfeasible
	// ErrTooFew reports that there are too few results to model.
	ErrTooFew = analysis.ErrTooFew
)
