// Match counts how many times fewer trials it takes to match a value than to minimize the distance from it.
//
// Usage: match [flags] [development | held-out | PROBLEM]...
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/trials/score"
)

var (
	firstSeed = flag.Int("first", 0, "the first seed")
	seedCount = flag.Int("seeds", 20, "instances of each problem")
	batchSize = flag.Int("batch", 1, "run this many trials at a time")
)

// speedupCap bounds a problem's ratio both ways, so that no one problem decides the mean.
const speedupCap = 4

func main() {
	flag.Parse()
	for _, name := range flag.Args() {
		var ratios []float64
		for _, p := range problemsNamed(name) {
			ours, theirs := p.progress(matching), p.progress(minimizing)
			lead := score.LogLead(ours, theirs, theirs.SecondHalf()) - score.LogLead(theirs, ours, ours.SecondHalf())
			ratio := score.Capped(lead/2, speedupCap)
			ratios = append(ratios, ratio)
			fmt.Printf("%-20s %.2f  ends %.3g tolerances away, against %.3g\n",
				p.name, ratio, math.Exp(ours.Final()), math.Exp(theirs.Final()))
		}
		fmt.Printf("%-20s %.2f\n", "geometric mean", stat.GeometricMean(ratios, nil))
	}
}

func problemsNamed(name string) []problem {
	suites := map[string][]problem{"development": development, "held-out": heldOut}
	for _, p := range slices.Concat(development, heldOut) {
		suites[p.name] = []problem{p}
	}
	if suites[name] == nil {
		log.Fatalf("there is no %s", name)
	}
	return suites[name]
}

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
	study := must(bayesopt.Open(ctx, p.space(), bayesopt.Options{Seed: seed + 1, Objectives: objectives}))

	regrets := score.NewRun(p.budget)
	isSolved := func(regret float64) bool { return regret <= 1 }
	for done := 0; done < p.budget && !slices.ContainsFunc(regrets, isSolved); {
		var trials []bayesopt.Trial
		for range min(*batchSize, p.budget-done) {
			trials = append(trials, must(study.Ask(ctx)))
		}
		for _, trial := range trials {
			values := p.measure(p.coordinates(trial.Point))
			regrets[done] = distance(values, targets, p.tolerances) - p.nearest/p.tolerances[0]
			done++
			for j := range values {
				values[j] += p.noise * p.tolerances[j] * rng.NormFloat64()
			}
			check(study.Record(ctx, trial.Number, bayesopt.Result{Metrics: m.metrics(values, targets, p.tolerances)}))
		}
	}
	return regrets
}

func (p problem) drawTargets(rng *rand.Rand) []float64 {
	if p.targets != nil {
		return p.targets(rng)
	}
	u := make([]float64, len(p.levels))
	for k, levels := range p.levels {
		u[k] = rng.Float64()
		if count := max(levels, -levels); count > 0 {
			u[k] = float64(rng.IntN(count)) / float64(count-1)
		}
	}
	return p.measure(u)
}

func (p problem) space() (space bayesopt.Space) {
	for k, levels := range p.levels {
		name := fmt.Sprint("x", k)
		switch {
		case levels == 0:
			space = append(space, bayesopt.Float(name, 0, 1))
		case levels > 0:
			space = append(space, bayesopt.Int(name, 0, levels-1))
		default:
			space = append(space, bayesopt.Choice(name, labels[:-levels]...))
		}
	}
	return space
}

var labels = []string{"a", "b", "c", "d", "e", "f"}

func (p problem) coordinates(point bayesopt.Point) []float64 {
	u := make([]float64, len(p.levels))
	for k, levels := range p.levels {
		switch value := point[fmt.Sprint("x", k)].(type) {
		case float64:
			u[k] = value
		case int:
			u[k] = float64(value) / float64(levels-1)
		case string:
			u[k] = float64(slices.Index(labels, value)) / float64(-levels-1)
		}
	}
	return u
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
