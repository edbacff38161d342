package bayesopt_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/acquisition"
	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/kernels"
)

// search runs a campaign that must not repeat a setting or lose its model.
func search(t *testing.T, f func(b.Point) float64, space b.Space, options b.Options) (b.Recommendation, []b.Trial) {
	t.Helper()
	var trials []b.Trial
	seen := map[string]bool{}
	options.Seed = max(options.Seed, 1)
	options.OnTrial = func(trial b.Trial) { trials, seen[fmt.Sprint(trial.Point)] = append(trials, trial), true }
	options.OnNotice = func(notice string) {
		if strings.Contains(notice, "model") {
			t.Error(notice)
		}
	}
	best, err := b.Minimize(t.Context(), plain(f), space, options)
	if err != nil || len(seen) != len(trials) {
		t.Fatalf("%d settings in %d trials: %v", len(seen), len(trials), err)
	}
	return best, trials
}

func TestNeverStuck(t *testing.T) {
	calls := 0
	for name, c := range map[string]struct {
		f      func(b.Point) float64
		regret func(b.Point) float64
	}{
		"constant":  {func(b.Point) float64 { return 0.1 }, func(b.Point) float64 { return 0 }},
		"huge":      {func(p b.Point) float64 { return 1e300 * (bowl(p) - 0.4) }, bowl},
		"largest":   {func(p b.Point) float64 { return 1.7e308 * (bowl(p) - 0.55) * 1.7 }, bowl},
		"tiny":      {func(p b.Point) float64 { return 1e-300 * bowl(p) }, bowl},
		"shifted":   {func(p b.Point) float64 { return 1e9 + bowl(p) }, bowl},
		"outlier":   {func(p b.Point) float64 { calls++; return bowl(p) + map[int]float64{3: 1e300}[calls] }, bowl},
		"penalty":   {func(p b.Point) float64 { return bowl(p) + map[bool]float64{true: 1e300}[x.Of(p) > 0.45] }, bowl},
		"crashes":   {func(p b.Point) float64 { return bowl(p) + math.Sqrt(0.35-x.Of(p))*0 }, bowl},
		"corner":    {func(p b.Point) float64 { return x.Of(p) - y.Of(p) }, func(p b.Point) float64 { return x.Of(p) + 1 - y.Of(p) }},
		"a plateau": {func(p b.Point) float64 { return min(bowl(p), 0.02) }, bowl},
	} {
		if best, trials := search(t, c.f, plane, b.Options{Trials: 50}); len(trials) != 50 || c.regret(best.Point) > 1e-3 {
			t.Errorf("%s: after %d trials the best is %v", name, len(trials), best.Point)
		}
	}
}

func TestLongAfterConvergence(t *testing.T) {
	best, trials := search(t, func(p b.Point) float64 { return math.Abs(x.Of(p) - 0.123) }, b.Space{x}, b.Options{Trials: 300})
	if len(trials) != 300 || best.Value() > 1e-5 {
		t.Errorf("after %d trials the best is %v", len(trials), best.Value())
	}
}

func TestScalingTheObjectiveChangesNothing(t *testing.T) {
	_, want := search(t, bowl, plane, b.Options{Trials: 15})
	_, got := search(t, func(p b.Point) float64 { return 0x1p-400 * bowl(p) }, plane, b.Options{Trials: 15})
	if !slices.EqualFunc(got, want, func(a, b b.Trial) bool { return maps.Equal(a.Point, b.Point) }) {
		t.Error("the trials differ")
	}
}

func TestAFiniteSpaceEndsWhenItIsUsedUp(t *testing.T) {
	on := b.Bool("on")
	for want, space := range map[int]b.Space{
		1: {b.Float("x", 1, 1)}, 4: {on, b.Choice("c", "a", "b")}, 6: {on, b.Int("n", 1, 5).When(on.Is(true))}, 64: {on, b.Int("n", 1, 8), b.Int("m", 1, 4)},
	} {
		for _, parallel := range []int{1, 5} {
			f := func(p b.Point) float64 { return float64(len(fmt.Sprint(p))) }
			if _, trials := search(t, f, space, b.Options{Trials: 100, Parallel: parallel}); len(trials) != want {
				t.Errorf("%d trials in a space of %d", len(trials), want)
			}
		}
	}
}

