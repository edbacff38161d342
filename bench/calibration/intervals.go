package main

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/tune/tune/bayesopt"
)

// An intervalCase is a kind of noisy study, whose recommendation's interval should hold the truth.
type intervalCase struct {
	name string
	// A campaign has so many trials. Without any, the study is a sheet of random settings with so many rows each.
	trials, settings, rowsEach int
	// quirk is the deviation of what each setting adds of its own, which no smooth model explains.
	quirk float64
	// noise is the deviation of a run, as a share of its true value.
	noise float64
}

var intervalCases = []intervalCase{
	{name: "20 trials", trials: 20, noise: 0.1},
	{name: "20 trials, little noise", trials: 20, noise: 0.02},
	{name: "60 trials", trials: 60, noise: 0.1},
	{name: "60 trials, a rough program", trials: 60, noise: 0.1, quirk: 0.03},
	{name: "a sheet of 200 rows", settings: 200, rowsEach: 1, noise: 0.1},
	{name: "600 rough settings, three rows each", settings: 600, rowsEach: 3, noise: 0.1, quirk: 0.08},
	{name: "a sheet of 2,500 rows", settings: 2500, rowsEach: 1, noise: 0.1},
}

// intervalRows tell the study that there is noise, and draw a landscape of four parameters for each seed.
func intervalRows() []row {
	const event = "The 95% interval holds the truth"
	var rows []row
	for _, c := range intervalCases {
		rows = append(rows, row{name: "Noise; " + c.name, event: event, least: 0.9, most: 0.99, happens: c.holdsTruth})
	}
	return rows
}

var landscapeParams = []string{"a", "b", "c", "d"}

// newLandscape draws a time that has a valley in each of some parameters, and an interaction of two.
func newLandscape(rng *rand.Rand, quirk float64) func(bayesopt.Point) float64 {
	var centres, weights []float64
	for range landscapeParams {
		centres = append(centres, rng.Float64())
		weights = append(weights, 2*math.Pow(rng.Float64(), 2))
	}
	power := 1 + rng.Float64() // from a sharp valley to a round one
	salt := rng.Uint64()
	return func(p bayesopt.Point) float64 {
		logTime := 0.3 * math.Sin(4*p["a"].(float64)*p["b"].(float64))
		identity := salt
		for k, name := range landscapeParams {
			value := p[name].(float64)
			logTime += weights[k] * math.Pow(math.Abs(value-centres[k]), power)
			identity = 31*identity + math.Float64bits(value)
		}
		return math.Exp(logTime + quirk*rand.New(rand.NewPCG(identity, 1)).NormFloat64())
	}
}

// holdsTruth runs one study of the case, and reports whether its interval holds the recommendation's true value.
func (c intervalCase) holdsTruth(ctx context.Context, seed uint64) (bool, error) {
	rng := rand.New(rand.NewPCG(seed, 7))
	truth := newLandscape(rng, c.quirk)
	measure := func(_ context.Context, run bayesopt.Run) bayesopt.Result {
		return bayesopt.Result{Metrics: bayesopt.Metrics{"time": truth(run.Point) * (1 + c.noise*rng.NormFloat64())}}
	}
	var space bayesopt.Space
	for _, name := range landscapeParams {
		space = append(space, bayesopt.Float(name, 0, 1))
	}
	objectives := []bayesopt.Objective{{Name: "time", Noisy: true}}
	study, err := bayesopt.Open(ctx, space, bayesopt.Options{Seed: seed + 1, Trials: c.trials, Objectives: objectives})
	if err != nil {
		return false, err
	}
	if c.trials > 0 {
		err = study.Optimize(ctx, measure)
	} else {
		_, err = study.Import(ctx, c.sheet(ctx, rng, measure))
	}
	if err != nil {
		return false, err
	}
	best, err := study.Best(ctx)
	if err != nil {
		return false, err
	}
	return best.Estimate.Low <= truth(best.Point) && truth(best.Point) <= best.Estimate.High, nil
}

func (c intervalCase) sheet(ctx context.Context, rng *rand.Rand, measure bayesopt.Evaluator) []bayesopt.Entry {
	var rows []bayesopt.Entry
	for range c.settings {
		setting := bayesopt.Point{}
		for _, name := range landscapeParams {
			setting[name] = rng.Float64()
		}
		for range c.rowsEach {
			result := measure(ctx, bayesopt.Run{Point: setting})
			result.Point = setting
			rows = append(rows, bayesopt.Entry{Result: result})
		}
	}
	return rows
}
