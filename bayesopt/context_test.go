package bayesopt_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	b "github.com/tune/tune/bayesopt"
)

var (
	dose = b.Float("dose", 0, 1)
	damp = b.Float("damp", 0, 100).Context()
)

// dampLoss is least at a dose of 0.2 in dry air and 0.8 in wet, and wet air costs more than any dose.
func dampLoss(p b.Point) float64 {
	wet := damp.Of(p) / 100
	return math.Pow(dose.Of(p)-0.2-0.6*wet, 2) + 2*wet
}

func openInContext(t *testing.T, options b.Options, params ...b.Param) *b.Study {
	t.Helper()
	options.Seed = 1
	study, err := b.Open(t.Context(), params, options)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// runInContexts makes a trial at each of some humidities, and returns their settings.
func runInContexts(t *testing.T, study *b.Study, count int, measure func(b.Point) b.Metrics) (points []b.Point) {
	t.Helper()
	for i := range count {
		given := float64(i * 37 % 101)
		trial, err := study.AskWith(t.Context(), b.Point{"damp": given})
		if err != nil || damp.Of(trial.Point) != given {
			t.Fatalf("at %v: %v, %v", given, trial.Point, err)
		}
		if err := study.Record(t.Context(), trial.Number, b.Result{Metrics: measure(trial.Point)}); err != nil {
			t.Fatal(err)
		}
		points = append(points, trial.Point)
	}
	return points
}

func dampValue(p b.Point) b.Metrics { return b.Metrics{"value": dampLoss(p)} }

func TestContextIsNeverChosen(t *testing.T) {
	ctx := t.Context()
	study := openInContext(t, b.Options{}, dose.Default(0.5), damp.Default(50))
	evaluate := func(context.Context, b.Run) b.Result { panic("nothing may run") }
	_, askErr := study.Ask(ctx)
	_, bestErr := study.Best(ctx)
	_, frontErr := study.Front()
	_, bestInErr := study.BestIn(ctx, nil)
	for i, err := range []error{askErr, bestErr, frontErr, bestInErr, study.Optimize(ctx, evaluate)} {
		if !errors.Is(err, b.ErrNoContext) || !strings.Contains(err.Error(), "damp") {
			t.Errorf("call %d: %v", i, err)
		}
	}
	runInContexts(t, study, 3, dampValue)
	_, confirmErr := study.Confirm(ctx, 2, 0, evaluate)
	_, simplifyErr := study.Simplify(ctx, evaluate)
	for i, err := range []error{confirmErr, simplifyErr, study.Conclude(ctx, evaluate)} {
		if errors.Is(err, b.ErrHasContext) != (i < 2) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

func TestDefaultsAndStartsRunOnceInTheGivenContext(t *testing.T) {
	start := []b.Point{{"dose": 0.1, "damp": 74}, {"dose": 0.9}}
	study := openInContext(t, b.Options{Start: start}, dose.Default(0.5), damp.Default(50))
	points := runInContexts(t, study, 4, dampValue) // at 0, 37, 74 and 10
	for i, want := range []float64{0.5, 0.9, 0.1} {
		if dose.Of(points[i]) != want || dose.Of(points[3]) == want {
			t.Errorf("the settings are %v", points)
		}
	}
}

func TestSearchAndBestFollowTheContext(t *testing.T) {
	study := openInContext(t, b.Options{}, dose, damp)
	if _, err := study.BestIn(t.Context(), b.Point{"damp": 40}); !errors.Is(err, b.ErrTooFew) {
		t.Errorf("without results: %v", err)
	}
	for _, p := range runInContexts(t, study, 30, dampValue)[22:] {
		if regret := dampLoss(p) - damp.Of(p)/50; regret > 0.01 {
			t.Errorf("the late suggestion %v loses %v", p, regret)
		}
	}
	for given, want := range map[float64]float64{5: 0.23, 50: 0.5, 90: 0.74} {
		best, err := study.BestIn(t.Context(), b.Point{"damp": given})
		if err != nil || math.Abs(dose.Of(best[0].Point)-want) > 0.03 || damp.Of(best[0].Point) != given {
			t.Fatalf("at %v: %v, %v", given, best, err)
		}
		if e := best[0].Estimates["value"]; math.Abs(e.Value-given/50) > 0.02 || e.Low >= e.High {
			t.Errorf("at %v the estimate is %v", given, e)
		}
	}
	if a, err := study.Analyze(t.Context()); err != nil || a.Best != nil || a.Importances[0].Param != "damp" {
		t.Errorf("the analysis has %v and %v: %v", a.Best, a.Importances, err)
	}
}

func TestBestInKeepsRulesAndConstraints(t *testing.T) {
	options := b.Options{
		Objectives:  []b.Objective{{Name: "value"}},
		Constraints: []b.Constraint{{Metric: "residue", Bound: 1.2}},
		Rules:       []b.Rule{{Holds: func(p b.Point) bool { return dose.Of(p) >= 0.3 }}},
	}
	study := openInContext(t, options, dose, damp)
	runInContexts(t, study, 25, func(p b.Point) b.Metrics {
		return b.Metrics{"value": dampLoss(p), "residue": dose.Of(p) + damp.Of(p)/100}
	})
	for given, limits := range map[float64][2]float64{0: {0.3, 0.32}, 75: {0.41, 0.45}} {
		best, err := study.BestIn(t.Context(), b.Point{"damp": given})
		if err != nil || dose.Of(best[0].Point) < limits[0] || dose.Of(best[0].Point) > limits[1] {
			t.Errorf("at %v: %v, %v", given, best, err)
		}
	}
	best, err := study.BestIn(t.Context(), b.Point{"damp": 100})
	if !errors.Is(err, b.ErrInfeasible) || len(best) != 1 {
		t.Errorf("where nothing is feasible: %v, %v", best, err)
	}
}

func TestBestInGivesTheTradeOffsOfTheContext(t *testing.T) {
	study := openInContext(t, b.Options{Objectives: []b.Objective{{Name: "value"}, {Name: "price"}}}, dose, damp)
	runInContexts(t, study, 25, func(p b.Point) b.Metrics {
		return b.Metrics{"value": dampLoss(p), "price": dose.Of(p)}
	})
	front, err := study.BestIn(t.Context(), b.Point{"damp": 100})
	if err != nil || len(front) < 3 {
		t.Fatalf("%v, %v", front, err)
	}
	first, last := dose.Of(front[0].Point), dose.Of(front[len(front)-1].Point)
	if math.Abs(first-0.8) > 0.1 || last > 0.05 {
		t.Errorf("the doses go from %v to %v", first, last)
	}
}

func TestContextThatIsInactiveNeedsNoValue(t *testing.T) {
	outdoors := b.Bool("outdoors").Context().Spec()
	wind := b.Float("wind", 0, 9).Context().Spec()
	condition, err := b.ParseCondition("outdoors", []b.Spec{outdoors})
	if err != nil {
		t.Fatal(err)
	}
	wind.When = &condition
	study := openInContext(t, b.Options{}, dose, outdoors, wind)
	for _, given := range []b.Point{{"outdoors": false}, {"outdoors": false, "wind": 3}} {
		if trial, err := study.AskWith(t.Context(), given); err != nil || trial.Point["wind"] != nil {
			t.Errorf("with %v: %v, %v", given, trial.Point, err)
		}
	}
	if _, err := study.AskWith(t.Context(), b.Point{"outdoors": true}); !errors.Is(err, b.ErrNoContext) {
		t.Errorf("outdoors: %v", err)
	}
}

func TestLimitsAndTargetsAreOfOneContext(t *testing.T) {
	size := b.Choice("size", "small", "large").Context()
	options := b.Options{Objectives: []b.Objective{{Name: "time"}}, Cost: "time", Trials: 12, Target: new(2.0)}
	study := openInContext(t, options, dose, size)
	for _, given := range []string{"small", "large"} {
		err := study.OptimizeIn(t.Context(), b.Point{"size": given}, func(_ context.Context, run b.Run) b.Result {
			spent := map[string]float64{"small": 1, "large": 1e5}[size.Of(run.Point)] * (1 + dose.Of(run.Point)/4)
			if 0 < run.Limit && run.Limit < spent {
				t.Errorf("trial %d has the limit %v", run.Trial, run.Limit)
			}
			return b.Result{Metrics: b.Metrics{"time": spent}}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if trials := study.Trials(); len(trials) != 12 || size.Of(trials[1].Point) != "large" {
		t.Errorf("there are %d trials", len(trials))
	}
}

func TestPlatesShareAValueAndDiffer(t *testing.T) {
	ovens := []b.Param{b.Float("oven", 20, 90), b.Choice("oven", "a", "b", "c"), b.Int("oven", 1, 3)}
	for _, oven := range ovens {
		for _, isTold := range []bool{false, true} {
			study := openInContext(t, b.Options{}, dose, damp, oven)
			seen := map[any]bool{}
			for range 3 {
				batch := b.Batch{Count: 8, Fixed: b.Point{"damp": 40}, Same: []string{"oven"}}
				plate, err := study.AskBatch(t.Context(), batch)
				if err != nil || len(plate) != 8 || seen[plate[0].Point["oven"]] {
					t.Fatalf("after %v: %v, %v", seen, plate, err)
				}
				seen[plate[0].Point["oven"]] = true
				for _, trial := range plate {
					if trial.Point["oven"] != plate[0].Point["oven"] || damp.Of(trial.Point) != 40 {
						t.Errorf("%v is on the plate of %v", trial.Point, plate[0].Point)
					}
					if isTold && study.Tell(t.Context(), trial.Number, dampLoss(trial.Point)) != nil {
						t.Fatal("the result is refused")
					}
				}
			}
		}
	}
}

func TestSharedParameterIsActiveAndMayRunOut(t *testing.T) {
	heated := b.Bool("heated").Default(false)
	oven := b.Int("oven", 1, 5).When(heated.Is(true))
	for wells, want := range map[int]int{1: 1, 3: 3} {
		study := openInContext(t, b.Options{}, heated, oven, b.Int("well", 1, wells).Default(1))
		plate, err := study.AskBatch(t.Context(), b.Batch{Count: 4, Same: []string{"oven", "heated"}})
		short, isShort := errors.AsType[*b.ShortBatchError](err)
		if !isShort || len(plate) != want || !heated.Of(plate[0].Point) || !strings.HasPrefix(short.Shared, "oven=") {
			t.Errorf("with %d wells: %v, %v", wells, plate, err)
		}
	}
}

func TestConvergenceInOneContextHidesNoOther(t *testing.T) {
	lot := b.Choice("lot", 0.2, 0.8).Context()
	study := openInContext(t, b.Options{}, dose, b.Int("idle", 1, 9), lot)
	doses := []float64{0.5, 0.84, 0, 0.3, 0.65, 1, 0.200001, 0.200002, 0.200003}
	for _, given := range []float64{0.2, 0.8} {
		for i, d := range doses {
			point := b.Point{"dose": d, "idle": 1 + i*4%9, "lot": given}
			if err := study.Add(t.Context(), point, math.Pow(d-given, 2)+given); err != nil {
				t.Fatal(err)
			}
		}
	}
	best, err := study.BestIn(t.Context(), b.Point{"lot": 0.8})
	if err != nil {
		t.Fatal(err)
	}
	if math.Abs(dose.Of(best[0].Point)-0.8) > 0.03 || math.Abs(best[0].Estimates["value"].Value-0.8) > 0.01 {
		t.Errorf("the best is %v", best)
	}
}

func TestContextMayMultiplyTheOutcome(t *testing.T) {
	study := openInContext(t, b.Options{}, dose, damp)
	runInContexts(t, study, 30, func(p b.Point) b.Metrics {
		wet := damp.Of(p) / 100
		return b.Metrics{"value": math.Pow(1e4, wet) * (1 + 5*math.Pow(dose.Of(p)-0.25-wet/2, 2))}
	})
	best, err := study.BestIn(t.Context(), b.Point{"damp": 10})
	if err != nil || math.Abs(dose.Of(best[0].Point)-0.3) > 0.04 {
		t.Errorf("%v, %v", best, err)
	}
}

func TestALostTrialWaitsForItsContextAndHoldsUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dry, wet := b.Point{"damp": 0}, b.Point{"damp": 90}
		store := &b.MemoryStore{}
		laptop := &sleeper{Store: store}
		lost := must(openInContext(t, b.Options{Store: laptop}, dose, damp).NewWorker(t.Context()))
		must(lost.StartWith(t.Context(), dry))
		laptop.asleep.Store(true)
		wantError(t, lost.Close(t.Context()), "asleep")

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		study := openInContext(t, b.Options{Store: store, Trials: 3}, dose, damp)
		evaluate := func(_ context.Context, run b.Run) b.Result { return measured(dampLoss(run.Point)) }
		check(t, study.OptimizeIn(ctx, wet, evaluate))
		worker := must(study.NewWorker(ctx))
		must(worker.BeginIn(ctx, wet, b.Limits{Trials: 3}))
		if _, err := worker.Next(ctx); !errors.Is(err, b.ErrDone) || states(study) != "rcc" {
			t.Errorf("the states are %s, and a worker is told: %v", states(study), err)
		}
		check(t, worker.Close(ctx))

		check(t, study.OptimizeIn(ctx, dry, evaluate))
		if states(study) != "ccc" || damp.Of(study.Trials()[0].Point) != 0 {
			t.Errorf("the trials are %+v", study.Trials())
		}
	})
}

func TestARunIsStoppedOnlyByThoseOfItsContext(t *testing.T) {
	study := openInContext(t, b.Options{EarlyStopping: &b.EarlyStopping{Grace: 2}}, dose, damp)
	for _, c := range []struct{ damp, level float64 }{{0, 1}, {0, 2}, {0, 3}, {90, 12}, {90, 11}, {90, 10}, {90, 13}} {
		trial := must(study.AskWith(t.Context(), b.Point{"damp": c.damp}))
		var err error
		for step := 0; step < 10 && err == nil; step++ {
			err = study.Report(t.Context(), trial.Number, c.level)
		}
		if !errors.Is(err, b.ErrStopped) {
			check(t, errors.Join(err, study.Tell(t.Context(), trial.Number, c.level)))
		}
	}
	if states(study) != "ccscccs" {
		t.Errorf("the states are %s", states(study))
	}
}
