package analysis

import (
	"context"
	"slices"
	"sync"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/kernels"
)

// A Recommendation is the trial whose setting is best to use.
type Recommendation struct {
	history.Trial
	// Estimate is the model's, which is a better guide than a lucky measurement. It is nil without noise.
	Estimate *Estimate
	// Luckier is the trial that measured best, if the model puts that down to noise.
	Luckier *history.Trial
	// Baseline is the first complete trial at the defaults, if there is one.
	Baseline *history.Trial
	// Confirmed is the latest of the trial's Confirmations that is of today's defaults and program, if there is one.
	Confirmed *history.Confirmation
	// Workloads has its value and its gain on each workload, if there are any.
	Workloads []WorkloadResult
	// Outside tells that today's ranges and rules exclude this trial, and every other that could be recommended.
	Outside bool
}

// Best recommends a complete, feasible trial by the first objective: the best measured or, under noise, the one
// that the model is surest is good. Trials outside today's space come into question only if none is inside.
func Best(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Recommendation, error) {
	return recommend(ctx, study, objectiveModel(ctx, study, kernel))
}

// A lazyModel fits a posterior when it is first called.
type lazyModel func() (*posterior, error)

func objectiveModel(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) lazyModel {
	return sync.OnceValues(func() (*posterior, error) { return fit(ctx, study, kernel, firstObjective) })
}

func recommend(ctx context.Context, study *history.Snapshot, fitted lazyModel) (Recommendation, error) {
	indexes, err := candidates(study)
	if len(indexes) == 0 {
		return Recommendation{}, err
	}
	measured := recommendation(study, bestMeasured(study, indexes))
	if err != nil {
		return measured, err
	}
	objective, err := fitted()
	if err != nil || !objective.isNoisy(ctx) { // a model that fails must not cost the user the result
		return measured, ctx.Err()
	}
	index, estimate := objective.Surest(indexes)
	surest := recommendation(study, index)
	surest.Estimate = new(objective.asMetric(estimate))
	if surest.Value() != measured.Value() {
		surest.Luckier = &measured.Trial
	}
	return surest, nil
}

// recommendation describes a chosen trial, as far as that needs no model.
func recommendation(study *history.Snapshot, index int) Recommendation {
	r := Recommendation{Trial: study.Trials[index].Clone(), Baseline: baselineTrial(study)}
	r.Workloads = ByWorkload(study.Definition, r.Trial, r.Baseline)

	// The chosen trial is infeasible only if all are. Then any that was measured could have been chosen.
	feasible := study.Observations[index].Feasible
	r.Outside = !slices.ContainsFunc(study.Observations, func(o *history.Observation) bool {
		return o.Measured && o.Feasible == feasible && !o.Outside
	})

	subject := study.Definition.Subject(r.Point, study.Encoding.Baseline())
	if confirmations := r.ConfirmationsOf(subject); len(confirmations) > 0 {
		r.Confirmed = &confirmations[len(confirmations)-1]
	}
	return r
}

// baselineTrial is a copy of the first complete trial at the defaults, or nil.
func baselineTrial(study *history.Snapshot) *history.Trial {
	for _, t := range study.Trials {
		if t.State == history.Complete && !t.Excluded && t.IsAt(study.Encoding.Baseline()) {
			return new(t.Clone())
		}
	}
	return nil
}
