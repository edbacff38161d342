package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	b "github.com/tune/tune/bayesopt"
)

const claim = "better than the defaults"

var withDefaults = b.Space{x.Default(0.1), y.Default(0.5)}

// A rig is a study whose program counts its runs, each of which takes some time on the store's clock.
type rig struct {
	*b.Study
	t       *testing.T
	value   func(b.Point) float64
	result  func(b.Run) b.Result // if set, it takes the place of value
	runs    int
	runTime time.Duration
	store   b.Store
}

// A lateStore has a clock that the runs of a rig put forward.
type lateStore struct {
	b.Store
	rig *rig
}

func (s lateStore) Update(
	ctx context.Context, study string, since int64, decide func(b.Changes) (b.Edit, error),
) (int64, error) {
	return s.Store.Update(ctx, study, since, func(changes b.Changes) (b.Edit, error) {
		changes.Now = changes.Now.Add(time.Duration(s.rig.runs) * s.rig.runTime)
		return decide(changes)
	})
}

func newRig(t *testing.T, options b.Options, value func(b.Point) float64) *rig {
	t.Helper()
	r := &rig{t: t, value: value}
	r.store = lateStore{Store: &b.MemoryStore{}, rig: r}
	r.open(options)
	return r
}

func (r *rig) open(options b.Options) {
	options.Store = r.store
	options.Seed = max(options.Seed, 1)
	options.Lease = 24 * time.Hour
	r.Study = must(b.Open(r.t.Context(), withDefaults, options))
}

func (r *rig) evaluate(_ context.Context, run b.Run) b.Result {
	r.runs++
	if r.result != nil {
		return r.result(run)
	}
	return measured(r.value(run.Point))
}

// campaign does what tune run does.
func (r *rig) campaign() b.Recommendation {
	check(r.t, r.Optimize(r.t.Context(), r.evaluate))
	check(r.t, r.Conclude(r.t.Context(), r.evaluate))
	return r.best()
}

func (r *rig) best() b.Recommendation { return must(r.Best(r.t.Context())) }

func words(best b.Recommendation) string {
	return strings.Join(append([]string{best.Verdict.Text}, best.Verdict.Notes...), "\n")
}

func noisy(seed uint64, size float64, f func(b.Point) float64) func(b.Point) float64 {
	random := rand.New(rand.NewPCG(seed, 9))
	return func(p b.Point) float64 { return f(p) + size*random.NormFloat64() }
}

func idle(b.Point) float64     { return 100 }
func sloped(p b.Point) float64 { return 100 - 50*x.Of(p) }

func TestPureNoiseEndsInTheDefaults(t *testing.T) {
	claims := 0
	for seed := range uint64(10) {
		r := newRig(t, b.Options{Trials: 20, Seed: 1 + seed}, noisy(seed, 10, idle))
		best := r.campaign()
		if best.Verdict.Kind == b.ConfirmedGain {
			claims++
		} else if best.Verdict.Kind != b.DefaultsAsGood || best.Number != 1 || strings.Contains(words(best), claim) {
			t.Errorf("seed %d: trial %d: %s", seed, best.Number, words(best))
		}
		if best.Noise.Kind != b.Noisy || len(r.Trials()) != 20 {
			t.Errorf("seed %d: %+v after %d trials", seed, best.Noise, len(r.Trials()))
		}
	}
	if claims > 1 { // one confirmation in forty is lucky
		t.Errorf("%d of 10 campaigns claim a gain", claims)
	}
}

func TestAnUnconfirmedBestIsNeverWorseThanTheDefaults(t *testing.T) {
	for seed := range uint64(10) {
		options := b.Options{Trials: 20, Seed: 1 + seed, Objectives: []b.Objective{{Name: "value", Noisy: true}}}
		r := newRig(t, options, noisy(seed, 10, idle))
		check(t, r.Optimize(t.Context(), r.evaluate))
		best := r.best()
		isWorse := best.Number != 1 && max(best.Value(), best.Estimate.Value) >= best.Baseline.Value()
		if isWorse || best.Verdict.ShowsGain() || r.runs != 20 {
			t.Errorf("seed %d, %d runs: trial %d: %s", seed, r.runs, best.Number, words(best))
		}
	}
}

