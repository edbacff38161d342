package bayesopt_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/internal/decimal"
	sampling "github.com/tune/tune/bayesopt/search"
	"github.com/tune/tune/internal/testenv/slow"
)

func percent(name string, _ int) b.Param { return b.Float(name, 0, 100) }

func inSteps(step float64) func(string, int) b.Param {
	return func(name string, _ int) b.Param { return b.Float(name, 0, 100).Step(step) }
}

func sumsTo100(count int) string { return joined(count, " + ") + " == 100" }

func atMostNonzero(count, most int) string {
	return fmt.Sprintf("count([%s], # > 0) <= %d", joined(count, ", "), most)
}

func zeroOrFive(count int) string { return "all([" + joined(count, ", ") + "], # == 0 or # >= 5)" }

// decimalTotal adds the values as they are printed.
func decimalTotal(p b.Point) string {
	sum := new(big.Rat)
	for _, v := range valuesOf(p) {
		sum.Add(sum, decimal.Of(v))
	}
	return sum.RatString()
}

// nearBlend is the distance from a blend in percent. The shares that it does not list are best left out.
func nearBlend(blend ...float64) func(b.Point) float64 {
	return func(p b.Point) (sum float64) {
		for i, v := range valuesOf(p) {
			if i < len(blend) {
				sum += (v - blend[i]) * (v - blend[i]) / 1e4
			} else {
				sum += v / 100
			}
		}
		return sum
	}
}

func TestEverySuggestionKeepsLinearRulesExactly(t *testing.T) {
	slow.SkipIfShort(t)
	four := numbered(4, percent)
	mode := b.Choice("mode", "two", "three")
	with := func(params ...b.Param) b.Space { return slices.Concat(four[:4-len(params)], params) }
	logShare := func(name string, _ int) b.Param { return b.LogFloat(name, 1e-4, 100) }
	for name, c := range map[string]struct {
		space b.Space
		rules []string
	}{
		"alone":        {four, nil},
		"several":      {four, []string{"x0 == 2 * x1", "x0 + x2 <= 40"}},
		"repeated":     {four, []string{"x0 + x1 == 100 - x2 - x3", "x0 + x1 >= 30", "x0 + x1 <= 30"}},
		"weighted":     {four, []string{"0.37 * x0 + 1.9 * x1 + 0.6 * x2 <= 31", "x0 < x1"}},
		"steps":        {numbered(6, inSteps(0.5)), []string{"x0 + x1 <= 40", "x2 == 3 * x3"}},
		"odd steps":    {with(b.Int("x1", 1, 90).Step(7), b.Int("x2", 0, 99).Step(3), b.Int("x3", 0, 50)), nil},
		"choices":      {with(b.Choice("x2", 1, 2.5, 40), b.Choice("x3", 7, 3, 20).Ordered(false)), nil},
		"a trace":      {with(b.LogFloat("x2", 1e-6, 1), b.Float("x3", 0.001, 0.002)), nil},
		"logarithms":   {numbered(4, logShare), nil},
		"not linear":   {four, []string{"x0 * x1 >= 900", "x2 ** 2 <= x3"}},
		"exclusive":    {four, []string{"x0 * x1 == 0", "x2 == 0 or x3 == 0"}},
		"3 of 20":      {numbered(20, percent), []string{atMostNonzero(20, 3)}},
		"0, or 5 up":   {numbered(8, percent), []string{zeroOrFive(8)}},
		"stepped few":  {numbered(12, inSteps(1)), []string{atMostNonzero(12, 4), "x0 == 0 or x0 >= 20"}},
		"by a choice":  {append(numbered(3, percent), mode), []string{`mode == "two" ? x2 == 0 : x0 == x1`}},
		"by condition": {append(numbered(3, percent), mode, when(y, `mode == "two"`, mode)), []string{"x0 == 50 * y"}},
	} {
		t.Run(name, func(t *testing.T) {
			shares := 0
			for _, param := range c.space {
				shares += strings.Count(param.Spec().Name, "x")
			}
			options := ruled(c.space, 16, append(c.rules, sumsTo100(shares))...)
			for _, sampler := range []b.Sampler{nil, sampling.Random{}} {
				options.Sampler = sampler
				_, trials := search(t, nearBlend(60, 40), c.space, options)
				for _, trial := range trials {
					breaks := func(r b.Rule) bool { return !r.Holds(trial.Point) }
					if sum := decimalTotal(trial.Point); sum != "100" || slices.ContainsFunc(options.Rules, breaks) {
						t.Errorf("%v sums to %s, or breaks a rule", trial.Point, sum)
					}
				}
				if len(trials) != 16 {
					t.Errorf("there are %d trials", len(trials))
				}
			}
		})
	}
}

func TestAnEqualityThatNoDecimalKeepsHoldsToTwelveDigits(t *testing.T) {
	space := numbered(4, unitFloat)
	_, trials := search(t, total, space, ruled(space, 12, "3 * x0 == 1", "0.37 * x1 + 7 * x2 == x3 / 3 + 0.9"))
	for _, trial := range trials {
		v := valuesOf(trial.Point)
		if math.Abs(3*v[0]-1) > 1e-11 || math.Abs(0.37*v[1]+7*v[2]-v[3]/3-0.9) > 1e-11 {
			t.Errorf("%v is off", v)
		}
	}
}