func TestAModelThatFailsOnlyCostsQuality(t *testing.T) {
	var notices []string
	store, broken := &b.MemoryStore{}, kernels.Func("broken", func(_, _, _ []float64) float64 { return math.NaN() })
	must(b.Minimize(t.Context(), plain(bowl), plane, b.Options{Store: store, Trials: 12, Kernel: broken, OnNotice: func(s string) { notices = append(notices, s) }}))
	if got := states(stored(t, store)); got != "cccccccccccc" || len(notices) == 0 || !strings.Contains(notices[0], "the model failed") {
		t.Errorf("the states are %s, and the notices %v", got, notices)
	}
}

func TestOtherAcquisitionsAndKernelsAreUsed(t *testing.T) {
	paths := map[string]bool{}
	for _, options := range []b.Options{
		{}, {Acquisition: acquisition.PI{}}, {Acquisition: acquisition.UCB{Kappa: 1}}, {Kernel: kernels.RBF()}, {Kernel: kernels.Matern32(0.5)},
		{Acquisition: acquisition.Func(func(mean, std, _ float64) float64 { return math.Sqrt(std)/4 - mean })},
	} {
		options.Trials = 30
		best, trials := search(t, bowl, plane, options)
		if path := fmt.Sprint(trials[12].Point); best.Value() > 1e-3 || paths[path] {
			t.Errorf("%+v: the best is %v, or the path is another option's", options, best.Value())
		}
		paths[fmt.Sprint(trials[12].Point)] = true
	}
}

func TestAHundredParameters(t *testing.T) {
	space := slices.Clone(plane)
	for i := range 98 {
		space = append(space, b.Float(fmt.Sprint("idle", i), 0, 1))
	}
	if best, _ := search(t, bowl, space, b.Options{Trials: 70}); best.Value() > 3e-3 {
		t.Errorf("the best is %v", best.Value())
	}
}

func TestConditionsNestAndRulesHold(t *testing.T) {
	kind := b.Choice("kind", "plain", "fancy")
	mode := b.Choice("mode", "a", "b").When(kind.Is("fancy"))
	depth := b.Float("depth", 0, 1).When(func(p b.Point) bool { return mode.Of(p) != "a" })
	rule := b.Rule{Holds: func(p b.Point) bool { return depth.Of(p)*x.Of(p) < 0.2 }}
	best, trials := search(t, func(p b.Point) float64 {
		if d, active := depth.Lookup(p); active {
			return 0.5 - d/2 + math.Abs(x.Of(p)-0.2)
		}
		return 0.3 + math.Abs(x.Of(p)-0.2)
	}, b.Space{depth, x, kind, mode}, b.Options{Trials: 40, Rules: []b.Rule{rule}})
	for _, trial := range trials {
		p := trial.Point
		if (p["mode"] != nil) != (p["kind"] == "fancy") || (p["depth"] != nil) != (p["mode"] == "b") || p["depth"] != nil && !rule.Holds(p) {
			t.Errorf("trial %d is at %v", trial.Number, p)
		}
	}
	if best.Value() > 0.03 {
		t.Errorf("the best is %v at %v", best.Value(), best.Point)
	}
}

func TestRulesThatLeaveLittleOrNothing(t *testing.T) {
	ring := func(p b.Point) bool { return math.Abs(math.Hypot(x.Of(p), y.Of(p))-0.6) < 5e-4 } // 0.094% of the square
	best, trials := search(t, bowl, plane, b.Options{Trials: 30, Rules: []b.Rule{{Holds: ring}}})
	if lowest := math.Pow(math.Hypot(0.3, 0.8)-0.6, 2); best.Value() > lowest+1e-3 || slices.ContainsFunc(trials, func(t b.Trial) bool { return !ring(t.Point) }) {
		t.Errorf("the best is %v, and could be %v; or a trial is off the ring", best.Value(), lowest)
	}
	if _, err := b.Minimize(t.Context(), plain(bowl), plane, b.Options{Rules: []b.Rule{{Holds: func(b.Point) bool { return false }}}}); !errors.Is(err, b.ErrNoSetting) {
		t.Errorf("rules that allow nothing give %v", err)
	}
}

