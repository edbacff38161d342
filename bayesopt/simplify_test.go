package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/simplify"
	"github.com/tune/tune/internal/testenv/slow"
)

// A flagged program has flags f0, f1 and so on, which are off by default. It counts its runs.
type flagged struct {
	value func(on func(int) bool) float64
	noise float64
	runs  int
}

func (f *flagged) evaluate(_ context.Context, run b.Run) b.Result {
	f.runs++
	value := f.value(func(i int) bool { return run.Point[fmt.Sprint("f", i)] == true })
	value *= 1 + f.noise*rand.New(rand.NewPCG(uint64(run.Seed), 1)).NormFloat64()
	if value < 0 {
		return b.Result{Err: errors.New("it crashed")}
	}
	return b.Result{Metrics: b.Metrics{"value": value}}
}

func worth(amount float64, holds bool) float64 {
	if holds {
		return amount
	}
	return 0
}

// threeMatter is a program in which the second and the third flag help only together.
func threeMatter(flags []int) *flagged {
	return &flagged{value: func(on func(int) bool) float64 {
		return 100 - worth(15, on(flags[0])) - worth(25, on(flags[1]) && on(flags[2]))
	}}
}

func flagSpace(n int) (space b.Space, allOn b.Point) {
	allOn = b.Point{}
	for i := range n {
		name := fmt.Sprint("f", i)
		space = append(space, b.Bool(name).Default(false))
		allOn[name] = true
	}
	return space, allOn
}

// studyAt has only one trial, so no model orders the tests.
func studyAt(t *testing.T, space b.Space, options b.Options, start b.Point, evaluate b.Evaluator) *b.Study {
	t.Helper()
	study := must(b.Open(t.Context(), space, options))
	trial := must(study.AskWith(t.Context(), start))
	result := evaluate(t.Context(), b.Run{Point: trial.Point, Seed: trial.Seed})
	if err := study.Record(t.Context(), trial.Number, result); err != nil {
		t.Fatal(err)
	}
	return study
}

func changedIn(found b.Simplification) string {
	var names []string
	for _, change := range found.Changes {
		names = append(names, change.Name)
	}
	return strings.Join(names, " ")
}

func flagNames(flags []int) string {
	var names []string
	for _, i := range slices.Sorted(slices.Values(flags)) {
		names = append(names, fmt.Sprint("f", i))
	}
	return strings.Join(names, " ")
}

var exactValue = []b.Objective{{Name: "value", Exact: true}}

func TestSimplifyFindsThreeOfThirtyFlagsInThirtyRunsInAnyOrder(t *testing.T) {
	slow.SkipIfShort(t)
	space, allOn := flagSpace(30)
	most := 0
	for seed := range uint64(40) {
		flags := rand.New(rand.NewPCG(seed, 0)).Perm(30)[:3]
		program := threeMatter(flags)
		study := studyAt(t, space, b.Options{Seed: seed}, allOn, program.evaluate) // its noise is not settled
		program.runs = 0
		found := must(study.Simplify(t.Context(), program.evaluate))
		if changedIn(found) != flagNames(flags) || program.runs > 30 {
			t.Errorf("for %v, it found %s in %d runs", flags, changedIn(found), program.runs)
		}
		most = max(most, program.runs)
	}
	t.Log("the most runs:", most)
}

func TestSimplifyKeepsWhatMattersUnderNoise(t *testing.T) {
	slow.SkipIfShort(t)
	space, allOn := flagSpace(30)
	const seeds = 8
	right := 0
	for seed := range uint64(seeds) {
		flags := rand.New(rand.NewPCG(seed, 0)).Perm(30)[:3]
		program := threeMatter(flags)
		program.noise = 0.05
		study := studyAt(t, space, b.Options{Seed: seed, Repeats: 1 + int(seed%2)}, allOn, program.evaluate)
		found := must(study.Simplify(t.Context(), program.evaluate))
		if changedIn(found) == flagNames(flags) && found.Noisy {
			right++
		}
		runs := program.runs
		again := must(study.Simplify(t.Context(), program.evaluate))
		if again.Trial != found.Trial || program.runs != runs {
			t.Errorf("seed %d: a second call made %d runs", seed, program.runs-runs)
		}
	}
	if right < seeds-1 {
		t.Errorf("it found just the three flags in %d of %d seeds", right, seeds)
	}
}

func TestSimplifyKeepsNoChangeInPureNoise(t *testing.T) {
	space, allOn := flagSpace(10)
	for seed := range uint64(5) {
		program := &flagged{value: func(func(int) bool) float64 { return 100 }, noise: 0.05}
		study := studyAt(t, space, b.Options{Seed: seed}, allOn, program.evaluate)
		found := must(study.Simplify(t.Context(), program.evaluate))
		if len(found.Changes) > 0 || program.runs > 1+2*simplify.MostRuns {
			t.Errorf("seed %d: it kept %q after %d runs", seed, changedIn(found), program.runs)
		}
	}
}

