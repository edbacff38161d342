package bayesopt_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/bayesopt/history"
)

func unitRange(name string, _ int) b.Param { return b.Float(name, 0, 1) }

// sampled has results at random settings of x0, x1 and x2, each measured some times.
func sampled(t *testing.T, options b.Options, settings, times int, measure func(u []float64) b.Metrics) *b.Study {
	t.Helper()
	s := must(b.Open(t.Context(), numbered(3, unitRange), options))
	rng := rand.New(rand.NewPCG(1, 2))
	for range settings {
		u := []float64{rng.Float64(), rng.Float64(), rng.Float64()}
		for range times {
			trial := must(s.AskWith(t.Context(), b.Point{"x0": u[0], "x1": u[1], "x2": u[2]}))
			check(t, s.Record(t.Context(), trial.Number, b.Result{Metrics: measure(u)}))
		}
	}
	return s
}

func metricAnalyses(t *testing.T, s *b.Study) []b.MetricAnalysis {
	t.Helper()
	_, all, err := b.AnalyzeMetrics(t.Context(), s)
	check(t, err)
	return all
}

func wantNote(t *testing.T, m b.MetricAnalysis, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(m.Notes, " "), words) {
		t.Errorf("the notes of %s lack %q: %q", m.Metric, words, m.Notes)
	}
}

func TestEachMetricIsAnalyzedInItsOwnUnitsAndSign(t *testing.T) {
	truth := func(u []float64) b.Metrics {
		return b.Metrics{
			"cost":   10 + 2*u[0] + u[1],
			"yield":  50 + 20*u[1] + 10*u[0],
			"acid":   5 + 4*u[2] + 2*u[0],
			"margin": -300 - 200*u[2] + 100*u[1],
			"heat":   1000 + 60*u[0] - 30*u[2],
		}
	}
	s := sampled(t, b.Options{
		Objectives: []b.Objective{{Name: "cost"}, {Name: "yield", Maximize: true}, {Name: "acid", Match: new(7.0)}},
		Constraints: []b.Constraint{
			{Metric: "yield", AtLeast: true, Bound: 52},
			{Metric: "margin", AtLeast: true, Bound: -450},
			{Metric: "heat", Bound: 1040},
		},
	}, 30, 1, truth)
	front, trials := must(s.Front()), s.Trials()
	bestBy := func(loss func(b.Metrics) float64) int {
		return slices.MinFunc(front, func(p, q b.Trial) int {
			return int(math.Copysign(1, loss(p.Metrics)-loss(q.Metrics)))
		}).Number
	}
	all := metricAnalyses(t, s)
	for i, want := range []struct {
		metric, top string
		anchor      int
		tolerance   float64
	}{
		{"cost", "x0", front[0].Number, 0.1},
		{"yield", "x1", bestBy(func(m b.Metrics) float64 { return -m["yield"] }), 1},
		{"acid", "x2", bestBy(func(m b.Metrics) float64 { return math.Abs(m["acid"] - 7) }), 0.2},
		{"margin", "x2", front[0].Number, 10},
		{"heat", "x0", front[0].Number, 3},
	} {
		m := all[i]
		if top := m.Importances[0]; m.Metric != want.metric || top.Param != want.top || math.Abs(top.Main-0.8) > 0.05 {
			t.Errorf("%s has the importances %v, want %+v", m.Metric, m.Importances, want)
		}
		if m.Anchor != want.anchor || m.Agreement < 0.95 || !strings.Contains(m.Trust, "orders the trials well") {
			t.Errorf("%s: the anchor is %d, want %d. %s", m.Metric, m.Anchor, want.anchor, m.Trust)
		}
		wantNear := func(estimate float64, changes b.Point) {
			point := trials[m.Anchor-1].Clone().Point
			for name, value := range changes {
				point[name] = value
			}
			if value := truth(valuesOf(point))[m.Metric]; math.Abs(estimate-value) > want.tolerance {
				t.Fatalf("%s at %v is %v, and estimated at %v", m.Metric, point, value, estimate)
			}
		}
		for _, effect := range m.Effects {
			for k, value := range effect.Values {
				wantNear(effect.Estimates[k].Value, b.Point{effect.Param: value})
			}
		}
		c := m.Contour
		wantNear(c.Objective[5][30], b.Point{c.Params[0]: c.Values[0][5], c.Params[1]: c.Values[1][30]})
		for _, c := range m.Checks {
			wantNear(c.Predicted.Value, trials[c.Trial-1].Point)
			if c.Measured != trials[c.Trial-1].Metrics[m.Metric] || c.Predicted.Low > c.Predicted.High {
				t.Errorf("%s has the check %+v", m.Metric, c)
			}
		}
	}
	a := must(s.Analyze(t.Context()))
	if len(all) != 5 || !reflect.DeepEqual(a.Effects, all[0].Effects) || !slices.Equal(a.Checks, all[0].Checks) {
		t.Errorf("there are %d analyses, or the first differs from Analyze", len(all))
	}
}