func TestConstraints(t *testing.T) {
	run := func(least float64) (b.Recommendation, error) {
		s := must(b.Open(t.Context(), plane, b.Options{Trials: 30, Seed: 1, Parallel: 2, Constraints: []b.Constraint{b.AtLeast("reach", least)}}))
		check(t, s.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
			return b.Result{Metrics: b.Metrics{"value": bowl(run.Point), "reach": 1000 * x.Of(run.Point)}}
		}))
		return s.Best(t.Context())
	}
	if best := must(run(900)); best.Metrics["reach"] < 900 || best.Value() > 0.37 {
		t.Errorf("the best is %v", best.Metrics)
	}
	if nearest, err := run(2000); !errors.Is(err, b.ErrInfeasible) || nearest.Metrics["reach"] < 990 {
		t.Errorf("the nearest is %v, with %v", nearest.Metrics, err)
	}
}

func TestFrontsSpreadInMixedDirections(t *testing.T) {
	for count := 2; count <= 5; count++ {
		options := b.Options{Trials: 40, Seed: 1}
		for i := range count {
			options.Objectives = append(options.Objectives, b.Objective{Name: fmt.Sprint("f", i), Maximize: i%2 == 1})
		}
		s := must(b.Open(t.Context(), plane, options))
		// The front is the segment y = 0.8 from x = 0.1 to 0.9.
		check(t, s.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
			metrics := b.Metrics{}
			for i, o := range options.Objectives {
				distance := math.Hypot(x.Of(run.Point)-0.1-0.8*float64(i)/float64(count-1), y.Of(run.Point)-0.8)
				metrics[o.Name] = distance * distance * math.Pow(-100, float64(i))
			}
			return b.Result{Metrics: metrics}
		}))
		fifths := map[int]bool{}
		for _, trial := range must(s.Front()) {
			if math.Abs(y.Of(trial.Point)-0.8) < 0.05 {
				fifths[int(5*x.Of(trial.Point))] = true
			}
		}
		if len(fifths) < 5 && count <= 3 || len(fifths) < 3 { // a scalarization spreads less evenly
			t.Errorf("with %d objectives the front covers only %v", count, fifths)
		}
	}
}

func TestUnderNoiseTheModelChoosesBetterThanLuck(t *testing.T) {
	byModel, byLuck, covered := 0.0, 0.0, 0
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		best, trials := search(t, func(p b.Point) float64 { return bowl(p) + 0.05*rng.NormFloat64() }, plane, b.Options{Trials: 40, Seed: 1 + seed})
		byModel += bowl(best.Point) / 20
		byLuck += bowl(slices.MinFunc(trials, func(a, b b.Trial) int { return cmp.Compare(a.Value(), b.Value()) }).Point) / 20
		if e := best.Estimate; e != nil && e.Low <= bowl(best.Point) && bowl(best.Point) <= e.High {
			covered++
		}
	}
	t.Logf("true value by the model %.4f, and of the best measured %.4f; %d of 20 intervals hold it", byModel, byLuck, covered)
	if byModel >= byLuck || covered < 14 {
		t.Fail()
	}
}

func TestWithoutNoiseTheBestMeasuredIsRecommended(t *testing.T) {
	for seed := range uint64(12) {
		rugged := func(p b.Point) float64 {
			return bowl(p) + 0.03*math.Sin(float64(20+10*seed)*x.Of(p))*math.Cos(70*y.Of(p)) + 0.02*math.Floor(9*y.Of(p))
		}
		best, trials := search(t, rugged, plane, b.Options{Trials: 40, Seed: 1 + seed})
		if slices.ContainsFunc(trials, func(t b.Trial) bool { return t.Value() < best.Value() }) || best.Estimate != nil {
			t.Errorf("seed %d: trial %d is recommended, with the estimate %v", seed, best.Number, best.Estimate)
		}
	}
}

func TestAChaoticProgramWithTiesIsExactAndSoIsOneSaidToBe(t *testing.T) {
	for seed := range uint64(8) {
		// As with a compressor, a setting's size is repeatable, erratic, and often the same as its neighbour's.
		size := func(p b.Point) float64 {
			cell := rand.New(rand.NewPCG(uint64(60*x.Of(p)), uint64(8*y.Of(p))))
			return math.Round(1e5*bowl(p)/5e3)*5e3 + float64(4*cell.IntN(2000))
		}
		rng := rand.New(rand.NewPCG(seed, 1))
		said := b.Options{Trials: 40, Seed: 1 + seed, Objectives: []b.Objective{{Name: "value", Exact: true}}}
		judged, _ := search(t, size, plane, b.Options{Trials: 40, Seed: 1 + seed})
		told, _ := search(t, func(p b.Point) float64 { return bowl(p) + 0.05*rng.NormFloat64() }, plane, said)
		if judged.Estimate != nil || told.Estimate != nil {
			t.Errorf("seed %d: the estimates are %v and %v", seed, judged.Estimate, told.Estimate)
		}
	}
}

