package main

import (
	"context"
	"math/rand/v2"

	"github.com/tune/tune/bayesopt"
)

// campaignTrials is short, which is where luck counts most.
const campaignTrials = 20

// The parameters of every program. Each has a default, so that there is a baseline.
var (
	paramX = bayesopt.Float("x", 0, 1).Default(0.1)
	paramY = bayesopt.Float("y", 0, 1).Default(0.5)
	paramZ = bayesopt.Float("z", 0, 1).Default(0.5)
)

// A program gives a value to maximize. It is told how many runs there have been before, of any kind.
type program func(p bayesopt.Point, earlierRuns int, random *rand.Rand) float64

// campaign does what tune run does, and is told nothing about noise. Its runs take no time, so it may make all those
// that end a campaign.
func campaign(ctx context.Context, seed uint64, run program) (*bayesopt.Study, error) {
	study, err := bayesopt.Open(ctx, bayesopt.Space{paramX, paramY, paramZ}, bayesopt.Options{
		Objectives: []bayesopt.Objective{{Name: "value", Maximize: true}},
		Trials:     campaignTrials,
		Seed:       seed,
	})
	if err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	runs := 0
	evaluate := func(_ context.Context, r bayesopt.Run) bayesopt.Result {
		value := run(r.Point, runs, random)
		runs++
		return bayesopt.Result{Metrics: bayesopt.Metrics{"value": value}}
	}
	if err := study.Optimize(ctx, evaluate); err != nil {
		return nil, err
	}
	return study, study.Conclude(ctx, evaluate)
}

// claimsGain tells of each seed whether a program's campaign ends in "better than the defaults".
func claimsGain(run program) func(context.Context, uint64) (bool, error) {
	return func(ctx context.Context, seed uint64) (bool, error) {
		study, err := campaign(ctx, seed, run)
		if err != nil {
			return false, err
		}
		best, err := study.Best(ctx)
		return best.Verdict.ShowsGain(), err
	}
}
