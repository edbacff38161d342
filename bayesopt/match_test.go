package bayesopt_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tune/tune/acquisition"
	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

var recipe = b.Space{b.Float("acid", 0, 1), b.Float("base", 0, 1)}

func acidity(p b.Point) float64 {
	return 7 + 4*math.Tanh(2*(p["base"].(float64)-p["acid"].(float64))-0.7)
}

func measureRecipe(_ context.Context, run b.Run) b.Result {
	salt := run.Point["acid"].(float64) + run.Point["base"].(float64)
	return b.Result{Metrics: b.Metrics{"pH": acidity(run.Point), "salt": salt}}
}

// matched runs a campaign, by default of 20 trials for a pH of 7, and returns the study and its recommendation.
func matched(t *testing.T, options b.Options, evaluate b.Evaluator) (*b.Study, b.Recommendation) {
	t.Helper()
	if options.Objectives == nil {
		options.Objectives = []b.Objective{b.Match("pH", 7)}
	}
	if options.Trials == 0 {
		options.Trials = 20
	}
	options.Seed = max(options.Seed, 1)
	options.OnNotice = func(notice string) { t.Log(notice) }
	study, err := b.Open(t.Context(), recipe, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := study.Optimize(t.Context(), evaluate); err != nil {
		t.Fatal(err)
	}
	best, err := study.Best(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return study, best
}

func TestAMatchIsHitAndShownAsMeasured(t *testing.T) {
	for name, options := range map[string]b.Options{
		"ei":   {},
		"ucb":  {Acquisition: acquisition.UCB{}},
		"pi":   {Acquisition: acquisition.PI{}},
		"cost": {Cost: "salt"},
	} {
		study, best := matched(t, options, measureRecipe)
		if math.Abs(best.Value()-7) > 0.003 || best.Value() != acidity(best.Point) {
			t.Errorf("%s: the best has the pH %v", name, best.Value())
		}
		sour := b.Point{"acid": 0.5, "base": 0.6}
		predicted, err := study.Predict(t.Context(), sour)
		if err != nil || math.Abs(predicted[0]["pH"].Value-acidity(sour)) > 0.5 {
			t.Errorf("%s: %v is predicted for %v: %v", name, predicted, acidity(sour), err)
		}
	}
}

func TestAMatchKeepsAConstraintOnItsOwnMetric(t *testing.T) {
	_, best := matched(t, b.Options{Constraints: []b.Constraint{b.AtLeast("pH", 7.5)}}, measureRecipe)
	if best.Value() < 7.5 || best.Value() > 7.55 {
		t.Errorf("the best has the pH %v", best.Value())
	}
}

func TestAMatchIsHitAmidFailuresAndPenalties(t *testing.T) {
	for _, wild := range []float64{math.NaN(), 1e9, -1e9} {
		_, best := matched(t, b.Options{Trials: 25}, func(ctx context.Context, run b.Run) b.Result {
			if run.Point["base"].(float64) > 0.65 {
				return b.Result{Metrics: b.Metrics{"pH": wild}}
			}
			return measureRecipe(ctx, run)
		})
		if math.Abs(best.Value()-7) > 0.01 {
			t.Errorf("beside %v, the best has the pH %v", wild, best.Value())
		}
	}
}

func TestTwoValuesAreMatchedAtOnce(t *testing.T) {
	objectives := []b.Objective{b.Match("pH", 7), b.Match("salt", 0.8)}
	study, _ := matched(t, b.Options{Objectives: objectives}, measureRecipe)
	hitsBoth := func(t b.Trial) bool { return math.Hypot(t.Metrics["pH"]-7, t.Metrics["salt"]-0.8) < 0.01 }
	if front, err := study.Front(); err != nil || !slices.ContainsFunc(front, hitsBoth) {
		t.Errorf("the front is %v: %v", front, err)
	}
}

func TestAMatchIsTradedAgainstAnotherObjective(t *testing.T) {
	objectives := []b.Objective{{Name: "salt"}, b.Match("pH", 7)}
	study, _ := matched(t, b.Options{Objectives: objectives, Trials: 30}, measureRecipe)
	front, _ := study.Front()
	// The true front has no acid, and up to 0.35 of the base.
	last := front[len(front)-1]
	if len(front) < 8 || front[0].Metrics["salt"] > 0.05 || math.Abs(last.Metrics["pH"]-7) > 0.2 {
		t.Errorf("the front has %d trials, from %v to %v", len(front), front[0].Metrics, last.Metrics)
	}
}

func TestABatchForAMatchIsSpreadOutWhileTheModelIsUnsure(t *testing.T) {
	study, _ := matched(t, b.Options{Trials: 5, Objectives: []b.Objective{b.Match("pH", 6)}}, measureRecipe)
	var batch []b.Point
	for range 8 {
		trial, err := study.Ask(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, other := range batch {
			gap := func(name string) float64 { return trial.Point[name].(float64) - other[name].(float64) }
			if math.Hypot(gap("acid"), gap("base")) < 0.005 {
				t.Errorf("%v is next to %v", trial.Point, other)
			}
		}
		batch = append(batch, trial.Point)
	}
}

func TestUnderNoiseAMatchIsRecommendedByItsTrueValue(t *testing.T) {
	slow.SkipIfShort(t)
	const noise, seeds = 0.3, 6
	missed := 0.0
	for seed := range uint64(seeds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		objective := b.Objective{Name: "pH", Match: new(7.0), Noisy: true}
		options := b.Options{Objectives: []b.Objective{objective}, Trials: 40, Seed: seed + 1}
		_, best := matched(t, options, func(_ context.Context, run b.Run) b.Result {
			return b.Result{Metrics: b.Metrics{"pH": acidity(run.Point) + noise*rng.NormFloat64()}}
		})
		if best.Estimate == nil || math.Abs(best.Estimate.Value-7) > noise {
			t.Fatalf("the estimate is %v", best.Estimate)
		}
		missed += math.Abs(acidity(best.Point)-7) / seeds
	}
	if missed > noise/2 {
		t.Errorf("the recommendations are %v off", missed)
	}
}

func TestRepeatsAreAveragedBeforeTheDistanceAndWorkloadsAreNot(t *testing.T) {
	// Trial 1 has 5 and 9.5, and trial 2 has 8 twice.
	measure := func(run b.Run, isFirst bool) b.Result {
		switch {
		case run.Trial == 2:
			return b.Result{Metrics: b.Metrics{"pH": 8}}
		case isFirst:
			return b.Result{Metrics: b.Metrics{"pH": 5}}
		default:
			return b.Result{Metrics: b.Metrics{"pH": 9.5}}
		}
	}
	_, best := matched(t, b.Options{Trials: 2, Repeats: 2}, func(_ context.Context, run b.Run) b.Result {
		return measure(run, run.Repeat == 0)
	})
	if best.Value() != 7.25 {
		t.Errorf("with repeats, the best has %v", best.Metrics)
	}

	onWorkloads := func(_ context.Context, run b.Run) b.Result { return measure(run, run.Workload == "a") }
	options := b.Options{Trials: 2, Repeats: 2, Workloads: []string{"a", "b"}, Store: new(b.MemoryStore)}
	for match, furthest := range map[float64]float64{7: 9.5, 7.5: 5} {
		options.Objectives = []b.Objective{b.Match("pH", match)}
		study, best := matched(t, options, onWorkloads)
		if first := study.Trials()[0]; best.Number != 2 || first.Value() != furthest {
			t.Errorf("for %v on workloads, the best is trial %d, and trial 1 has %v", match, best.Number, first.Metrics)
		}
	}
}

func TestAnotherValueToMatchKeepsTheTrials(t *testing.T) {
	options := b.Options{Store: new(b.MemoryStore), Trials: 12}
	matched(t, options, measureRecipe)
	options.Objectives = []b.Objective{b.Match("pH", 5)}
	options.Trials = 50
	options.Target = new(5.01)
	study, best := matched(t, options, measureRecipe)
	if count := len(study.Trials()); count <= 12 || count > 18 || math.Abs(best.Value()-5) > 0.01 {
		t.Errorf("after %d trials, the best has the pH %v", count, best.Value())
	}

	options.Objectives = []b.Objective{{Name: "pH"}}
	if _, err := b.Open(t.Context(), recipe, options); !errors.As(err, new(*b.ConflictError)) {
		t.Errorf("to minimize it instead gave %v", err)
	}
}

func TestASourceLeadsToTheValueToMatch(t *testing.T) {
	source := b.Source{Name: "earlier", Objectives: []b.Objective{{Name: "pH"}}}
	rng := rand.New(rand.NewPCG(1, 1))
	for range 60 {
		point := b.Point{"acid": rng.Float64(), "base": rng.Float64()}
		source.Results = append(source.Results, b.Outcome{Point: point, Metrics: b.Metrics{"pH": acidity(point)}})
	}
	study, best := matched(t, b.Options{From: []b.Source{source}, Trials: 10}, measureRecipe)
	if first := study.Trials()[0].Value(); math.Abs(first-7) > 0.7 || math.Abs(best.Value()-7) > 0.02 {
		t.Errorf("the first trial has the pH %v, and the best %v", first, best.Value())
	}
}

func TestAValueIsMatchedInAContext(t *testing.T) {
	thickness := func(p b.Point) b.Metrics { return b.Metrics{"um": 10 * math.Exp(2*dose.Of(p)-damp.Of(p)/100)} }
	study := openInContext(t, b.Options{Objectives: []b.Objective{b.Match("um", 20)}}, dose, damp)
	points := runInContexts(t, study, 15, thickness)
	if last := thickness(points[14])["um"]; math.Abs(last-20) > 0.3 {
		t.Errorf("the last trial has %v", last)
	}
	best, err := study.BestIn(t.Context(), b.Point{"damp": 55.0})
	if err != nil || math.Abs(thickness(best[0].Point)["um"]-20) > 0.1 {
		t.Errorf("the best is %v: %v", best, err)
	}
}

func TestWhatCannotGoWithAMatchIsRefused(t *testing.T) {
	for name, options := range map[string]b.Options{
		"early stopping": {Objectives: []b.Objective{b.Match("pH", 7)}, EarlyStopping: &b.EarlyStopping{}},
		"no number":      {Objectives: []b.Objective{b.Match("pH", math.NaN())}},
		"a direction":    {Objectives: []b.Objective{{Name: "pH", Match: new(7.0), Maximize: true}}},
	} {
		if _, err := b.Open(t.Context(), recipe, options); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestABatchForAMatchHasNoTwins(t *testing.T) {
	const size, leastGap = 5, 0.2
	blend := b.Space{b.Float("a", 0, 100), b.Float("b", 0, 100), b.Float("c", 0, 100)}
	sum, err := b.ParseRule("a + b + c == 100", specs(blend))
	if err != nil {
		t.Fatal(err)
	}
	options := b.Options{Objectives: []b.Objective{b.Match("pH", 6)}, Rules: []b.Rule{sum}, Seed: 1}
	study, err := b.Open(t.Context(), blend, options)
	if err != nil {
		t.Fatal(err)
	}
	for range 3 {
		batch, err := study.AskBatch(t.Context(), b.Batch{Count: size})
		if err != nil {
			t.Fatal(err)
		}
		for i, trial := range batch {
			x, y := trial.Point["a"].(float64), trial.Point["b"].(float64)
			for _, other := range batch[:i] {
				if math.Hypot(x-other.Point["a"].(float64), y-other.Point["b"].(float64)) < leastGap {
					t.Errorf("one batch has %v and %v", trial.Point, other.Point)
				}
			}
			if err := study.Tell(t.Context(), trial.Number, 3+0.05*x+0.0004*y*y); err != nil {
				t.Fatal(err)
			}
		}
	}
}