func TestRoundedNoiseIsNoiseInAnyUnit(t *testing.T) {
	for _, unit := range []float64{1, 1e-3, 1.0 / 797} {
		found := 0
		for seed := range uint64(8) {
			rng := rand.New(rand.NewPCG(seed, 1))
			timing := func(p b.Point) float64 { return unit * math.Round(5000+600*bowl(p)+30*rng.NormFloat64()) }
			if best, _ := search(t, timing, plane, b.Options{Trials: 50, Seed: 1 + seed}); best.Estimate != nil {
				found++
			}
		}
		if found < 7 {
			t.Errorf("in units of %v, %d of 8 campaigns find the noise", unit, found)
		}
	}
}

func TestNoTrialIsStoppedWhereAParameterSetsTheLength(t *testing.T) {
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

func TestConfirmTellsGainsFromLuck(t *testing.T) {
	const campaigns = 200
	if testing.Short() {
		t.Skip("fewer campaigns would not tell the rates")
	}
	// claims counts the campaigns that confirm a gain, where the true one is as given.
	claims := func(gain float64) (share float64) {
		for seed := range uint64(campaigns) {
			rng := rand.New(rand.NewPCG(seed, 2))
			timing := func(_ context.Context, run b.Run) b.Result {
				return measured((1 - gain*min(2*x.Of(run.Point), 1)) * math.Exp(0.03*rng.NormFloat64()))
			}
			s := must(b.Open(t.Context(), b.Space{x.Default(0), y.Default(0.5)}, b.Options{Trials: 15, Seed: 1 + seed}))
			check(t, s.Optimize(t.Context(), timing))
			if must(s.Confirm(t.Context(), must(s.Best(t.Context())).Number, 0, timing)).Significant {
				share += 1 / float64(campaigns)
			}
		}
		return share
	}
	none, tenth := claims(0), claims(0.1)
	t.Logf("a gain is claimed in %.1f%% of campaigns without one, and in %.1f%% with one of 10%%", 100*none, 100*tenth)
	if none > 0.051 || tenth < 0.9 {
		t.Fail()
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
	steps, store := 0, &b.MemoryStore{}
	best := must(b.Minimize(t.Context(), train(&steps), plane, b.Options{Store: store, Trials: 20, Seed: 1, EarlyStopping: &b.EarlyStopping{Grace: 12}}))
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
	ctx, s := t.Context(), must(b.Open(t.Context(), plane, b.Options{EarlyStopping: &b.EarlyStopping{}}))
	for _, c := range []struct{ rate, end float64 }{{0.5, 2}, {0.4, 1.8}, {0.3, 1.6}, {0.2, 1}, {0.5, 3}, {0.005, 1}} {
		trial, loss, err := must(s.Ask(ctx)), 0.0, error(nil)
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
	ctx, s := t.Context(), must(b.Open(t.Context(), plane, b.Options{EarlyStopping: &b.EarlyStopping{Grace: 2}}))
	for _, level := range []float64{1, 2, 3, 0} {
		trial, err := must(s.Ask(ctx)), error(nil)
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

func TestAPenaltyIsNeverRecommended(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 3))
		best, _ := search(t, func(p b.Point) float64 {
			return map[bool]float64{true: 1e6, false: 1 - x.Of(p) + 0.02*rng.NormFloat64()}[x.Of(p) > 0.7]
		}, b.Space{x}, b.Options{Trials: 25, Seed: 1 + seed, Objectives: []b.Objective{{Name: "value", Noisy: true}}})
		if best.Value() > 0.5 {
			t.Errorf("seed %d: the best is %v at %v", seed, best.Value(), best.Point)
		}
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
	if wantError(t, err, "not been finite since step 1"); steps != 5 {
		t.Errorf("it ran %d steps", steps)
	}
}