func TestSimplifyOnExactPrograms(t *testing.T) {
	type on = func(int) bool
	for name, c := range map[string]struct {
		value func(on) float64
		rule  string
		want  string
	}{
		"small gains add up": {want: "f0 f1", value: func(on on) float64 {
			return 200 - worth(97, on(0)) - worth(1.5, on(1)) - worth(1.5, on(2))
		}},
		"a change that harms": {want: "f1", value: func(on on) float64 {
			return 100 - worth(50, on(1)) + worth(30, on(7))
		}},
		"two that cancel out": {want: "f3", value: func(on on) float64 {
			return 100 - worth(50, on(3)) + worth(60, on(0) != on(7))
		}},
		"a crash": {want: "f2 f5", value: func(on on) float64 {
			return 100 - worth(50, on(2)) - worth(999, on(2) && !on(5))
		}},
		"defaults that crash": {want: "f4", value: func(on on) float64 { return 1 - worth(9, !on(4)) }},
		"no gain":             {want: "", value: func(on) float64 { return 1 }},
		"rules that tie": {want: "f1 f4 f6", rule: "f1 == f4 and f4 == f6 and f0 == f7 and f0 == f3",
			value: func(on on) float64 { return 100 - worth(50, on(4)) }},
	} {
		t.Run(name, func(t *testing.T) {
			space, allOn := flagSpace(8)
			options := b.Options{Objectives: exactValue}
			if c.rule != "" {
				options.Rules = []b.Rule{must(b.ParseRule(c.rule, specs(space)))}
			}
			program := &flagged{value: c.value}
			study := studyAt(t, space, options, allOn, program.evaluate)
			if got := changedIn(must(study.Simplify(t.Context(), program.evaluate))); got != c.want {
				t.Errorf("it kept %q, and not %q", got, c.want)
			}
			seen := map[string]bool{}
			for _, trial := range study.Trials() {
				setting := fmt.Sprint(trial.Point)
				if seen[setting] || study.Definition().Objections(trial.Point) != nil {
					t.Errorf("trial %d is a repeat, or breaks a rule", trial.Number)
				}
				seen[setting] = true
			}
			if done, _ := study.Progress(); done != 0 {
				t.Errorf("it spent %d trials of the budget", done)
			}
		})
	}
}

func TestSimplifyResumesAfterEveryRunWithTheSameTrials(t *testing.T) {
	space, allOn := flagSpace(8)
	for _, noise := range []float64{0, 0.05} {
		settings := func(isInterrupted bool) (all []string) {
			program := threeMatter([]int{6, 1, 4})
			program.noise = noise
			study := studyAt(t, space, b.Options{Seed: 1}, allOn, program.evaluate)
			for err := context.Canceled; err != nil; {
				ctx, cancel := context.WithCancel(t.Context())
				before := program.runs
				_, err = study.Simplify(ctx, func(ctx context.Context, run b.Run) b.Result {
					if isInterrupted && program.runs > before {
						cancel()
						return b.Result{Err: ctx.Err()}
					}
					return program.evaluate(ctx, run)
				})
				cancel()
				if err != nil && !errors.Is(err, context.Canceled) {
					t.Fatal(err)
				}
			}
			for _, trial := range study.Trials() {
				all = append(all, fmt.Sprint(trial.State, trial.Point))
			}
			return append(all, fmt.Sprint(program.runs))
		}
		if !slices.Equal(settings(true), settings(false)) {
			t.Errorf("with noise %v, interruptions changed the trials", noise)
		}
	}
}

func TestABrokenSetUpDoesNotPassForANeededChange(t *testing.T) {
	space, allOn := flagSpace(8)
	program := threeMatter([]int{6, 1, 4})
	study := studyAt(t, space, b.Options{Objectives: exactValue, Trials: 1}, allOn, program.evaluate)
	_, err := study.Simplify(t.Context(), func(context.Context, b.Run) b.Result { return b.Result{Err: b.ErrAbort} })
	if !errors.Is(err, b.ErrAbort) {
		t.Fatal(err)
	}
	if err := study.Optimize(t.Context(), program.evaluate); err != nil { // which leaves the trial alone
		t.Fatal(err)
	}
	if left := must(study.Trial(2)); left.State != b.Interrupted {
		t.Errorf("the trial is %s", left.State)
	}
	if got := changedIn(must(study.Simplify(t.Context(), program.evaluate))); got != "f1 f4 f6" {
		t.Errorf("it kept %q", got)
	}
}

func specs(space b.Space) (all []b.Spec) {
	for _, param := range space {
		all = append(all, param.Spec())
	}
	return all
}

func TestSimplifyNeitherCutsOffNorStopsARun(t *testing.T) {
	space, allOn := flagSpace(8)
	program := threeMatter([]int{6, 1, 4})
	options := b.Options{Objectives: exactValue, Cost: "value", Pruner: stopsAll{}}
	study := studyAt(t, space, options, allOn, program.evaluate)
	must(study.Simplify(t.Context(), func(ctx context.Context, run b.Run) b.Result {
		if verdict := b.Report(ctx, 1); verdict != nil || run.Limit != 0 {
			t.Errorf("trial %d has the limit %v, and the verdict %v", run.Trial, run.Limit, verdict)
		}
		return program.evaluate(ctx, run)
	}))
}

type stopsAll struct{}

func (stopsAll) Prune(*b.Snapshot, b.Step) error { return b.ErrStopped }
