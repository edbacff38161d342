// Package analysis tells what a study's trials show: which to recommend, what to expect of other settings,
// which parameters matter, and what to do next.
//
// All of it is a function of a snapshot. Where a function takes a kernel for its model, nil is the default one.
package analysis

import (
	"context"
	"errors"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/kernels"
)

// An Analysis is what a study's trials show about its first objective. What needs a model is
// empty while there are too few of them.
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

// leastToAnalyze is the fewest results from which importances would be more than the prior's.
const leastToAnalyze = 6

// Analyze tells what matters, how far to trust the model, and what to do next.
func Analyze(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Analysis, error) {
	fitted := objectiveModel(ctx, study, kernel)
	if checkComparable(study) != nil {
		return analyzeInContexts(ctx, study, fitted), ctx.Err()
	}
	best, err := recommend(ctx, study, fitted)
	a := Analysis{Feasible: err == nil}
	if a.Feasible || errors.Is(err, ErrInfeasible) {
		a.Best = &best
		objective, err := fitted()
		if err == nil && objective.Size() >= leastToAnalyze {
			a.explain(ctx, study, objective)
		}
	}
	a.Sources = sourceHelps(ctx, study)
	a.Advice = advise(study, a)
	return a, ctx.Err()
}

// explain fills in what needs a model.
func (a *Analysis) explain(ctx context.Context, study *history.Snapshot, objective *posterior) {
	best := a.Best.Number - 1
	a.Drift = objective.drift()
	a.Checks = crossValidate(study, objective)
	a.Agreement = rankCorrelation(a.Checks)

	if a.Best.Noise.Kind == Noisy {
		a.Noise = objective.Noise(study.Observations[best].X)
	}
	a.Importances = a.significant(ctx, study, objective, a.Best.Noise.Kind)
	a.Effects = effects(study, objective, best, a.Importances)
	a.Contour = contour(study, objective, best, a.Importances)
}

// significant gives the importances that stand out from the noise and the drift.
func (a *Analysis) significant(
	ctx context.Context, study *history.Snapshot, objective *posterior, noise NoiseKind,
) []Importance {
	if noise != Exact && !objective.HasSignal(ctx) {
		return nil
	}
	all := importances(study, objective)
	if noise != Noisy && a.Drift == nil {
		return all
	}
	least := objective.LeastImportance()
	return slices.DeleteFunc(all, func(i Importance) bool { return i.Total < least })
}
