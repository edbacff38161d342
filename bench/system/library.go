package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt"
)

// A workload is a study of one kind, with random earlier trials.
type workload struct {
	kind string
	dim  int
}

func (w workload) space() (space bayesopt.Space) {
	first := bayesopt.Float("x0", 0, 1)
	for k := range w.dim {
		switch name := fmt.Sprint("x", k); {
		case w.kind == "categories":
			space = append(space, bayesopt.Choice(name, w.levels()...).Ordered(false))
		case w.kind == "conditions" && k%2 == 1:
			space = append(space, bayesopt.Float(name, 0, 1).When(func(p bayesopt.Point) bool { return first.Of(p) < 0.5 }))
		default:
			space = append(space, bayesopt.Float(name, 0, 1))
		}
	}
	return space
}

// levels are enough that even two parameters have more settings than there are trials.
func (w workload) levels() []float64 {
	return floats.Span(make([]float64, max(5, 800/w.dim/w.dim)), 0, 1)
}

func (w workload) measure(p bayesopt.Point) bayesopt.Result {
	metrics := bayesopt.Metrics{}
	for k := range w.dim {
		x, _ := p[fmt.Sprint("x", k)].(float64)
		metrics["a"] += math.Cos(4*x+float64(k)) / float64(1+k)
		metrics["b"] += (x - 0.3) * (x - 0.3) / float64(w.dim)
	}
	return bayesopt.Result{Metrics: metrics}
}

func (w workload) entries(count, seed int) (entries []bayesopt.Entry) {
	rng, levels := rand.New(rand.NewPCG(1, uint64(seed))), w.levels()
	for range count {
		p := bayesopt.Point{}
		for k := range w.dim {
			if p[fmt.Sprint("x", k)] = rng.Float64(); w.kind == "categories" {
				p[fmt.Sprint("x", k)] = levels[rng.IntN(len(levels))]
			}
		}
		entries = append(entries, bayesopt.Entry{Result: bayesopt.Result{Point: p, Metrics: w.measure(p).Metrics}})
	}
	return entries
}

func (w workload) open(trials int) *bayesopt.Study {
	options := bayesopt.Options{Seed: 1, Objectives: []bayesopt.Objective{{Name: "a"}}}
	switch w.kind {
	case "constraint":
		options.Constraints = []bayesopt.Constraint{bayesopt.AtMost("b", 0.12)}
	case "2 objectives":
		options.Objectives = append(options.Objectives, bayesopt.Objective{Name: "b"})
	}
	study := must(bayesopt.Open(ctx, w.space(), options))
	for ; trials > 0; trials -= 10_000 {
		must(study.Import(ctx, w.entries(min(trials, 10_000), trials)))
	}
	return study
}

func (w workload) step(study *bayesopt.Study) func() {
	return func() {
		trial := must(study.Ask(ctx))
		must(0, study.Record(ctx, trial.Number, w.measure(trial.Point)))
	}
}

func suggestions() {
	fmt.Println("ms for Ask and Record, after 100, 1,000 and 10,000 trials")
	for _, kind := range []string{"floats", "categories", "conditions", "constraint", "2 objectives"} {
		for _, dim := range []int{2, 20, 100} {
			fmt.Printf("%-13s %3d parameters", kind, dim)
			for _, trials := range []int{100, 1000, 10_000} {
				w := workload{kind, dim}
				step := w.step(w.open(trials))
				step()
				fmt.Printf("%8.1f", milliseconds(16, step))
			}
			fmt.Println()
		}
	}
}

func memory() {
	w := workload{"floats", 8}
	study := w.open(100_000)
	each := milliseconds(200, w.step(study))
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	fmt.Printf("100,000 trials of 8 parameters: %.0f MB from the system, %.1f ms a suggestion\n", float64(stats.Sys)/1e6, each)
}
