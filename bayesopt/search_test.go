package bayesopt_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/acquisition"
	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
	"github.com/tune/tune/kernels"
)

// search runs a campaign that must not repeat a setting or lose its model.
func search(t *testing.T, f func(b.Point) float64, space b.Space, options b.Options) (b.Recommendation, []b.Trial) {
	t.Helper()
	var trials []b.Trial
	seen := map[string]bool{}
	options.Seed = max(options.Seed, 1)
	options.OnTrial = func(trial b.Trial) {
		trials = append(trials, trial)
		seen[fmt.Sprint(trial.Point)] = true
	}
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
	slow.SkipIfShort(t)
	calls := 0
	outlier := func(p b.Point) float64 {
		calls++
		if calls == 3 {
			return 1e300
		}
		return bowl(p)
	}
	penalty := func(p b.Point) float64 {
		if x.Of(p) > 0.45 {
			return 1e300
		}
		return bowl(p)
	}
	fromCorner := func(p b.Point) float64 { return x.Of(p) + 1 - y.Of(p) }
	for name, c := range map[string]struct {
		f      func(b.Point) float64
		regret func(b.Point) float64
	}{
		"constant":  {func(b.Point) float64 { return 0.1 }, func(b.Point) float64 { return 0 }},
		"huge":      {func(p b.Point) float64 { return 1e300 * (bowl(p) - 0.4) }, bowl},
		"largest":   {func(p b.Point) float64 { return 1.7e308 * (bowl(p) - 0.55) * 1.7 }, bowl},
		"tiny":      {func(p b.Point) float64 { return 1e-300 * bowl(p) }, bowl},
		"shifted":   {func(p b.Point) float64 { return 1e9 + bowl(p) }, bowl},
		"outlier":   {outlier, bowl},
		"penalty":   {penalty, bowl},
		"crashes":   {func(p b.Point) float64 { return bowl(p) + math.Sqrt(0.35-x.Of(p))*0 }, bowl},
		"corner":    {func(p b.Point) float64 { return x.Of(p) - y.Of(p) }, fromCorner},
		"a plateau": {func(p b.Point) float64 { return min(bowl(p), 0.02) }, bowl},
	} {
		best, trials := search(t, c.f, plane, b.Options{Trials: 50})
		if len(trials) != 50 || c.regret(best.Point) > 1e-3 {
			t.Errorf("%s: after %d trials the best is %v", name, len(trials), best.Point)
		}
	}
}

func TestLongAfterConvergence(t *testing.T) {
	slow.SkipIfShort(t)
	kink := func(p b.Point) float64 { return math.Abs(x.Of(p) - 0.123) }
	best, trials := search(t, kink, b.Space{x}, b.Options{Trials: 300})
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
	slow.SkipIfShort(t)
	on := b.Bool("on")
	for want, space := range map[int]b.Space{
		1:  {b.Float("x", 1, 1)},
		4:  {on, b.Choice("c", "a", "b")},
		6:  {on, b.Int("n", 1, 5).When(on.Is(true))},
		64: {on, b.Int("n", 1, 8), b.Int("m", 1, 4)},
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
	store := &b.MemoryStore{}
	broken := kernels.Func("broken", func(_, _, _ []float64) float64 { return math.NaN() })
	collect := func(notice string) { notices = append(notices, notice) }
	options := b.Options{Store: store, Trials: 12, Kernel: broken, OnNotice: collect}
	must(b.Minimize(t.Context(), plain(bowl), plane, options))
	got := states(stored(t, store))
	if got != "cccccccccccc" || len(notices) == 0 || !strings.Contains(notices[0], "the model failed") {
		t.Errorf("the states are %s, and the notices %v", got, notices)
	}
}

func TestOtherAcquisitionsAndKernelsAreUsed(t *testing.T) {
	paths := map[string]bool{}
	for _, options := range []b.Options{
		{},
		{Acquisition: acquisition.PI{}},
		{Acquisition: acquisition.UCB{Kappa: 1}},
		{Kernel: kernels.RBF()},
		{Kernel: kernels.Matern32(0.5)},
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
	slow.SkipIfShort(t)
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
		hasMode, hasDepth := p["mode"] != nil, p["depth"] != nil
		if hasMode != (p["kind"] == "fancy") || hasDepth != (p["mode"] == "b") || (hasDepth && !rule.Holds(p)) {
			t.Errorf("trial %d is at %v", trial.Number, p)
		}
	}
	if best.Value() > 0.03 {
		t.Errorf("the best is %v at %v", best.Value(), best.Point)
	}
}

func TestRulesThatLeaveLittleOrNothing(t *testing.T) {
	slow.SkipIfShort(t)
	ring := func(p b.Point) bool { return math.Abs(math.Hypot(x.Of(p), y.Of(p))-0.6) < 5e-4 } // 0.094% of the square
	best, trials := search(t, bowl, plane, b.Options{Trials: 30, Rules: []b.Rule{{Holds: ring}}})
	lowest := math.Pow(math.Hypot(0.3, 0.8)-0.6, 2)
	if best.Value() > lowest+1e-3 || slices.ContainsFunc(trials, func(t b.Trial) bool { return !ring(t.Point) }) {
		t.Errorf("the best is %v, and could be %v; or a trial is off the ring", best.Value(), lowest)
	}
	never := b.Rule{Holds: func(b.Point) bool { return false }}
	_, err := b.Minimize(t.Context(), plain(bowl), plane, b.Options{Rules: []b.Rule{never}})
	if !errors.Is(err, b.ErrNoSetting) {
		t.Errorf("rules that allow nothing give %v", err)
	}
}

func TestConstraints(t *testing.T) {
	run := func(least float64) (b.Recommendation, error) {
		constraints := []b.Constraint{b.AtLeast("reach", least)}
		s := must(b.Open(t.Context(), plane, b.Options{Trials: 30, Seed: 1, Parallel: 2, Constraints: constraints}))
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
	slow.SkipIfShort(t)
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
