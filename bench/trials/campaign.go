package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bench/internal/fatal"
	"github.com/tune/tune/bench/trials/score"
)

// A campaign is one run of the search on one instance of a problem.
type campaign struct {
	name  string
	seed  int
	space bayesopt.Space

	// evaluate gives the objectives and then the constraints, or no outcomes if the trial crashes.
	evaluate    func(bayesopt.Point) (outcomes []float64, regret float64)
	objectives  int
	constraints int

	budget    int
	tolerance float64 // the campaign ends at a regret this small, as further trials cannot change its score
	batch     int     // how many trials run at a time
	atRandom  bool    // random draws take the place of the search
}

// A result is what a campaign found.
type result struct {
	regrets        score.Run
	suggestionTime time.Duration // the mean
}

// runAll runs a campaign on each core at a time, and returns their results in order.
func runAll(campaigns []campaign) []result {
	results := make([]result, len(campaigns))
	busyCores := make(chan struct{}, runtime.GOMAXPROCS(0))
	var running sync.WaitGroup
	for i, c := range campaigns {
		busyCores <- struct{}{}
		running.Go(func() {
			results[i] = c.run()
			<-busyCores
		})
	}
	running.Wait()
	return results
}

func (c campaign) run() result {
	ctx := context.Background()
	study := fatal.Must(bayesopt.Open(ctx, c.space, c.options()))
	regrets := score.NewRun(c.budget)
	var settings []bayesopt.Point
	var asking time.Duration

	for len(settings) < c.budget && !slices.ContainsFunc(regrets, c.isSolved) {
		start := time.Now()
		trials := ask(ctx, study, min(c.batch, c.budget-len(settings)))
		asking += time.Since(start)
		if len(trials) == 0 {
			break
		}
		for _, trial := range trials {
			outcomes, regret := c.evaluate(trial.Point)
			fatal.Check(study.Record(ctx, trial.Number, resultOf(outcomes)))
			regrets[len(settings)] = regret
			settings = append(settings, trial.Point)
		}
	}
	if *trace {
		fmt.Print(c.trace(settings, regrets))
	}
	return result{regrets: regrets, suggestionTime: asking / time.Duration(len(settings))}
}

func (c campaign) isSolved(regret float64) bool {
	return regret <= c.tolerance
}

// ask returns a number of trials, or fewer if the space runs out of settings.
func ask(ctx context.Context, study *bayesopt.Study, count int) []bayesopt.Trial {
	var trials []bayesopt.Trial
	for range count {
		trial, err := study.Ask(ctx)
		if errors.Is(err, bayesopt.ErrExhausted) {
			break
		}
		fatal.Check(err)
		trials = append(trials, trial)
	}
	return trials
}

func resultOf(outcomes []float64) bayesopt.Result {
	if outcomes == nil {
		return bayesopt.Result{Err: errors.New("crashed")}
	}
	metrics := bayesopt.Metrics{}
	for i, outcome := range outcomes {
		metrics[metricName(i)] = outcome
	}
	return bayesopt.Result{Metrics: metrics}
}

// trace writes a table of the trials. A star marks each that beats all before it.
func (c campaign) trace(settings []bayesopt.Point, regrets score.Run) string {
	marks := make([]string, len(regrets))
	for i := range regrets.Improvements() {
		marks[i] = "*"
	}

	var text strings.Builder
	fmt.Fprintf(&text, "%s, seed %d, tolerance %g\n", c.name, c.seed, c.tolerance)
	out := newColumns(&text)
	fmt.Fprint(out, "trial\tregret")
	for _, param := range c.space {
		fmt.Fprintf(out, "\t%s", param.Spec().Name)
	}
	for i, setting := range settings {
		fmt.Fprintf(out, "\n%d%s\t%.4g", i+1, marks[i], regrets[i])
		for _, param := range c.space {
			fmt.Fprintf(out, "\t%s", brief(setting[param.Spec().Name]))
		}
	}
	fmt.Fprint(out, "\n\n")
	fatal.Check(out.Flush())
	return text.String()
}

// brief writes a parameter's value, or a dash for an inactive one.
func brief(value any) string {
	switch value.(type) {
	case nil:
		return "-"
	case float64:
		return fmt.Sprintf("%.5g", value)
	default:
		return fmt.Sprint(value)
	}
}
