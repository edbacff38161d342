package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/internal/fatal"
)

func suggestTasks() []task {
	return []task{
		{Peer: "optuna-gp", Work: "suggest", N: 50, Dim: 8, Calls: 20},
		{Peer: "optuna-gp", Work: "suggest", N: 200, Dim: 8, Calls: 20},
		{Peer: "optuna-gp", Work: "suggest", N: 1000, Dim: 8, Calls: 20},
		{Peer: "optuna-tpe", Work: "suggest", N: 10_000, Dim: 8, Calls: 20},
	}
}

// objective is that of peers.py.
func objective(x []float64) float64 {
	sum := 2 * (x[0] - x[1]) * (x[0] - x[1])
	for i, coordinate := range x {
		sum += math.Sin(5*coordinate) / float64(i+1)
	}
	return sum
}

func axisName(axis int) string {
	return fmt.Sprint("x", axis)
}

// timeSuggest takes the mean of consecutive calls of Ask and Tell after a first one, as the peer's side does.
func timeSuggest(t task, r reply) timing {
	ctx := context.Background()
	study := studyOf(ctx, r.X, r.Y)
	meanSeconds := func(calls int) float64 {
		start := time.Now()
		for range calls {
			trial := fatal.Must(study.Ask(ctx))
			x := make([]float64, t.Dim)
			for axis := range x {
				x[axis] = trial.Point[axisName(axis)].(float64)
			}
			fatal.Check(study.Tell(ctx, trial.Number, objective(x)))
		}
		return time.Since(start).Seconds() / float64(calls)
	}
	first := meanSeconds(1)
	return timing{seconds: meanSeconds(t.Calls), remark: fmt.Sprintf("the first call took %.1f ms", 1e3*first)}
}

// studyOf opens a study on the unit cube that has some results.
func studyOf(ctx context.Context, points [][]float64, values []float64) *bayesopt.Study {
	var space bayesopt.Space
	for axis := range points[0] {
		space = append(space, bayesopt.Float(axisName(axis), 0, 1))
	}
	study := fatal.Must(bayesopt.Open(ctx, space, bayesopt.Options{Seed: 1}))
	for i, x := range points {
		setting := bayesopt.Point{}
		for axis, coordinate := range x {
			setting[axisName(axis)] = coordinate
		}
		fatal.Check(study.Add(ctx, setting, values[i]))
	}
	return study
}
