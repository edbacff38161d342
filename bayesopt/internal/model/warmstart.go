package model

import (
	"context"
	"math"

	"github.com/tune/tune/surrogate"
)

// A warmStart is a surrogate.Optimizer that goes on for a few steps from where the last one ended.
type warmStart struct {
	ties
	logs       *[]float64 // where it starts, if they suit the problem, and where it ends
	warm, cold int        // its evaluations if they do, and if not
}

const (
	// likelihoodTolerance is a gain in nats that would not change a suggestion.
	likelihoodTolerance = 0.1
	// keptPrecision keeps the memo short.
	keptPrecision = 1e3
)

// Minimize implements surrogate.Optimizer.
func (w warmStart) Minimize(ctx context.Context, all surrogate.Problem) ([]float64, error) {
	problem, evaluations := w.free(all), w.cold
	if len(*w.logs) == len(problem.Start) {
		problem.Start, evaluations = *w.logs, w.warm
	}
	logs := problem.Start
	if evaluations > 0 {
		var err error
		logs, err = surrogate.LBFGS{Evaluations: evaluations, Tolerance: likelihoodTolerance}.Minimize(ctx, problem)
		if err != nil {
			return nil, err
		}
	}
	*w.logs = make([]float64, len(logs))
	for i, v := range logs {
		(*w.logs)[i] = math.Round(v*keptPrecision) / keptPrecision
	}
	return w.expand(logs), nil
}
