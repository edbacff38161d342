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
