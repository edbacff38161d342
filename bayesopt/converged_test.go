package bayesopt_test

import (
	"context"
	"math"
	"testing"

	b "github.com/tune/tune/bayesopt"
)

func TestAConvergedSearchStillPredictsTheRestOfTheSpace(t *testing.T) {
	dose := b.Float("dose", 0, 1)
	harm := func(dose float64) float64 { return (dose-0.2)*(dose-0.2) + 0.2 }
	for seed := uint64(1); seed <= 8; seed++ {
		study, err := b.Open(t.Context(), b.Space{dose, b.Int("idle", 1, 9)}, b.Options{Trials: 12, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		err = study.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
			return b.Result{Metrics: b.Metrics{"value": harm(dose.Of(run.Point))}}
		})
		if err != nil {
			t.Fatal(err)
		}
		predicted, err := study.Predict(t.Context(), b.Point{"dose": 0.8, "idle": 5})
		if err != nil {
			t.Fatal(err)
		}
		if got := predicted[0]["value"].Value; math.Abs(got-harm(0.8)) > 0.05 {
			t.Errorf("seed %d: predicted %v, and the truth is %v", seed, got, harm(0.8))
		}
	}
}