func TestAnExactProgramGetsItsBestMeasuredTrial(t *testing.T) {
	distance := func(p b.Point) float64 { return math.Hypot(x.Of(p)-0.7, y.Of(p)-0.3) + 1e-9 }
	for name, f := range map[string]func(b.Point) float64{
		"inverse":   func(p b.Point) float64 { return -1 / distance(p) },
		"logarithm": func(p b.Point) float64 { return math.Log(distance(p)) },
		"step":      func(p b.Point) float64 { return math.Floor(5 * distance(p)) },
	} {
		r := newRig(t, b.Options{Trials: 25}, f)
		check(t, r.Optimize(t.Context(), r.evaluate))
		unsettled := r.best()
		if unsettled.Noise.Kind != b.Unsettled || strings.Contains(words(unsettled), claim) {
			t.Errorf("%s, before any setting is repeated: %s", name, words(unsettled))
		}
		best := r.campaign()
		r.campaign()
		isBeaten := slices.ContainsFunc(r.Trials(), func(t b.Trial) bool { return t.Value() < best.Value() })
		if isBeaten || best.Number != unsettled.Number || !strings.Contains(words(best), claim) || r.runs != 27 {
			t.Errorf("%s, %d runs: trial %d: %s", name, r.runs, best.Number, words(best))
		}
	}
}

func TestTheLastDigitsOfNoiseDoNotHideAPeak(t *testing.T) {
	peak := func(p b.Point) float64 { return -1 / (math.Hypot(x.Of(p)-0.7, y.Of(p)-0.3) + 1e-9) }
	for seed := range uint64(4) {
		best := newRig(t, b.Options{Trials: 25, Seed: 1 + seed}, noisy(seed, 1e-9, peak)).campaign()
		if best.Luckier != nil || best.Verdict.Kind != b.ConfirmedGain {
			t.Errorf("seed %d: %s", seed, words(best))
		}
	}
}

func TestATieGoesToTheDefaults(t *testing.T) {
	r := newRig(t, b.Options{Trials: 4, Repeats: 3}, func(b.Point) float64 { return 0.1 })
	check(t, r.Add(t.Context(), b.Point{"x": 0.3, "y": 0.3}, 0.1))
	if best := r.campaign(); best.Verdict.Kind != b.DefaultsAsGood || best.Noise.Kind != b.Exact || r.runs != 12 {
		t.Errorf("%d runs, %+v: %s", r.runs, best.Noise, words(best))
	}
}

func TestOneEqualRepeatDoesNotSettleACoarseMetric(t *testing.T) {
	for _, c := range []struct {
		values []float64 // at x = 0.2, 0.3, 0.4 and then at 0.2 again
		want   b.Noise
	}{
		{[]float64{1, 2, 3}, b.Noise{Kind: b.Unsettled}},
		{[]float64{1, 2, 3, 1}, b.Noise{Kind: b.Exact, Repeats: 1}},
		{[]float64{1, 2, 2, 1}, b.Noise{Kind: b.Unsettled, Repeats: 1}},
		{[]float64{1, 2, 2, 1, 1}, b.Noise{Kind: b.Exact, Repeats: 2}},
		{[]float64{1, 2, 2, 3, 5}, b.Noise{Kind: b.Noisy, Repeats: 2, Deviation: 2}},
	} {
		r := newRig(t, b.Options{}, nil)
		for i, value := range c.values {
			check(t, r.Add(t.Context(), b.Point{"x": []float64{0.2, 0.3, 0.4, 0.2, 0.2}[i], "y": 0.5}, value))
		}
		if got := r.Noise(); fmt.Sprintf("%.9v", got) != fmt.Sprintf("%.9v", c.want) {
			t.Errorf("%v give %+v", c.values, got)
		}
	}
}

func TestRerunsAreVoidUnderAnotherSetUp(t *testing.T) {
	r := newRig(t, b.Options{Trials: 6, Setup: "old"}, sloped)
	r.campaign()
	r.open(b.Options{Trials: 6, Setup: "new", KeepHistory: true})
	if kind := r.Noise().Kind; kind != b.Unsettled {
		t.Errorf("the new set-up is %s before it has run", kind)
	}
	r.value = func(p b.Point) float64 { return sloped(p) + 1 }
	if best := r.campaign(); best.Noise.Kind != b.Exact || r.runs != 6+2+2 {
		t.Errorf("%+v after %d runs", best.Noise, r.runs)
	}
}

func TestRunsThatNobodyAskedForTakeLittleTime(t *testing.T) {
	for _, c := range []struct {
		trials  int
		runTime time.Duration
		extra   int
	}{
		{8, 5 * time.Second, 21},  // under two minutes
		{8, 10 * time.Second, 1},  // only the rerun is
		{8, 10 * time.Minute, 0},  // even that is over a tenth
		{15, 10 * time.Minute, 1}, // and here it is not
	} {
		r := newRig(t, b.Options{Trials: c.trials}, noisy(1, 1, sloped))
		r.runTime = c.runTime
		best := r.campaign()
		isConfirmed := c.extra > 2
		verdict := best.Verdict
		if r.runs != c.trials+c.extra || verdict.ShowsGain() != isConfirmed || verdict.Confirmable == isConfirmed {
			t.Errorf("%+v: %d runs: %s", c, r.runs, words(best))
		}
	}
}

