package analysis

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/internal/xslices"
)

var (
	// ErrNoResult reports that no trial has succeeded.
	ErrNoResult = errors.New("no trial has succeeded")
	// ErrInfeasible reports that every trial breaks a constraint, as measured or in fresh runs.
	// The nearest comes with it.
	ErrInfeasible = errors.New("no trial keeps the constraints")
)

// Front returns the Pareto front: the feasible trials that no other beats in every objective, from the best in
// the first objective on. Like Best, it heeds the Faults that fresh runs have found.
func Front(study *history.Snapshot) ([]history.Trial, error) {
	indexes, err := gatherEvidence(study).candidates()
	var front []history.Trial
	for _, i := range undominated(study, indexes) {
		front = append(front, study.Trials[i].Clone())
	}
	return front, err
}

func undominated(study *history.Snapshot, among []int) []int {
	return history.Undominated(among, func(i int) []float64 {
		return study.Observations[i].Outcomes[:len(study.Definition.Objectives)]
	})
}

// candidates indexes the trials that may be recommended. With ErrInfeasible, there is one: the nearest.
func (e evidence) candidates() ([]int, error) {
	study := e.study
	if err := checkComparable(study); err != nil {
		return nil, err
	}
	measured := measuredTrials(study)
	if len(measured) == 0 {
		return nil, ErrNoResult
	}
	asMeasured := func(i int) *history.Observation { return study.Observations[i] }
	seemFeasible := xslices.Filter(measured, func(i int) bool { return asMeasured(i).Feasible })
	if len(seemFeasible) == 0 {
		return []int{nearestToFeasible(study, measured, asMeasured)}, ErrInfeasible
	}
	feasible := xslices.Filter(seemFeasible, e.isFeasible)
	if len(feasible) == 0 {
		return []int{nearestToFeasible(study, seemFeasible, e.observeAfresh)}, ErrInfeasible
	}
	inside := prefer(feasible, func(i int) bool {
		return !study.Observations[i].Outside || study.Trials[i].IsAt(study.Encoding.Baseline())
	})
	return prefer(inside, func(i int) bool { return !e.isUnfit(i) }), nil
}

// prefer keeps the trials that pass a test, unless that would leave none.
func prefer(among []int, passes func(int) bool) []int {
	if passing := xslices.Filter(among, passes); len(passing) > 0 {
		return passing
	}
	return among
}

// nearestToFeasible finds the trial that breaks the constraints least, each in terms of the trials' median
// distance from its bound.
func nearestToFeasible(study *history.Snapshot, among []int, observe func(int) *history.Observation) int {
	violations := make([]float64, len(study.Trials))
	for outcome, spec := range study.Outcomes {
		if spec.Role != history.Bounded {
			continue
		}
		var distances []float64
		for _, i := range among {
			distances = append(distances, math.Abs(observe(i).Outcomes[outcome]))
		}
		scale := history.Median(distances)
		for _, i := range among {
			violations[i] += violation(observe(i).Outcomes[outcome], scale)
		}
	}
	return argmin(among, func(i int) float64 { return violations[i] })
}

// violation scales the amount by which a constraint is exceeded.
func violation(excess, scale float64) float64 {
	switch {
	case math.IsNaN(excess): // it was not measured
		return math.Inf(1)
	case excess <= 0:
		return 0
	case scale > 0:
		return excess / scale
	default:
		return 1
	}
}

// measuredTrials indexes the trials that ran to their end and gave all the objectives.
func measuredTrials(study *history.Snapshot) []int {
	var measured []int
	for i, observation := range study.Observations {
		if observation.Measured {
			measured = append(measured, i)
		}
	}
	return measured
}

// bestMeasured is the first of some trials that has the best value of the first objective.
func bestMeasured(study *history.Snapshot, among []int) int {
	return argmin(among, func(i int) float64 { return study.Observations[i].Outcomes[firstObjective] })
}

func argmin(indexes []int, value func(int) float64) int {
	return slices.MinFunc(indexes, func(a, b int) int { return cmp.Compare(value(a), value(b)) })
}
