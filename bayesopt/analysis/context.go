package analysis

// This file is about studies with context parameters. No trial of one is the best, as each had its own context.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/internal/errs"
)

var errNoneExpected = errs.Mark(
	errors.New("no setting is expected to keep the constraints in this context"), ErrInfeasible)

// WithSettledNoise gives a study as the models of this package see it: what was measured of the first objective's
// noise stands as declared.
func WithSettledNoise(study *history.Snapshot) *history.Snapshot {
	return withSettledNoise(study, firstObjective, NoiseOf(study).Kind)
}

// BestPredicted indexes the predictions that keep the constraints, and that no other beats in every objective.
// If none keeps them, it gives the last with ErrInfeasible.
func BestPredicted(study *history.Snapshot, predictions []map[string]Estimate) ([]int, error) {
	objectives := len(study.Definition.Objectives)
	outcomes := make([][]float64, len(predictions))
	var feasible []int
	for i, predicted := range predictions {
		for _, spec := range study.Outcomes {
			outcomes[i] = append(outcomes[i], spec.FromMetric(predicted[spec.Metric].Value))
		}
		if !slices.ContainsFunc(outcomes[i][objectives:], func(excess float64) bool { return excess > 0 }) {
			feasible = append(feasible, i)
		}
	}
	if len(feasible) == 0 {
		return []int{len(predictions) - 1}, errNoneExpected
	}
	return history.Undominated(feasible, func(i int) []float64 { return outcomes[i][:objectives] }), nil
}

// checkComparable tells that a study's trials cannot be ranked, if it has context parameters.
func checkComparable(study *history.Snapshot) error {
	if err := study.Encoding.CheckContext(nil); err != nil {
		names := strings.Join(study.Encoding.Context(), " and ")
		return fmt.Errorf("the best setting depends on %s: %w", names, err)
	}
	return nil
}
