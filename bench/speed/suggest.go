package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/tune/tune/bayesopt"
)

func suggestTasks() (tasks []task) {
	for _, n := range []int{50, 200, 1000} {
		tasks = append(tasks, task{Peer: "optuna-gp", Work: "suggest", N: n, Dim: 8, Calls: 20})
	}
	return append(tasks, task{Peer: "optuna-tpe", Work: "suggest", N: 10_000, Dim: 8, Calls: 20})
}

// objective is that of peers.py.
func objective(x []float64) float64 {
	sum := 2 * (x[0] - x[1]) * (x[0] - x[1])
	for i, v := range x {
		sum += math.Sin(5*v) / float64(i+1)
	}
	return sum
}

// timeSuggest takes the mean of consecutive calls of Ask and Tell after a first one, as the peer's side does.
func timeSuggest(t task, r reply) (float64, string) {
	ctx, space := context.Background(), bayesopt.Space{}
	for k := range t.Dim {
		space = append(space, bayesopt.Float(fmt.Sprint("x", k), 0, 1))
	}
	study := must(bayesopt.Open(ctx, space, bayesopt.Options{Seed: 1}))
	for i, x := range r.X {
		p := bayesopt.Point{}
		for k, v := range x {
			p[fmt.Sprint("x", k)] = v
		}
		must(0, study.Add(ctx, p, r.Y[i]))
	}
	steps := func(count int) float64 {
		start, x := time.Now(), make([]float64, t.Dim)
		for range count {
			trial := must(study.Ask(ctx))
			for k := range x {
				x[k] = trial.Point[fmt.Sprint("x", k)].(float64)
			}
			must(0, study.Tell(ctx, trial.Number, objective(x)))
		}
		return time.Since(start).Seconds() / float64(count)
	}
	first := steps(1)
	return steps(t.Calls), fmt.Sprintf("the first call took %.1f ms", 1e3*first)
}