func TestTheBestBlendLeavesIngredientsOutExactly(t *testing.T) {
	slow.SkipIfShort(t)
	for name, c := range map[string]struct {
		space b.Space
		rules []string
	}{
		"continuous": {numbered(6, percent), []string{sumsTo100(6)}},
		"in steps":   {numbered(6, inSteps(0.5)), []string{sumsTo100(6)}},
		"3 of 10":    {numbered(10, percent), []string{sumsTo100(10), atMostNonzero(10, 3)}},
	} {
		best, _ := search(t, nearBlend(70, 30), c.space, ruled(c.space, 45, c.rules...))
		if v := valuesOf(best.Point); slices.Max(v[2:]) != 0 || math.Abs(v[0]-70) > 3 {
			t.Errorf("%s: the best is %v", name, v)
		}
	}
}

func TestTheFirstBlendIsTheCentreAndRandomOnesAreEven(t *testing.T) {
	const draws = 600
	space := numbered(5, percent)
	options := ruled(space, draws, sumsTo100(5))
	first := must(must(b.Open(t.Context(), space, options)).Ask(t.Context()))
	if v := valuesOf(first.Point); !slices.Equal(v, []float64{20, 20, 20, 20, 20}) {
		t.Errorf("the first is %v", v)
	}
	options.Sampler = sampling.Random{}
	s := must(b.Open(t.Context(), space, options))
	shares := make([][]float64, len(space))
	for range draws {
		for k, v := range valuesOf(must(s.Ask(t.Context())).Point) {
			shares[k] = append(shares[k], v/100)
		}
	}
	for k, drawn := range shares {
		slices.Sort(drawn)
		for i, v := range drawn { // a share has the distribution Beta(1, 4)
			if gap := 1 - math.Pow(1-v, 4) - float64(i)/draws; math.Abs(gap) > 0.08 {
				t.Fatalf("x%d is under %v in %d draws of %d", k, v, i, draws)
			}
		}
	}
}

func TestTheOtherSharesMakeUpForGivenOnes(t *testing.T) {
	space := numbered(4, percent)
	s := finished(t, space, ruled(space, 5, sumsTo100(4), "x1 >= 10"), func(p b.Point) b.Metrics {
		return b.Metrics{"value": nearBlend(60, 40)(p)}
	})
	for _, given := range []b.Point{{"x0": 40.0}, {"x0": 90.0}, {"x0": 1.23456789, "x1": 50.0, "x3": 0.1}} {
		if p := must(s.AskWith(t.Context(), given)).Point; !p.Has(given) || decimalTotal(p) != "100" {
			t.Errorf("with %v it is %v", given, p)
		}
	}
	_, err := s.AskWith(t.Context(), b.Point{"x0": 95.0})
	wantError(t, err, "`x0 + x1 + x2 + x3 == 100` and `x1 >= 10` cannot hold together")
}

func TestRulesThatContradictEachOtherAreNamed(t *testing.T) {
	upTo30 := func(name string, _ int) b.Param { return b.Float(name, 0, 30) }
	for _, c := range []struct {
		space              b.Space
		innocent, culprits []string
	}{
		{numbered(3, percent), []string{"x0 <= x1"}, []string{sumsTo100(3), "x0 + x1 >= 70", "x2 > 30"}},
		{numbered(3, percent), []string{sumsTo100(3)}, []string{"x0 < x1", "x1 < x0"}},
		{numbered(3, upTo30), []string{"x0 * x1 > 3"}, []string{sumsTo100(3)}},
		{numbered(20, inSteps(3)), []string{atMostNonzero(20, 9)}, []string{sumsTo100(20)}},
		{numbered(3, inSteps(1)), nil, []string{sumsTo100(3), "x0 == x1", "x1 == x2"}},
		{numbered(20, upTo30), []string{"x0 <= 20"}, []string{sumsTo100(20), atMostNonzero(20, 3)}},
	} {
		count, err := askAll(t, c.space, ruled(c.space, 0, slices.Concat(c.innocent, c.culprits)...))
		isNamed := func(rule string) bool { return strings.Contains(err.Error(), "`"+rule+"`") }
		isMissing := func(rule string) bool { return !isNamed(rule) }
		if count > 0 || !errors.Is(err, b.ErrNoSetting) ||
			slices.ContainsFunc(c.innocent, isNamed) || slices.ContainsFunc(c.culprits, isMissing) {
			t.Errorf("%q: %d settings, and %v", c.culprits, count, err)
		}
	}
}

