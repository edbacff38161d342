package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	b "github.com/tune/tune/bayesopt"
)

var level = b.Int("level", 1, 5).Default(1)

func withWorkloads(t *testing.T, options b.Options) *b.Study {
	t.Helper()
	if options.Workloads == nil {
		options.Workloads = []string{"small", "large"}
	}
	options.Seed = 1
	return must(b.Open(t.Context(), b.Space{level}, options))
}

// disagreeing is best at level 5 on the small workload, at 3 on the large one, and at 4 by their ratios.
func disagreeing(_ context.Context, run b.Run) b.Result {
	values := map[string][]float64{"small": {16, 12, 8, 2, 1}, "large": {1000, 900, 800, 1250, 4000}}
	value := values[run.Workload][level.Of(run.Point)-1]
	return b.Result{Metrics: b.Metrics{"value": value, "price": 3}}
}

func TestWorkloadsCountAlikeWhateverTheirScale(t *testing.T) {
	objectives := []b.Objective{{Name: "value", Exact: true}}
	study := withWorkloads(t, b.Options{Objectives: objectives, Cost: "price", Parallel: 2})
	check(t, study.Optimize(t.Context(), disagreeing))
	best := must(study.Best(t.Context()))
	if level.Of(best.Point) != 4 || best.Value() != 50 || best.Metrics["price"] != 6 {
		t.Fatalf("the best has %v and %v", best.Point, best.Metrics)
	}
	small, large := best.Workloads[0], best.Workloads[1]
	if *small.Gain != 14 || small.Worse || *large.Relative != -0.25 || !large.Worse {
		t.Errorf("the workloads show %+v and %+v", small, large)
	}

	confirmed := must(study.Confirm(t.Context(), best.Number, 4, disagreeing))
	if !slices.Equal(confirmed.Recommended, []float64{50, 50, 50, 50}) {
		t.Errorf("the fresh runs gave %v", confirmed.Recommended)
	}
}

func TestTheMeanOfWorkloadsKeepsItsSignAndNeverOverflows(t *testing.T) {
	for _, c := range []struct{ small, large, want float64 }{
		{small: 2, large: 8, want: 4},
		{small: -2, large: -8, want: -4},
		{small: 0, large: 0, want: 0},
		{small: 0.1, large: 0.1, want: 0.1},
		{small: 0x1p1000, large: 0x1p1020, want: 0x1p1010},
		{small: 0x1p-1074, large: 0x1p-1070, want: 0x1p-1072},
	} {
		study := withWorkloads(t, b.Options{})
		told := b.Result{Metrics: b.Metrics{"value@small": c.small, "value@large": c.large}}
		check(t, study.Record(t.Context(), must(study.Ask(t.Context())).Number, told))
		if got := must(study.Trial(1)).Value(); got != c.want {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestAnObjectiveWithoutAMeanEndsTheCampaign(t *testing.T) {
	for _, small := range []float64{0, -1} {
		study := withWorkloads(t, b.Options{})
		err := study.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
			return b.Result{Metrics: b.Metrics{"value": map[string]float64{"small": small, "large": 3}[run.Workload]}}
		})
		trial := must(study.Trial(1))
		if !errors.Is(err, b.ErrNoMean) || states(study) != "f" || !math.IsNaN(trial.Value()) {
			t.Errorf("%v ends with %v, and %+v", small, err, study.Trials())
		}
		if trial.Metrics["value@large"] != 3 {
			t.Errorf("the measurements are lost: %v", trial.Metrics)
		}
	}
}

func TestAConstraintHoldsOnEveryWorkload(t *testing.T) {
	objectives := []b.Objective{{Name: "value", Exact: true}}
	for constraint, want := range map[b.Constraint]int{b.AtMost("value", 1000): 3, b.AtLeast("value", 10): 2} {
		study := withWorkloads(t, b.Options{Objectives: objectives, Constraints: []b.Constraint{constraint}})
		check(t, study.Optimize(t.Context(), disagreeing))
		if got := level.Of(must(study.Best(t.Context())).Point); got != want {
			t.Errorf("%v recommends level %d, want %d", constraint, got, want)
		}
	}
}

func TestRepeatsOfWorkloadsGiveStandardErrors(t *testing.T) {
	study := withWorkloads(t, b.Options{
		Objectives:  []b.Objective{{Name: "twice"}},
		Constraints: []b.Constraint{b.AtMost("memory", 6)},
		Formulas:    []b.Formula{{Metric: "twice", Text: "2 * time"}},
		Repeats:     2,
		Trials:      1,
	})
	check(t, study.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
		times := map[string][]float64{"small": {1, 2}, "large": {4, 8}}
		memory := map[string][]float64{"small": {9, 1}, "large": {2, 6}}
		return b.Result{Metrics: b.Metrics{
			"time": times[run.Workload][run.Repeat], "memory": memory[run.Workload][run.Repeat],
		}}
	}))
	best := must(study.Best(t.Context()))
	got := fmt.Sprintf("%.6g", []float64{
		best.Value(), best.StdErrs["twice"], best.Metrics["twice@large"], best.StdErrs["twice@large"],
		best.Metrics["memory"], best.StdErrs["memory"],
	})
	if got != "[6 2 12 4 5 4]" {
		t.Errorf("got %s, from %v and %v", got, best.Metrics, best.StdErrs)
	}
}

func TestAnotherListOfWorkloadsIsAConflictButNotAnotherOrder(t *testing.T) {
	store := &b.MemoryStore{}
	check(t, withWorkloads(t, b.Options{Store: store, Trials: 1}).Optimize(t.Context(), disagreeing))
	withWorkloads(t, b.Options{Store: store, Workloads: []string{"large", "small"}})
	_, err := b.Open(t.Context(), b.Space{level}, b.Options{Store: store, Workloads: []string{"small"}})
	wantError(t, err, "the workloads were [large, small], and are now [small]")

	fewer := withWorkloads(t, b.Options{Store: store, Workloads: []string{"small"}, KeepHistory: true})
	if got := must(fewer.Trial(1)).Value(); got != 16 {
		t.Errorf("on the one workload, the value is %v", got)
	}
	more := withWorkloads(t, b.Options{Store: store, Workloads: []string{"small", "huge"}, KeepHistory: true})
	if _, err := more.Best(t.Context()); !errors.Is(err, b.ErrNoResult) {
		t.Errorf("a trial that lacks a workload counts: %v", err)
	}
}

func TestWhatWorkloadsCannotDoIsRefused(t *testing.T) {
	for cause, options := range map[string]b.Options{
		"early stopping":    {Workloads: []string{"a"}, EarlyStopping: &b.EarlyStopping{}},
		"comes twice":       {Workloads: []string{"a", "a"}},
		"is empty":          {Workloads: []string{""}},
		"recall@10 would":   {Workloads: []string{"10"}, Objectives: []b.Objective{{Name: "recall@10"}}},
		"the name me@there": {Workloads: []string{"there", "me@there"}},
	} {
		_, err := b.Open(t.Context(), b.Space{level}, options)
		wantError(t, err, cause)
	}
	_, err := b.Minimize(t.Context(), plain(bowl), b.Space{x, y}, b.Options{Workloads: []string{"a"}})
	wantError(t, err, "use Study.Optimize")
}
