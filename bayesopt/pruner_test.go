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

func TestTheLongestRunWinsWhereTheEpochsSetTheLength(t *testing.T) {
	epochs := b.Int("epochs", 4, 40)
	best := must(b.Minimize(t.Context(), func(ctx context.Context, p b.Point) (loss float64, err error) {
		for e, all := 1.0, float64(epochs.Of(p)); e <= all && err == nil; e++ {
			loss = 1/all + math.Abs(x.Of(p)-0.3)/20 + math.Cos(math.Pi/2*e/all)
			err = b.Report(ctx, loss)
		}
		return loss, err
	}, b.Space{epochs, x}, b.Options{Trials: 20, Seed: 1, EarlyStopping: &b.EarlyStopping{}}))
	if epochs.Of(best.Point) < 38 {
		t.Errorf("the best is %v", best.Outcome)
	}
}

// The curve has a value for each step of the optimizer, so a small batch is behind at every step, and ends best.
func TestTheBestBatchSizeSurvivesThoughItSetsTheLength(t *testing.T) {
	batch := b.Choice("batch", 8, 16, 32, 64, 128)
	for seed := range uint64(6) {
		var taken, whole int
		best := must(b.Minimize(t.Context(), func(ctx context.Context, p b.Point) (loss float64, err error) {
			steps := 2560 / batch.Of(p)
			whole += steps
			end := math.Log(float64(batch.Of(p)))/10 + math.Abs(x.Of(p)-0.3)
			for step := 1; step <= steps && err == nil; step++ {
				taken++
				loss = end + (2-end)*math.Exp(-6*float64(step)/float64(steps))
				err = b.Report(ctx, loss)
			}
			return loss, err
		}, b.Space{batch, x}, b.Options{Trials: 20, Seed: seed + 1, EarlyStopping: &b.EarlyStopping{}}))
		if batch.Of(best.Point) != 8 || taken >= whole {
			t.Errorf("after %d of %d steps the best is %v", taken, whole, best.Outcome)
		}
	}
}

func TestEarlyStoppingSavesStepsAndKeepsItsGrace(t *testing.T) {
	const epochs = 40
	// The lowest curves start the highest, and have overtaken the others by step 6.
	train := func(steps *int) b.Func {
		return func(ctx context.Context, p b.Point) (loss float64, _ error) {
			for epoch := 1.0; epoch <= epochs; epoch++ {
				*steps++
				loss = bowl(p) + 1/epoch - bowl(p)*2*math.Exp(-epoch/5)
				if err := b.Report(ctx, loss); err != nil {
					return 0, err
				}
			}
			return loss, nil
		}
	}
	steps := 0
	store := &b.MemoryStore{}
	options := b.Options{Store: store, Trials: 20, Seed: 1, EarlyStopping: &b.EarlyStopping{Grace: 12}}
	best := must(b.Minimize(t.Context(), train(&steps), plane, options))
	for _, trial := range stored(t, store).Trials() {
		if n := len(trial.Curves["value"].Steps); n <= 12 || (trial.State == b.Stopped) != (n < epochs) {
			t.Errorf("trial %d is %s after %d steps", trial.Number, trial.State, n)
		}
	}
	if steps > 20*epochs*5/6 || best.State != b.Complete || bowl(best.Point) > 2e-3 {
		t.Errorf("after %d steps the best is %v", steps, best.Outcome)
	}
}

// As in boosting, the lower the rate, the slower the start and the better the end.
func TestASlowStarterThatKeepsGainingGoesOnPastItsGrace(t *testing.T) {
	ctx := t.Context()
	s := must(b.Open(ctx, plane, b.Options{EarlyStopping: &b.EarlyStopping{}}))
	for _, c := range []struct{ rate, end float64 }{{0.5, 2}, {0.4, 1.8}, {0.3, 1.6}, {0.2, 1}, {0.5, 3}, {0.005, 1}} {
		trial := must(s.Ask(ctx))
		var loss float64
		var err error
		for step := 1.0; step <= 60 && err == nil; step++ {
			loss = c.end + 20*math.Exp(-c.rate*step)
			err = s.Report(ctx, trial.Number, loss)
		}
		if !errors.Is(err, b.ErrStopped) {
			check(t, errors.Join(err, s.Tell(ctx, trial.Number, loss)))
		}
	}
	if states(s) != "ccccss" {
		t.Errorf("the states are %s", states(s))
	}
	for _, stopped := range s.Trials()[4:] {
		if !(stopped.Forecast["value"] > must(s.Best(ctx)).Value()) {
			t.Errorf("trial %d was stopped, and is forecast to be the best: %v", stopped.Number, stopped.Forecast)
		}
	}
}

func TestAskedTrialsCanBeStopped(t *testing.T) {
	ctx := t.Context()
	s := must(b.Open(ctx, plane, b.Options{EarlyStopping: &b.EarlyStopping{Grace: 2}}))
	for _, level := range []float64{1, 2, 3, 0} {
		trial := must(s.Ask(ctx))
		var err error
		for step := 0; step < 10 && err == nil; step++ {
			err = s.Report(ctx, trial.Number, level)
		}
		if !errors.Is(err, b.ErrStopped) {
			check(t, errors.Join(err, s.Tell(ctx, trial.Number, level)))
		}
	}
	if states(s) != "ccsc" {
		t.Errorf("the states are %s", states(s))
	}
}

