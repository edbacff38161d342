package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/trials/problems"
)

func space(p problems.Problem) (space bayesopt.Space) {
	for _, param := range p.Params {
		spec := bayesopt.Spec{
			Name: param.Name, Kind: bayesopt.Kind(param.Type), Min: param.Min, Max: param.Max, Log: param.Log, Ordered: param.Ordered,
		}
		for _, v := range param.Values {
			spec.Values = append(spec.Values, v)
		}
		if param.Parent != "" {
			spec.When = &bayesopt.Rule{Holds: bayesopt.Choice(param.Parent, "").Is(param.Under...)}
		}
		space = append(space, spec)
	}
	return space
}

// campaign asks for a batch of trials at a time. It returns each trial's regret, and the mean time of a suggestion.
// Unless it is to be whole, it ends once the problem is solved, as further trials cannot change its score.
func campaign(suite problems.Suite, name string, seed, batch int, whole bool, options bayesopt.Options) (regrets []float64, each time.Duration) {
	ctx := context.Background()
	p, evaluate := suite.Instance(name, seed)
	options.Seed = uint64(seed) + 1
	for i := range p.Objectives + p.Constraints {
		if metric := fmt.Sprint("y", i); i < p.Objectives {
			options.Objectives = append(options.Objectives, bayesopt.Objective{Name: metric})
		} else {
			options.Constraints = append(options.Constraints, bayesopt.AtMost(metric, 0))
		}
	}
	study := must(bayesopt.Open(ctx, space(p), options))
	for len(regrets) < p.Budget && (whole || !slices.ContainsFunc(regrets, func(r float64) bool { return r <= p.Tolerance })) {
		start, trials := time.Now(), make([]bayesopt.Trial, min(batch, p.Budget-len(regrets)))
		for i := range trials {
			trials[i] = must(study.Ask(ctx))
		}
		each += time.Since(start)
		for _, t := range trials {
			setting, result := problems.Setting{}, bayesopt.Result{Metrics: bayesopt.Metrics{}}
			for name, value := range t.Point {
				setting[name] = fmt.Sprint(value)
			}
			outcomes, regret := evaluate(setting)
			if regrets = append(regrets, regret); outcomes == nil {
				result.Err = errors.New("crashed")
			}
			for i, v := range outcomes {
				result.Metrics[fmt.Sprint("y", i)] = v
			}
			must(0, study.Record(ctx, t.Number, result))
		}
	}
	return append(regrets, slices.Repeat([]float64{math.NaN()}, p.Budget-len(regrets))...), each / time.Duration(len(regrets))
}

// byRound gives the best regret of each batch.
func byRound(regrets []float64, batch int) (rounds []float64) {
	for round := range slices.Chunk(regrets, batch) {
		best := math.NaN()
		for _, regret := range round {
			if !(best <= regret) && !math.IsNaN(regret) {
				best = regret
			}
		}
		rounds = append(rounds, best)
	}
	return rounds
}