func TestARetriedSettlingRunHasASeedOfItsOwn(t *testing.T) {
	options := b.Options{Store: &b.MemoryStore{}, Trials: 2, Seed: 1, RetryFailed: true}
	s := must(b.Open(t.Context(), b.Space{x}, options)) // without defaults, one trial gets both runs
	var seeds []int
	settling := func(_ context.Context, run b.Run) b.Result {
		seeds = append(seeds, run.Seed)
		if len(seeds) == 1 {
			return b.Result{Err: errors.New("a stale server")}
		}
		return b.Result{Metrics: b.Metrics{"value": 1}}
	}
	for _, want := range []b.NoiseKind{b.Unsettled, b.Exact} {
		check(t, s.Optimize(t.Context(), constant(1))) // a value that trials share takes two equal repeats
		if noise := must(s.Settle(t.Context(), settling)); noise.Kind != want {
			t.Errorf("the noise is %s, want %s", noise.Kind, want)
		}
	}
	if len(seeds) != 3 || seeds[1] == seeds[2] {
		t.Errorf("the seeds are %v", seeds)
	}
}

func TestASetbackIsStoredSaidAndHeeded(t *testing.T) {
	both := func(value, memory float64) b.Result {
		return b.Result{Metrics: b.Metrics{"value": value, "memory": memory}}
	}
	for said, setback := range map[string]b.Result{
		"failed in a fresh run (out of luck)": {Err: errors.New("out of luck")},
		"broke the constraint memory <= 5":    both(10, 9),
		"showed a loss":                       both(200, 1),
	} {
		options := b.Options{Trials: 10, Objectives: []b.Objective{{Name: "value", Noisy: true}}}
		options.Constraints = []b.Constraint{b.AtMost("memory", 5)}
		r := newRig(t, options, noisy(1, 1, sloped))
		r.result = func(run b.Run) b.Result {
			if r.runs > 10 && x.Of(run.Point) != 0.1 {
				return setback
			}
			return both(r.value(run.Point), 1)
		}
		check(t, r.Optimize(t.Context(), r.evaluate))
		before := r.best()
		r.campaign()
		r.open(options)
		best := r.best()
		if best.Number == before.Number || !strings.Contains(words(best), said) || best.Verdict.ShowsGain() {
			t.Errorf("trial %d, and then %d: %s", before.Number, best.Number, words(best))
		}
		if setback.Metrics["value"] == 200 && (best.Number != 1 || best.Contender().Number != before.Number) {
			t.Errorf("after a loss, trial %d is recommended", best.Number)
		}
	}
}

func TestARoundedSettingIsStoredAndRecommended(t *testing.T) {
	r := newRig(t, b.Options{Trials: 12}, noisy(1, 1, sloped))
	r.campaign()
	changes := b.Point{"x": 0.995, "y": 0.25}
	for _, runs := range []int{10, 4} {
		number, c, err := r.ConfirmChanged(t.Context(), changes, runs, r.evaluate)
		if best := r.best(); err != nil || number != 13 || !c.Significant || best.Number != 13 || !best.IsAt(changes) {
			t.Errorf("trial %d is confirmed (%v), and %d recommended: %s", number, err, best.Number, words(best))
		}
	}
	number, _, err := r.ConfirmChanged(t.Context(), b.Point{"x": 0.5}, 4, r.evaluate)
	if best := r.best(); err != nil || number != 14 || best.Number != 13 {
		t.Errorf("after a smaller gain (%v), trial %d is recommended", err, best.Number)
	}
	if _, _, err := r.ConfirmChanged(t.Context(), b.Point{"x": 2}, 4, r.evaluate); !errors.Is(err, b.ErrBadChange) {
		t.Errorf("a value outside its range gives %v", err)
	}
	if done, _ := r.Progress(); done != 12 {
		t.Errorf("%d trials of the budget are spent", done)
	}
}

func TestConfirmingManyTrialsBringsNoLuck(t *testing.T) {
	const campaigns, trials = 200, 12
	lucky := 0
	for seed := range uint64(campaigns) {
		// Said to be exact, so that no model is fitted.
		r := newRig(t, b.Options{Objectives: []b.Objective{{Name: "value", Exact: true}}}, noisy(seed, 10, idle))
		isLucky := false
		for i := range trials {
			check(t, r.Add(t.Context(), b.Point{"x": 0.2 + float64(i)/20, "y": 0.5}, 100))
		}
		for i := range trials {
			isLucky = isLucky || must(r.Confirm(t.Context(), 1+i, 4+i%7, r.evaluate)).Significant
		}
		if isLucky {
			lucky++
		}
	}
	if lucky > campaigns/20 {
		t.Errorf("%d of %d campaigns confirm some trial", lucky, campaigns)
	}
}