func TestEarlyStoppingEndsARunThatHasDiverged(t *testing.T) {
	steps := 0
	_, err := b.Minimize(t.Context(), func(ctx context.Context, _ b.Point) (_ float64, err error) {
		for ; steps < 100 && err == nil; steps++ {
			err = b.Report(ctx, math.NaN())
		}
		return 0, err
	}, plane, b.Options{Trials: 1, EarlyStopping: &b.EarlyStopping{Grace: 4}})
	wantError(t, err, "not been finite since step 1")
	if steps != 5 {
		t.Errorf("it ran %d steps", steps)
	}
}

type prunerFunc func(*b.Snapshot, b.Step) error

func (f prunerFunc) Prune(study *b.Snapshot, step b.Step) error { return f(study, step) }

// reportBothWays has a trial of Optimize, and then an asked one, report 1, 2 and so on until that fails.
// It returns their last errors.
func reportBothWays(t *testing.T, s *b.Study, steps float64) []error {
	t.Helper()
	var errs []error
	train := func(report func(float64) error) b.Result {
		var err error
		for step := 1.0; step <= steps && err == nil; step++ {
			err = report(step)
		}
		errs = append(errs, err)
		return b.Result{Err: err, Metrics: b.Metrics{"value": 0}}
	}
	check(t, s.Optimize(t.Context(), func(ctx context.Context, _ b.Run) b.Result {
		return train(func(value float64) error { return b.Report(ctx, value) })
	}))
	asked := must(s.Ask(t.Context()))
	train(func(value float64) error { return s.Report(t.Context(), asked.Number, value) })
	return errs
}

func TestBothReportsHeedAUsersPruner(t *testing.T) {
	for want, verdict := range map[string]error{"ss": b.ErrStopped, "ff": errors.New("it overfits")} {
		var s *b.Study
		var asked []string
		atThree := prunerFunc(func(_ *b.Snapshot, step b.Step) error {
			asked = append(asked, fmt.Sprint(step.Trial, step.Metric, step.Curve().Values))
			if !must(s.Trial(step.Trial)).IsAt(step.Point) { // a pruner may use the study
				t.Errorf("trial %d is not at %v", step.Trial, step.Point)
			}
			if step.Curve().Reported() == 3 {
				return verdict
			}
			return nil
		})
		s = must(b.Open(t.Context(), plane, b.Options{Pruner: atThree, Trials: 1}))
		for _, err := range reportBothWays(t, s, 10) {
			if !errors.Is(err, verdict) {
				t.Errorf("Report returns %v", err)
			}
		}
		if fmt.Sprint(asked) != "[1value[1] 1value[1 2] 1value[1 2 3] 2value[1] 2value[1 2] 2value[1 2 3]]" {
			t.Errorf("the pruner was asked about %v", asked)
		}
		if states(s) != want || must(s.Trial(2)).Value() != 3 {
			t.Errorf("the trials are %+v", s.Trials())
		}
	}
}

// A new snapshot would cost a step time in proportion to the trials.
func TestAPrunerGetsANewSnapshotOnlyAfterAResult(t *testing.T) {
	var seen []*b.Snapshot
	watching := prunerFunc(func(study *b.Snapshot, _ b.Step) error {
		seen = append(seen, study)
		return nil
	})
	reportBothWays(t, must(b.Open(t.Context(), plane, b.Options{Pruner: watching, Trials: 1})), 50)
	if len(seen) != 100 {
		t.Fatalf("the pruner was asked %d times", len(seen))
	}
	seen = slices.Compact(seen)
	if len(seen) != 2 || seen[1].Trials[0].State != b.Complete {
		t.Errorf("there were %d snapshots, and the last has %+v", len(seen), seen[len(seen)-1].Trials[0])
	}
}

// A quick program may have printed further steps, or have finished, by the time that it is told.
func TestOnlyARunThatHeedsItsVerdictHasItsCurveEndThere(t *testing.T) {
	atThree := prunerFunc(func(_ *b.Snapshot, step b.Step) error {
		if step.Curve().Reported() == 3 {
			return b.ErrStopped
		}
		return nil
	})
	s := must(b.Open(t.Context(), plane, b.Options{Pruner: atThree, Trials: 2}))
	check(t, s.Optimize(t.Context(), func(ctx context.Context, run b.Run) b.Result {
		var err error
		for _, value := range []float64{5, 4, 3, 2, 1} {
			err = b.Report(ctx, value)
		}
		if run.Trial == 1 {
			return measured(1)
		}
		return b.Result{Err: err}
	}))
	finished, stopped := s.Trials()[0].Curves["value"].Values, s.Trials()[1].Curves["value"].Values
	if got := fmt.Sprint(states(s), finished, stopped); got != "cs[5 4 3 2 1] [5 4 3]" {
		t.Errorf("the states and the curves are %s", got)
	}
}
