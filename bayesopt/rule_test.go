package bayesopt_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

// ruled gives options with rules that are written as in config.yaml.
func ruled(space b.Space, trials int, texts ...string) b.Options {
	var specs []b.Spec
	for _, param := range space {
		specs = append(specs, param.Spec())
	}
	options := b.Options{Trials: trials, Seed: 1}
	for _, text := range texts {
		options.Rules = append(options.Rules, must(b.ParseRule(text, specs)))
	}
	return options
}

// when gives a parameter a condition that is written as in config.yaml.
func when(param b.Param, text string, reads b.Param) b.Param {
	spec := param.Spec()
	spec.When = new(must(b.ParseCondition(text, []b.Spec{reads.Spec()})))
	return spec
}

// numbered makes the parameters x0, x1 and so on.
func numbered(count int, param func(name string, i int) b.Param) (space b.Space) {
	for i := range count {
		space = append(space, param(fmt.Sprint("x", i), i))
	}
	return space
}

func unitFloat(name string, _ int) b.Param { return b.Float(name, 0, 1) }

// joined writes x0, x1 and so on, with an operator between them.
func joined(count int, operator string) string {
	var names []string
	for i := range count {
		names = append(names, fmt.Sprint("x", i))
	}
	return strings.Join(names, operator)
}

func valuesOf(p b.Point) (values []float64) {
	for i := 0; p[fmt.Sprint("x", i)] != nil; i++ {
		values = append(values, b.Float(fmt.Sprint("x", i), 0, 1).Of(p))
	}
	return values
}

func total(p b.Point) (sum float64) {
	for _, v := range valuesOf(p) {
		sum += v
	}
	return sum
}

// askAll asks until that fails, and counts the settings, which must differ and keep the rules.
func askAll(t *testing.T, space b.Space, options b.Options) (int, error) {
	t.Helper()
	s := must(b.Open(t.Context(), space, options))
	seen := map[string]bool{}
	for len(seen) < 2000 {
		trial, err := s.Ask(t.Context())
		if err != nil {
			return len(seen), err
		}
		if objections := s.Definition().Objections(trial.Point); objections != nil || seen[fmt.Sprint(trial.Point)] {
			t.Fatalf("%v is not new, or %v", trial.Point, objections)
		}
		seen[fmt.Sprint(trial.Point)] = true
	}
	return len(seen), nil
}

func TestEveryAllowedSettingIsTriedBeforeASpaceIsUsedUp(t *testing.T) {
	slow.SkipIfShort(t)
	tenths := func(name string, _ int) b.Param { return b.Float(name, 0, 1).Step(0.1) }
	upTo := func(high int) func(string, int) b.Param {
		return func(name string, _ int) b.Param { return b.Int(name, 1, high) }
	}
	mode := b.Choice("mode", "none", "tiled")
	tiled := func(name string, _ int) b.Param { return when(b.LogInt(name, 1, 4096), `mode == "tiled"`, mode) }
	for _, c := range []struct {
		want  int
		space b.Space
		rules []string
	}{
		{66, numbered(3, tenths), []string{"x0 + x1 + x2 == 1"}},
		{10, numbered(2, tenths), []string{"x0 + x1 <= 0.3"}},
		{66, numbered(2, upTo(1024)), []string{"1024 % (x0 * x1) == 0"}},
		{231, numbered(2, upTo(1<<20)), []string{"2 ** 20 % (x0 * x1) == 0"}},
		{455, numbered(3, upTo(4096)), []string{"4096 % (x0 * x1 * x2) == 0"}},
		{55, numbered(10, upTo(100)), []string{joined(10, " + ") + " == 12"}},
		{8 * 9, numbered(4, upTo(1000)), []string{"x0 * x2 == 128", "x1 * x3 == 100"}},
		{1 + 91, append(numbered(2, tiled), mode), []string{"4096 % (x0 * x1) == 0"}},
		{4, b.Space{b.Int("n", 0, 10)}, []string{"10 % n == 0"}},
		{2, numbered(2, upTo(1<<40)), []string{"x0 * x1 >= 2 ** 80 - 2 ** 40", "x0 <= x1"}},
	} {
		got, err := askAll(t, c.space, ruled(c.space, 0, c.rules...))
		if got != c.want || !errors.Is(err, b.ErrExhausted) {
			t.Errorf("%v: %d settings, want %d: %v", c.rules, got, c.want, err)
		}
	}
}