func TestEachMetricHasItsOwnNoiseAndSaysWhatItLacks(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	var options b.Options
	for _, metric := range []string{"noisy", "chance", "constant"} {
		options.Constraints = append(options.Constraints, b.Constraint{Metric: metric, Bound: 100})
	}
	measure := func(u []float64) b.Metrics {
		return b.Metrics{
			"value":    u[0],
			"noisy":    10*u[1] + rng.NormFloat64()/2,
			"chance":   rng.NormFloat64(),
			"constant": 3,
		}
	}
	all := metricAnalyses(t, sampled(t, options, 25, 2, measure))
	exact, noisy, chance, constant := all[0], all[1], all[2], all[3]
	if exact.Noise != 0 || noisy.Noise < 0.3 || noisy.Noise > 0.7 {
		t.Errorf("the noises are %v and %v, want 0 and 0.5", exact.Noise, noisy.Noise)
	}
	wantNote(t, exact, "the recommendation")
	wantNote(t, exact, "25 values for the 50 results")
	wantNote(t, noisy, "from the noise: x0, x2.")
	wantNote(t, chance, "No parameter has yet shown an effect on chance")
	wantNote(t, constant, "All 50 results have the same constant, 3,")
	if len(chance.Effects) > 0 || len(constant.Effects) > 0 {
		t.Errorf("chance has %d effects, and a constant %d", len(chance.Effects), len(constant.Effects))
	}
	for results, words := range map[int]string{0: "No trial has", 1: "too few results", 5: "too few results"} {
		wantNote(t, metricAnalyses(t, sampled(t, options, results, 1, measure))[1], words)
	}
}

func TestEffectsUnderAContextAreOfTheLatest(t *testing.T) {
	s := openInContext(t, b.Options{}, dose, damp)
	for _, wet := range []float64{0, 50, 100} {
		for _, amount := range []float64{0, 0.2, 0.4, 0.6, 0.8, 1} {
			point := b.Point{"dose": amount, "damp": wet}
			check(t, s.Add(t.Context(), point, dampLoss(point)))
		}
	}
	m := metricAnalyses(t, s)[0]
	wantNote(t, m, "trial 17, the best in value of the 6 results in the latest context (damp=100)")
	effect := m.Effects[slices.IndexFunc(m.Effects, func(e b.Effect) bool { return e.Param == "dose" })]
	for i, amount := range effect.Values {
		if want := dampLoss(b.Point{"dose": amount, "damp": 100.0}); math.Abs(effect.Estimates[i].Value-want) > 0.05 {
			t.Errorf("at a dose of %v it expects %v, want %v", amount, effect.Estimates[i], want)
		}
	}
}

func TestEffectsTellWhatTheRulesForbid(t *testing.T) {
	space := numbered(2, unitRange)
	s := finished(t, space, ruled(space, 12, "x0 * x1 <= 0.3"), func(p b.Point) b.Metrics {
		return b.Metrics{"value": -2*valuesOf(p)[0] - valuesOf(p)[1]}
	})
	m := metricAnalyses(t, s)[0]
	for i, first := range m.Contour.Values[0] {
		for j, second := range m.Contour.Values[1] {
			if product := first.(float64) * second.(float64); m.Contour.Forbidden[i][j] != (product > 0.3) {
				t.Errorf("at %v and %v, forbidden is %v", first, second, m.Contour.Forbidden[i][j])
			}
		}
	}
	effect := m.Effects[slices.IndexFunc(m.Effects, func(e b.Effect) bool { return e.Param == "x1" })]
	if effect.Forbidden[0] || !effect.Forbidden[len(effect.Values)-1] {
		t.Errorf("the effect of x1 forbids %v", effect.Forbidden)
	}
}

func TestAConstraintIsAnalyzedOnTheWorstWorkload(t *testing.T) {
	options := b.Options{Workloads: []string{"small", "big"}, Constraints: []b.Constraint{{Metric: "mem", Bound: 25}}}
	s := sampled(t, options, 12, 1, func(u []float64) b.Metrics {
		return b.Metrics{
			history.OnWorkload("value", "small"): 1 + u[0],
			history.OnWorkload("value", "big"):   2 + u[0],
			history.OnWorkload("mem", "small"):   1 + u[2],
			history.OnWorkload("mem", "big"):     20 + 10*u[1],
		}
	})
	m := metricAnalyses(t, s)[1]
	wantNote(t, m, "worst workload")
	first := m.Checks[0]
	worst := s.Trials()[first.Trial-1].Metrics[history.OnWorkload("mem", "big")]
	if m.Importances[0].Param != "x1" || math.Abs(first.Measured-worst) > 1e-9 {
		t.Errorf("the importances are %v, and the check of %v is %+v", m.Importances, worst, first)
	}
}
