package main

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/score"
)

// A method states a problem to the search.
type method struct {
	objectives func(targets []float64) []bayesopt.Objective
	metrics    func(values, targets, tolerances []float64) bayesopt.Metrics
}

var matching = method{
	objectives: func(targets []float64) (objectives []bayesopt.Objective) {
		for j, target := range targets {
			objectives = append(objectives, bayesopt.Match(fmt.Sprint("y", j), target))
		}
		return objectives
	},
	metrics: func(values, _, _ []float64) bayesopt.Metrics {
		metrics := bayesopt.Metrics{}
		for j, value := range values {
			metrics[fmt.Sprint("y", j)] = value
		}
		return metrics
	},
}

// minimizing gets several targets as one distance, which is also what both methods are scored by.
var minimizing = method{
	objectives: func([]float64) []bayesopt.Objective { return []bayesopt.Objective{{Name: "distance"}} },
	metrics: func(values, targets, tolerances []float64) bayesopt.Metrics {
		return bayesopt.Metrics{"distance": distance(values, targets, tolerances)}
	},
}

// distance is Euclidean, in tolerances.
func distance(values, targets, tolerances []float64) (total float64) {
	for j, value := range values {
		total = math.Hypot(total, (value-targets[j])/tolerances[j])
	}
	return total
}

func (p problem) progress(m method) score.Curve {
	var runs []score.Run
	for seed := range *seedCount {
		runs = append(runs, p.run(m, uint64(*firstSeed+seed)))
	}
	return score.Progress(runs, 1, math.Inf(1))
}

// run gives the true distance of each trial of a campaign, less the least that there is.
func (p problem) run(m method, seed uint64) score.Run {
	ctx := context.Background()
	rng := rand.New(rand.NewPCG(seed, 0))
	targets := p.drawTargets(rng)
	objectives := m.objectives(targets)
	for j := range objectives {
		objectives[j].Noisy = p.noise > 0
	}
	study := fatal.Must(bayesopt.Open(ctx, p.space(), bayesopt.Options{Seed: seed + 1, Objectives: objectives}))

	regrets := score.NewRun(p.budget)
	isSolved := func(regret float64) bool { return regret <= 1 }
	for done := 0; done < p.budget && !slices.ContainsFunc(regrets, isSolved); {
		var trials []bayesopt.Trial
		for range min(*batchSize, p.budget-done) {
			trials = append(trials, fatal.Must(study.Ask(ctx)))
		}
		for _, trial := range trials {
			values := p.measure(p.coordinates(trial.Point))
			regrets[done] = distance(values, targets, p.tolerances) - p.nearest/p.tolerances[0]
			done++
			for j := range values {
				values[j] += p.noise * p.tolerances[j] * rng.NormFloat64()
			}
			result := bayesopt.Result{Metrics: m.metrics(values, targets, p.tolerances)}
			fatal.Check(study.Record(ctx, trial.Number, result))
		}
	}
	return regrets
}

func (p problem) drawTargets(rng *rand.Rand) []float64 {
	if p.targets != nil {
		return p.targets(rng)
	}
	u := make([]float64, len(p.params))
	for k, param := range p.params {
		u[k] = rng.Float64()
		if param.levels > 0 {
			u[k] = param.coordinate(rng.IntN(param.levels))
		}
	}
	return p.measure(u)
}

func (p problem) space() (space bayesopt.Space) {
	for k, param := range p.params {
		name := fmt.Sprint("x", k)
		switch {
		case param.levels == 0:
			space = append(space, bayesopt.Float(name, 0, 1))
		case param.isLabelled:
			space = append(space, bayesopt.Choice(name, labels[:param.levels]...))
		default:
			space = append(space, bayesopt.Int(name, 0, param.levels-1))
		}
	}
	return space
}

var labels = []string{"a", "b", "c", "d", "e", "f"}

func (p problem) coordinates(point bayesopt.Point) []float64 {
	u := make([]float64, len(p.params))
	for k, param := range p.params {
		switch value := point[fmt.Sprint("x", k)].(type) {
		case float64:
			u[k] = value
		case int:
			u[k] = param.coordinate(value)
		case string:
			u[k] = param.coordinate(slices.Index(labels, value))
		}
	}
	return u
}