func TestAGoFunctionIsTriedOnEverySettingOnlyOnce(t *testing.T) {
	slow.SkipIfShort(t)
	w, l := b.Int("w", 1, 1024), b.Int("l", 1, 1024)
	calls := 0
	divides := func(p b.Point) bool { calls++; return 1024%(w.Of(p)*l.Of(p)) == 0 }
	got, err := askAll(t, b.Space{w, l}, b.Options{Rules: []b.Rule{{Holds: divides}}})
	if got != 66 || !errors.Is(err, b.ErrExhausted) || calls > 1_100_000 {
		t.Errorf("%d settings from %d calls: %v", got, calls, err)
	}
}

func TestFewSettingsAmongManyCombinationsAreUsedUp(t *testing.T) {
	slow.SkipIfShort(t)
	method := b.Choice("method", 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	own := func(name string, i int) b.Param { return b.Int(name, 1, 4).When(method.Is(i)) }
	got, err := askAll(t, append(numbered(10, own), method), b.Options{})
	if got != 40 || !errors.Is(err, b.ErrExhausted) {
		t.Errorf("%d settings: %v", got, err)
	}
}

func TestASpaceIsNotCalledUsedUpWhenNoSettingIsFound(t *testing.T) {
	slow.SkipIfShort(t)
	plain := numbered(3, unitFloat)
	usual := numbered(3, func(name string, i int) b.Param {
		return b.Float(name, 0, 1).Default([]float64{0.1, 0.2, 0.7}[i])
	})
	wide := b.Space{b.Int("n", 1, 1<<40).Default(7)}
	onlySeven := b.Options{Rules: []b.Rule{{Holds: func(p b.Point) bool { return p["n"] == 7 }}}}
	for _, c := range []struct {
		space   b.Space
		options b.Options
		count   int
		want    string
	}{
		{plain, ruled(plain, 0, "x0 * x1 + x2 == 0.72"), 0, "equality between continuous parameters"},
		{usual, ruled(usual, 0, "x0 * x1 + x2 == 0.72"), 1, "equality between continuous parameters"},
		{plain, ruled(plain, 0, "x0 + x1 > 3"), 0, "the rules allow no setting"},
		{plain, ruled(plain, 0, "x0 ** 2 < x1", "x1 < x0 ** 2"), 0, "no further setting can be found"},
		{wide, onlySeven, 1, "no further setting can be found"},
	} {
		got, err := askAll(t, c.space, c.options)
		if got != c.count || !errors.Is(err, b.ErrNoSetting) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d settings and %v, want %d and %q", got, err, c.count, c.want)
		}
	}
}

