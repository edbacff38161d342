package simplify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt/analysis"
	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
	"github.com/tune/tune/kernels"
)

var (
	// ErrSeveralObjectives reports a study that has no single gain to keep.
	ErrSeveralObjectives = errors.New("with several objectives there is no single gain to keep: " +
		"keep one, and bound the others under constraints")
	// ErrOutside reports that the recommendation may not be run.
	ErrOutside = errors.New("today's ranges and rules exclude every trial that could be simplified")
)

// A Plan is a search, as it began.
type Plan struct {
	history.SimplifyPlan
	// From is the trial that it starts from, and is to be stored with.
	From int
}

// Stored finds the plan that was made from today's definition and results.
func Stored(study *history.Snapshot) (Plan, bool) {
	var today string
	for _, t := range study.Trials {
		if t.SimplifyPlan == nil || !study.Definition.Feasible(*t) {
			continue
		}
		if today == "" {
			today = basis(study)
		}
		isRefuted := t.SimplifyPlan.Exact && analysis.NoiseOf(study).Kind == analysis.Noisy
		if t.SimplifyPlan.Basis == today && !isRefuted {
			return Plan{SimplifyPlan: *t.SimplifyPlan, From: t.Number}, true
		}
	}
	return Plan{}, false
}

// basis is a digest of all that calls for a new search when it changes. The search's own trials do not.
func basis(study *history.Snapshot) string {
	digest := sha256.New()
	encoder := json.NewEncoder(digest) // all of this has been stored, so it encodes
	d := study.Definition
	_ = encoder.Encode(history.Definition{ // as it is stored, where an empty list is the same as none
		Params:      d.Params,
		Rules:       d.Rules,
		Objectives:  d.Objectives,
		Constraints: d.Constraints,
		Formulas:    d.Formulas,
		Workloads:   d.Workloads,
		Setup:       d.Setup,
	})
	for _, t := range study.Trials {
		if t.Origin != history.FromSimplify && !t.Excluded && d.Measured(*t) {
			_ = encoder.Encode([]any{t.Point, t.Metrics})
		}
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

// NewPlan starts from the recommendation. The study must have a baseline. The kernel is nil for the default one.
func NewPlan(ctx context.Context, study *history.Snapshot, kernel kernels.Kernel) (Plan, error) {
	if len(study.Definition.Objectives) > 1 {
		return Plan{}, ErrSeveralObjectives
	}
	recommended, err := analysis.Best(ctx, study, kernel)
	if err != nil {
		return Plan{}, err
	}
	best := recommended.Contender() // under noise, fresh runs may show a gain that the trials have not
	c := newChanges(study, nil)
	for _, spec := range study.Definition.Params {
		c.order = append(c.order, spec.Name)
	}
	if !study.Encoding.Contains(best.Point) && len(without(study.Encoding.Objections(best.Point), c.excused)) > 0 {
		return Plan{}, ErrOutside
	}

	plan := Plan{From: best.Number}
	plan.Basis = basis(study)
	plan.After = len(study.Trials)
	noise := recommended.Noise.Kind
	plan.Noisy = noise == analysis.Noisy
	plan.Exact = noise == analysis.Exact
	if plan.Exact {
		plan.From = simplestTie(study, c, best)
	}
	plan.Order = likeliestFirst(ctx, study, kernel, c, study.Trials[plan.From-1].Point)
	return plan, ctx.Err()
}

// simplestTie is the number of the trial with the fewest changes among those that are just as good as the best.
func simplestTie(study *history.Snapshot, c changes, best history.Trial) int {
	loss := study.Definition.Objectives[0].Loss
	for i, t := range study.Trials {
		isTie := study.Observations[i].Eligible() && loss(t.Value()) == loss(best.Value())
		if isTie && len(c.list(t.Point)) < len(c.list(best.Point)) {
			best = *t
		}
	}
	return best.Number
}

// likeliestFirst sorts the parameters by what the model expects to be lost when each goes back to its default.
func likeliestFirst(
	ctx context.Context, study *history.Snapshot, kernel kernels.Kernel, c changes, start space.Point,
) []string {
	names := c.names(start)
	if len(names) < 2 {
		return c.order
	}
	settings := make([]space.Point, len(names))
	for i, name := range names {
		settings[i] = c.allowed(start, without(names, []string{name}))
	}
	predictions, err := analysis.Predict(ctx, study, kernel, settings...)
	if err != nil { // any order will do, with a few more runs
		return c.order
	}
	objective := study.Definition.Objectives[0]
	worth := map[string]float64{}
	for i, name := range names {
		worth[name] = objective.Loss(predictions[i][objective.Name].Value)
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(worth[b], worth[a]) })
	return slices.Concat(names, without(c.order, names))
}
