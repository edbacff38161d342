package bayesopt_test

import (
	"context"
	"slices"
	"testing"

	"github.com/tune/tune/bayesopt"
)

// A judgedSteps is a pruner that notes where it was asked.
type judgedSteps []float64

func (j *judgedSteps) Prune(_ *bayesopt.Snapshot, step bayesopt.Step) error {
	*j = append(*j, step.Curve().End())
	return nil
}

func TestAResumedRunReplacesItsEarlierStepsAndIsJudgedOnlyPastThem(t *testing.T) {
	var judged judgedSteps
	options := bayesopt.Options{Trials: 1, Pruner: &judged}
	study, err := bayesopt.Open(t.Context(), bayesopt.Space{bayesopt.Float("x", 0, 1)}, options)
	if err != nil {
		t.Fatal(err)
	}
	err = study.Optimize(t.Context(), func(ctx context.Context, _ bayesopt.Run) bayesopt.Result {
		for _, position := range []float64{10, 20, 30, 40} {
			_ = bayesopt.ReportEarlier(ctx, position, "value", 9)
		}
		for _, position := range []float64{30, 40, 50} {
			_ = bayesopt.ReportAt(ctx, position, "value", 1)
		}
		return bayesopt.Result{Metrics: bayesopt.Metrics{"value": 1}}
	})
	if err != nil {
		t.Fatal(err)
	}
	values := study.Trials()[0].Curves["value"].Values
	if !slices.Equal(values, []float64{9, 9, 1, 1, 1}) || !slices.Equal(judged, []float64{40, 50}) {
		t.Errorf("the curve is %v, and was judged at %v", values, judged)
	}
}

func TestOnlyATrialThatGetsNoFurtherFailsForItsInterruptions(t *testing.T) {
	const parts = 25
	isLast := func(part int) bool { return part == parts }
	isEven := func(part int) bool { return part%2 == 0 }
	for name, c := range map[string]struct {
		repeats int
		// reach is the step that a part gets to, and finishes tells whether it ends a run.
		reach    func(part int) int
		finishes func(part int) bool
		want     bayesopt.State
	}{
		"from checkpoints": {1, func(part int) int { return part }, isLast, bayesopt.Complete},
		"by repeats":       {parts / 2, func(int) int { return 0 }, isEven, bayesopt.Complete},
		"stuck":            {1, func(part int) int { return min(part, 3) }, isLast, bayesopt.Failed},
	} {
		study := must(bayesopt.Open(t.Context(), plane, bayesopt.Options{Trials: 1, Repeats: c.repeats}))
		part := 0
		check(t, study.Optimize(t.Context(), func(ctx context.Context, _ bayesopt.Run) bayesopt.Result {
			part++
			check(t, bayesopt.ReportEarlier(ctx, float64(c.reach(part-1)), "value", 2))
			check(t, bayesopt.ReportAt(ctx, float64(c.reach(part)), "value", 1))
			if c.finishes(part) {
				return measured(1)
			}
			return bayesopt.Result{Err: bayesopt.ErrInterrupted}
		}))
		if trial := study.Trials()[0]; trial.State != c.want {
			t.Errorf("%s: after %d parts the trial is %s: %s", name, part, trial.State, trial.Reason)
		}
	}
}