func TestARuleOrAConditionThatFailsIsAnError(t *testing.T) {
	size := b.Spec{Name: "size", Kind: b.ChoiceKind, Values: []any{"auto", 1, 2}}
	space := b.Space{size, x}
	_, ruleErr := askAll(t, space, ruled(space, 0, "size < 2"))
	_, conditionErr := askAll(t, b.Space{size, when(x, "size < 2", size)}, b.Options{})
	for _, err := range []error{ruleErr, conditionErr} {
		if err == nil || !strings.Contains(err.Error(), "size < 2 fails at size=auto") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAnAddedSettingOnTheEdgeOfARuleIsRecommended(t *testing.T) {
	space := numbered(2, func(name string, _ int) b.Param { return b.Float(name, 0, 0.3).Step(0.1) })
	for _, edge := range []b.Point{{"x0": 0.1, "x1": 0.2}, {"x0": 0.30000000000000004, "x1": 0.0}} {
		s := must(b.Open(t.Context(), space, ruled(space, 0, "x0 + x1 <= 0.3")))
		err := errors.Join(s.Add(t.Context(), edge, 1), s.Add(t.Context(), b.Point{"x0": 0.0, "x1": 0.0}, 2))
		if err != nil {
			t.Fatal(err)
		}
		if best := must(s.Best(t.Context())); !maps.Equal(best.Point, edge) {
			t.Errorf("the best is %v, and not %v", best.Point, edge)
		}
	}
}

// A thinProblem has the lowest value 0, at the edge of a region that draws do not find.
type thinProblem struct {
	space   b.Space
	options b.Options
	f       func(b.Point) float64
}

// distanceTo is the squared distance from a target, less the least that the rules allow.
func distanceTo(target func(i int) float64, least float64) func(b.Point) float64 {
	return func(p b.Point) float64 {
		sum := -least
		for i, v := range valuesOf(p) {
			sum += (v - target(i)) * (v - target(i))
		}
		return sum
	}
}

func thinProblems(trials int) map[string]thinProblem {
	withText := func(space b.Space, f func(b.Point) float64, texts ...string) thinProblem {
		return thinProblem{space, ruled(space, trials, texts...), f}
	}
	withFunc := func(space b.Space, f func(b.Point) float64, holds func(b.Point) bool) thinProblem {
		return thinProblem{space, b.Options{Trials: trials, Seed: 1, Rules: []b.Rule{{Holds: holds}}}, f}
	}
	// The target sums to 1.45, so the best is 0.05 under it in each of nine.
	overBudget := distanceTo(func(i int) float64 { return 0.05 + float64(i)/36 }, 9*0.05*0.05)
	// The target falls by 0.1 in each pair, so the best has the two at their mean.
	zigzag := func(count int) func(b.Point) float64 {
		target := func(i int) float64 { return 0.2 + 0.1*float64(i/2) + 0.1*float64(1-i%2) }
		return distanceTo(target, float64(count)*0.05*0.05)
	}
	recipe := distanceTo(func(i int) float64 { return []float64{0.4, 0.25, 0.15, 0.1, 0.07, 0.03}[i] }, 0)
	shares := func(name string, _ int) b.Param { return b.Float(name, 0, 1).Step(0.01) }
	lastIsAll := func(name string, i int) b.Param { return b.Float(name, 0, 1).Step(0.01).Default(float64(i / 5)) }
	allAt := func(v float64) func(string, int) b.Param {
		return func(name string, _ int) b.Param { return b.Float(name, 0, 1).Default(v) }
	}
	mode := b.Choice("mode", "pure", "mix")
	ifMixed := func(name string, i int) b.Param { return when(unitFloat(name, i), `mode == "mix"`, mode) }
	mixIsBetter := func(p b.Point) float64 {
		if mode.Of(p) == "pure" {
			return 0.3 + y.Of(p)/10
		}
		return overBudget(p)
	}
	w, l := b.LogInt("w", 1, 1024), b.LogInt("l", 1, 1024)
	tiles := func(p b.Point) float64 {
		across, along := math.Log2(float64(w.Of(p))/8), math.Log2(float64(l.Of(p))/32)
		return overBudget(p) + (across*across+along*along)/100
	}
	rises := func(p b.Point) bool { return slices.IsSorted(valuesOf(p)) }
	sumsToOne := func(p b.Point) bool { return math.Abs(total(p)-1) < 1e-9 }
	budget := joined(9, " + ") + " <= 1"
	return map[string]thinProblem{
		"a budget":     withText(numbered(9, unitFloat), overBudget, budget),
		"8 in order":   withText(numbered(8, unitFloat), zigzag(8), joined(8, " < ")),
		"12 in order":  withText(numbered(12, unitFloat), zigzag(12), joined(12, " < ")),
		"12 steps":     withText(numbered(12, shares), zigzag(12), joined(12, " <= ")),
		"shares":       withText(numbered(6, shares), recipe, joined(6, " + ")+" == 1"),
		"a slab":       withText(numbered(6, unitFloat), recipe, "let s = "+joined(6, " + ")+"; abs(s - 1) < 1e-5"),
		"a branch":     withText(append(numbered(9, ifMixed), mode, y), mixIsBetter, budget),
		"mixed":        withText(append(numbered(9, unitFloat), w, l), tiles, budget, "1024 % (w * l) == 0"),
		"a Go budget":  withFunc(numbered(9, allAt(0)), overBudget, func(p b.Point) bool { return total(p) <= 1 }),
		"Go, in order": withFunc(numbered(12, allAt(0.5)), zigzag(12), rises),
		"Go shares":    withFunc(numbered(6, lastIsAll), recipe, sumsToOne),
	}
}

func TestCampaignsConvergeInThinRegions(t *testing.T) {
	slow.SkipIfShort(t)
	for name, c := range thinProblems(40) {
		t.Run(name, func(t *testing.T) {
			best, trials := search(t, c.f, c.space, c.options)
			for _, trial := range trials {
				if slices.ContainsFunc(c.options.Rules, func(r b.Rule) bool { return !r.Holds(trial.Point) }) {
					t.Errorf("%v breaks a rule", trial.Point)
				}
			}
			if len(trials) != 40 || best.Value() > 0.003 {
				t.Errorf("after %d trials the best is %v", len(trials), best.Value())
			}
		})
	}
}

func TestAResumedCampaignWithRulesTakesTheSamePath(t *testing.T) {
	slow.SkipIfShort(t)
	sparse := numbered(2, func(name string, _ int) b.Param { return b.Int(name, 1, 1024) })
	problems := thinProblems(9)
	listed := thinProblem{sparse, ruled(sparse, 9, "1024 % (x0 * x1) == 0"), total}
	for _, c := range []thinProblem{problems["mixed"], problems["shares"], listed} {
		_, want := search(t, c.f, c.space, c.options)
		c.options.Store = &b.MemoryStore{}
		for i := range want {
			c.options.Trials = i + 1
			if _, got := search(t, c.f, c.space, c.options); !maps.Equal(got[0].Point, want[i].Point) {
				t.Fatalf("trial %d is at %v, and unbroken at %v", i+1, got[0].Point, want[i].Point)
			}
		}
	}
}

func TestImportancesAreFoundInAThinRegion(t *testing.T) {
	slow.SkipIfShort(t)
	space := numbered(9, unitFloat)
	s := finished(t, space, ruled(space, 16, joined(9, " + ")+" <= 1"), func(p b.Point) b.Metrics {
		return b.Metrics{"value": math.Abs(valuesOf(p)[4] - 0.3)}
	})
	if top := must(s.Analyze(t.Context())).Importances[0]; top.Param != "x4" || top.Total < 0.3 {
		t.Errorf("the most important is %v", top)
	}
}

func TestAnalyzingDeepConditionsTakesWorkInProportion(t *testing.T) {
	const depth = 200
	calls := 0
	space := numbered(depth, func(name string, i int) b.Param {
		if i == 0 {
			return b.Bool(name)
		}
		parent := fmt.Sprint("x", i-1)
		return b.Bool(name).When(func(p b.Point) bool { calls++; return p[parent] == true })
	})
	options := b.Options{Trials: 7, Objectives: []b.Objective{{Name: "value", Exact: true}}}
	s := finished(t, space, options, func(p b.Point) b.Metrics {
		return b.Metrics{"value": float64(len(p))}
	})
	calls = 0
	// Every parameter in every sample would be 70,000 settings, with a call for each condition.
	if a := must(s.Analyze(t.Context())); len(a.Importances) != depth || calls > 5000*depth {
		t.Errorf("%d importances from %d calls", len(a.Importances), calls)
	}
}

func TestAskTellsWhyAStoredTextCannotBeRead(t *testing.T) {
	odd := b.Rule{Text: "x < depth", Holds: func(b.Point) bool { return true }}
	_, cause := b.ParseRule(odd.Text, []b.Spec{x.Spec()})
	conditional := y.Spec()
	conditional.When = &odd
	for _, c := range []struct {
		space b.Space
		rules []b.Rule
	}{
		{space: plane, rules: []b.Rule{odd}},
		{space: b.Space{x, conditional}},
	} {
		store := &b.MemoryStore{}
		defined := must(b.Open(t.Context(), c.space, b.Options{Rules: c.rules})).Definition()
		var asStored b.Definition
		check(t, json.Unmarshal(must(json.Marshal(defined)), &asStored))
		must(store.Update(t.Context(), "default", 0, func(b.Changes) (b.Edit, error) {
			return b.Edit{Definitions: []b.Definition{asStored}}, nil
		}))

		_, err := stored(t, store).Ask(t.Context())
		wantError(t, err, `"x < depth" cannot be read`)
		wantError(t, err, cause.Error())
	}
}
