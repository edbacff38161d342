package bayesopt_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tune/tune/bayesopt"
	samplers "github.com/tune/tune/bayesopt/search"
	"github.com/tune/tune/internal/testenv/slow"
)

var wellSpace = bayesopt.Space{
	bayesopt.Float("a", 0, 1), bayesopt.Float("b", 0, 1), bayesopt.Float("c", 0, 1),
	bayesopt.Choice("kind", "p", "q", "r", "s"),
}

// well is lowest, at zero, near a corner and with the kind r.
func well(p bayesopt.Point) float64 {
	loss := 0.0
	for name, best := range map[string]float64{"a": 0.9, "b": 0.1} {
		loss += math.Abs(p[name].(float64) - best)
	}
	if p["kind"] != "r" {
		loss += 0.5
	}
	return loss
}

// relative is an earlier study of the well. It has wider bounds, other choices, no c, a parameter of its own,
// and a score of another name and scale to maximize.
func relative(seed uint64, results int, sign float64) bayesopt.Source {
	rng := rand.New(rand.NewPCG(seed, 0))
	source := bayesopt.Source{
		Name:       fmt.Sprint("earlier ", seed),
		Objectives: []bayesopt.Objective{{Name: "score", Maximize: true}},
	}
	for range results {
		kind := []string{"q", "r", "t"}[rng.IntN(3)]
		p := bayesopt.Point{"a": 1.2 * rng.Float64(), "b": rng.Float64(), "kind": kind, "own": rng.IntN(9)}
		score := 500 - sign*1000*math.Sqrt(well(p))
		source.Results = append(source.Results, bayesopt.Outcome{Point: p, Metrics: bayesopt.Metrics{"score": score}})
	}
	return source
}

func searchWell(t *testing.T, options bayesopt.Options) *bayesopt.Study {
	t.Helper()
	options.OnNotice = func(notice string) { t.Error(notice) }
	study, err := bayesopt.Open(t.Context(), wellSpace, options)
	if err != nil {
		t.Fatal(err)
	}
	err = study.Optimize(t.Context(), func(_ context.Context, run bayesopt.Run) bayesopt.Result {
		a := run.Point["a"].(float64)
		return bayesopt.Result{Metrics: bayesopt.Metrics{"value": well(run.Point), "size": a, "time": 1 - a}}
	})
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func meanBestOfWell(t *testing.T, trials int, sources func(seed uint64) []bayesopt.Source) float64 {
	t.Helper()
	const seeds = 8
	sum := 0.0
	for seed := range uint64(seeds) {
		study := searchWell(t, bayesopt.Options{Seed: seed + 1, Trials: trials, From: sources(seed)})
		best, err := study.Best(t.Context())
		if err != nil || len(study.Trials()) != trials {
			t.Fatalf("%d trials: %v", len(study.Trials()), err)
		}
		sum += best.Value()
	}
	return sum / seeds
}

func noSources(uint64) []bayesopt.Source { return nil }

func TestASourceWithAnotherSpaceAndScaleSavesTrials(t *testing.T) {
	informed := meanBestOfWell(t, 4, func(seed uint64) []bayesopt.Source {
		return []bayesopt.Source{relative(seed, 60, 1)}
	})
	if cold := meanBestOfWell(t, 8, noSources); informed > cold {
		t.Errorf("4 trials with a source get to %v, and 8 without to %v", informed, cold)
	}
}

func TestASourceThatMisleadsCostsLittle(t *testing.T) {
	slow.SkipIfShort(t)
	misled := meanBestOfWell(t, 25, func(seed uint64) []bayesopt.Source {
		return []bayesopt.Source{relative(seed, 60, -1)}
	})
	if cold := meanBestOfWell(t, 20, noSources); misled > cold {
		t.Errorf("25 misled trials get to %v, and 20 without a source to %v", misled, cold)
	}
}

func TestTheAnalysisTellsWhichSourceHelps(t *testing.T) {
	useless := relative(3, 60, 1)
	for i, result := range relative(4, 60, 1).Results {
		useless.Results[i].Metrics = result.Metrics
	}
	sources := []bayesopt.Source{relative(1, 500, 1), relative(2, 60, -1), useless}
	analysis, err := searchWell(t, bayesopt.Options{Seed: 1, Trials: 20, From: sources}).Analyze(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	good, backwards, random := analysis.Sources[0], analysis.Sources[1], analysis.Sources[2]
	if *good.Agreement < 0.7 || *backwards.Agreement > -0.5 || random.Weight > good.Weight/2 || good.Results != 120 {
		t.Errorf("agreements of %v and %v: %+v", *good.Agreement, *backwards.Agreement, analysis.Sources)
	}
}

func TestAStudyResumesTheSameWayWithoutItsSources(t *testing.T) {
	options := bayesopt.Options{Seed: 1, Trials: 12, From: []bayesopt.Source{relative(1, 200, 1), relative(2, 30, 1)}}
	unbroken := searchWell(t, options).Trials()

	options.Store = &bayesopt.MemoryStore{}
	for _, options.Trials = range []int{2, 7} {
		searchWell(t, options)
		options.From = nil
	}
	options.Trials = 12
	for i, trial := range searchWell(t, options).Trials() {
		if !maps.Equal(trial.Point, unbroken[i].Point) {
			t.Fatalf("trial %d has %v, and had %v", i+1, trial.Point, unbroken[i].Point)
		}
	}
}

func TestSourcesWorkWithConstraintsObjectivesNoiseAndBatches(t *testing.T) {
	source := relative(1, 80, 1)
	for i, r := range source.Results {
		a := r.Point["a"].(float64)
		source.Results[i].Metrics = bayesopt.Metrics{"value": well(r.Point), "size": a, "time": 1 - a}
	}
	study := searchWell(t, bayesopt.Options{
		Seed:        1,
		Trials:      16,
		Parallel:    4,
		From:        []bayesopt.Source{source},
		Objectives:  []bayesopt.Objective{{Name: "value", Noisy: true}, {Name: "time"}},
		Constraints: []bayesopt.Constraint{bayesopt.AtMost("size", 0.6)},
	})
	const bestFeasible = 0.3
	front, err := study.Front()
	if err != nil || front[0].Value() > bestFeasible+0.15 {
		t.Errorf("the front is %v: %v", front, err)
	}
}

func TestTheSearchLeavesAPlateauThatASourceHasLedItOnto(t *testing.T) {
	slow.SkipIfShort(t)
	// The source's best region is flat here.
	flat := func(_ context.Context, run bayesopt.Run) bayesopt.Result {
		return bayesopt.Result{Metrics: bayesopt.Metrics{"value": max(well(run.Point), 0.45)}}
	}
	ties := map[float64]int{}
	for _, weight := range []float64{0, samplers.DefaultConfig().PlateauWeight} {
		config := samplers.DefaultConfig()
		config.PlateauWeight = weight
		for seed := range uint64(4) {
			options := bayesopt.Options{Seed: seed + 1, Trials: 25, From: []bayesopt.Source{relative(seed, 60, 1)}}
			options.Sampler = samplers.GP{Config: &config}
			study := must(bayesopt.Open(t.Context(), wellSpace, options))
			check(t, study.Optimize(t.Context(), flat))
			for _, trial := range study.Trials() {
				if trial.Value() == 0.45 {
					ties[weight]++
				}
			}
		}
	}
	if with := ties[samplers.DefaultConfig().PlateauWeight]; with > ties[0]*3/4 {
		t.Errorf("trials on the plateau, by the weight: %v", ties)
	}
}
