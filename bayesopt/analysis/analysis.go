// Package analysis tells what a study's trials show: which to recommend, what to expect of other settings,
// which parameters matter, and what to do next.
//
// All of it is a function of a snapshot. Where a function takes a kernel for its model, nil is the default one.
package analysis

import (
	"context"
	"errors"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/kernels"
)

// An Analysis is what a study's trials show about its first objective. What needs a model is
// empty while there are too few of them. AnalyzeMetrics tells of the other objectives, and of the constraints.
type Analysis struct {
	// Best is nil if no trial has succeeded. Unless Feasible is set, it is only the nearest.
	Best     *Recommendation
	Feasible bool
	// Context names the study's context parameters. With any, no trial is the Best, and there are no Effects.
	Context []string

	// Importances has the most important first. Unless the objective is exact, it has only the parameters whose effects
	// stand out from the noise.
	Importances []Importance
	Effects     []Effect // in the same order
	Contour     *Contour

	// Checks compare trials with what the model predicts without them, and Agreement is the
	// correlation of their ranks: 1 where the model puts them in the right order, and 0 where it knows nothing.
	Checks    []Check
	Agreement float64
	// Noise is the standard deviation of a measurement near the best, or 0 if none was found.
	Noise float64
	// Drift is nil unless the results move with time.
	Drift *Drift

	// Sources tells how much each earlier study helps, in the definition's order.
	Sources []SourceHelp

	Advice []Advice
}

// Analyze tells what matters, how far to trust the model, and what to do next.
func Analyze(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Analysis, error) {
	a, _ := analyze(ctx, newAnalyzer(ctx, study, kernel, firstObjective))
	return a, ctx.Err()
}

// analyze also gives the part that is about the objective's model.
func analyze(ctx context.Context, objective *analyzer) (Analysis, MetricAnalysis) {
	study := objective.study
	var a Analysis
	var m MetricAnalysis
	switch best, err := recommend(ctx, objective); {
	case checkComparable(study) != nil:
		a.Context = study.Encoding.Context()
		m = objective.assess(ctx)
	case err == nil || errors.Is(err, ErrInfeasible):
		a.Best = &best
		a.Feasible = err == nil
		m = objective.assess(ctx)
		objective.vary(&m, best.Number-1)
	}
	a.Importances, a.Effects, a.Contour = m.Importances, m.Effects, m.Contour
	a.Checks, a.Agreement, a.Noise, a.Drift = m.Checks, m.Agreement, m.Noise, m.Drift
	a.Sources = sourceHelps(ctx, study)
	a.Advice = advise(study, a)
	return a, m
}