func TestABlendThatIsALittleOffTheSumCanBeTheBest(t *testing.T) {
	space := numbered(3, percent)
	for share, counts := range map[float64]bool{33.3: true, 33: true, 33.9: true, 32: false, 35: false} {
		s := must(b.Open(t.Context(), space, ruled(space, 0, sumsTo100(3))))
		off := b.Point{"x0": share, "x1": share, "x2": share}
		check(t, s.Add(t.Context(), off, 1))
		check(t, s.Add(t.Context(), b.Point{"x0": 100.0, "x1": 0.0, "x2": 0.0}, 2))
		if best := must(s.Best(t.Context())); maps.Equal(best.Point, off) != counts {
			t.Errorf("with three times %v, the best is %v", share, best.Point)
		}
	}
}

func BenchmarkAskForABlendOf20(bench *testing.B) {
	for name, c := range map[string]struct {
		param func(string, int) b.Param
		rules []string
	}{
		"continuous": {percent, nil},
		"steps":      {inSteps(1), nil},
		"at most 3":  {percent, []string{atMostNonzero(20, 3)}},
		"0, or 5 up": {inSteps(0.5), []string{atMostNonzero(20, 3), zeroOrFive(20)}},
	} {
		for _, trials := range []int{20, 100} {
			bench.Run(fmt.Sprintf("%s/%d trials", name, trials), func(bench *testing.B) {
				const asked = 10
				ctx, space, f := bench.Context(), numbered(20, c.param), nearBlend(50, 30, 20)
				for bench.Loop() {
					bench.StopTimer()
					s := must(b.Open(ctx, space, ruled(space, 0, append(c.rules, sumsTo100(20))...)))
					for i := range trials {
						if i == trials-asked {
							bench.StartTimer()
						}
						trial := must(s.Ask(ctx))
						if err := s.Tell(ctx, trial.Number, f(trial.Point)); err != nil {
							bench.Fatal(err)
						}
					}
				}
				bench.ReportMetric(bench.Elapsed().Seconds()*1000/float64(asked*bench.N), "ms/suggestion")
			})
		}
	}
}

func TestDefaultsThatBreakAnEqualityAreRefused(t *testing.T) {
	space := numbered(3, func(name string, _ int) b.Param { return b.Float(name, 0, 100).Default(33.3) })
	_, err := b.Open(t.Context(), space, ruled(space, 0, sumsTo100(3)))
	wantError(t, err, "the defaults (x0=33.3 x1=33.3 x2=33.3) break the rule x0 + x1 + x2 == 100")
}

func TestTheAnalysisOfABlendStaysOnItsSum(t *testing.T) {
	space := numbered(4, percent)
	s := finished(t, space, ruled(space, 20, sumsTo100(4), "x3 >= 20"), func(p b.Point) b.Metrics {
		return b.Metrics{"value": valuesOf(p)[0] + valuesOf(p)[1] + valuesOf(p)[3]} // which is 100 - x2
	})
	a := must(s.Analyze(t.Context()))
	if top := a.Importances[0]; top.Param != "x2" || top.Total < 0.5 {
		t.Fatalf("the importances are %v", a.Importances)
	}
	effect := a.Effects[0]
	for i, value := range effect.Values {
		if share := value.(float64); share > 80 || math.Abs(effect.Estimates[i].Value-(100-share)) > 5 {
			t.Errorf("with x2=%v it expects %v", share, effect.Estimates[i])
		}
	}
	wantNote(t, metricAnalyses(t, s)[0], "the other shares give way")
	if grid := a.Contour.Objective; !math.IsNaN(grid[len(grid)-1][len(grid)-1]) || math.IsNaN(grid[10][10]) {
		t.Errorf("the contour is %v", grid)
	}
}

func TestSizesAndDurationsSumInTheirUnits(t *testing.T) {
	const megabyte = 1 << 20
	space := b.Space{
		b.Size("heap", 64*megabyte, 900*megabyte, "MB"), b.LogSize("cache", megabyte, 1024*megabyte, "MB"),
		b.Duration("read", time.Millisecond, time.Second, "ms"), b.Duration("write", 0, time.Second, "ms"),
	}
	options := ruled(space, 12, "heap + cache == 1GB", "read + 2 * write == 750ms")
	_, trials := search(t, func(p b.Point) float64 { return p["read"].(float64) }, space, options)
	for _, trial := range trials {
		if !options.Rules[0].Holds(trial.Point) || !options.Rules[1].Holds(trial.Point) {
			t.Errorf("%v breaks a rule", trial.Point)
		}
	}
}

func TestAShareThatIsLeftOutIsNoReasonToWidenItsRange(t *testing.T) {
	space := numbered(3, percent)
	s := finished(t, space, ruled(space, 20, sumsTo100(3)), func(p b.Point) b.Metrics {
		shares := valuesOf(p)
		return b.Metrics{"value": shares[0] + (shares[1]-40)*(shares[1]-40)/100}
	})
	a := must(s.Analyze(t.Context()))
	onBound := func(advice b.Advice) bool { return advice.Param == "x0" }
	if a.Best.Point["x0"] != 0.0 || slices.ContainsFunc(a.Advice, onBound) {
		t.Errorf("the best is %v, with the advice %v", a.Best.Point, a.Advice)
	}
}
