package bayesopt_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

var (
	modelSize  = bayesopt.Float("size", 0, 1)
	modelRate  = bayesopt.Float("rate", 0, 1)
	modelDecay = bayesopt.Float("decay", 0, 1)
)

// training is best at the greatest size, which costs 150 times as much as the least.
func training(_ context.Context, run bayesopt.Run) bayesopt.Result {
	size, rate, decay := modelSize.Of(run.Point), modelRate.Of(run.Point), modelDecay.Of(run.Point)
	loss := math.Abs(rate-0.2) + math.Abs(decay-0.7) + 0.3*(1-size)
	return bayesopt.Result{Metrics: bayesopt.Metrics{"value": loss, "hours": math.Exp(5 * size)}}
}

func runPaid(t *testing.T, options bayesopt.Options, evaluate bayesopt.Evaluator) *bayesopt.Study {
	t.Helper()
	space := bayesopt.Space{modelSize.Default(0.9), modelRate.Default(0.9), modelDecay.Default(0.1)}
	study, err := bayesopt.Open(t.Context(), space, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := study.Optimize(t.Context(), evaluate); err != nil {
		t.Fatal(err)
	}
	return study
}

func TestTheSearchLearnsFromCheapTrialsAndEndsAtTheDearBest(t *testing.T) {
	slow.SkipIfShort(t)
	spent := map[string]float64{}
	for seed := range uint64(4) {
		for _, cost := range []string{"", "hours"} {
			study := runPaid(t, bayesopt.Options{Seed: seed + 1, Trials: 50, Cost: cost}, training)
			for _, trial := range study.Trials()[1:15] {
				spent[cost] += trial.Metrics["hours"]
			}
			if best, err := study.Best(t.Context()); err != nil || best.Value() > 0.05 {
				t.Errorf("with the cost %q, the best is %v at %v: %v", cost, best.Value(), best.Point, err)
			}
		}
	}
	if spent["hours"] > spent[""]/2 {
		t.Errorf("the first trials cost %v", spent)
	}
}

func TestTheCostIsPredicted(t *testing.T) {
	study := runPaid(t, bayesopt.Options{Seed: 1, Trials: 20, Cost: "hours"}, training)
	costs, err := study.ExpectedCosts(t.Context(), bayesopt.Point{"size": 0.4, "rate": 0.5, "decay": 0.5})
	if want := math.Exp(2); err != nil || math.Abs(math.Log(costs[0]/want)) > 0.3 {
		t.Errorf("got %v, %v, and want %v", costs, err, want)
	}
}

func TestRunsThatCannotWinAreCutOffAndStillTeach(t *testing.T) {
	study := runPaid(t, bayesopt.Options{Seed: 1, Trials: 40, Cost: "value"},
		func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
			if (run.Trial == 1) != (run.Limit == 0) {
				t.Errorf("trial %d has the limit %v", run.Trial, run.Limit)
			}
			time := math.Exp(4 * training(ctx, run).Metrics["value"])
			if run.Limit > 0 && time > run.Limit {
				return bayesopt.Result{Metrics: bayesopt.Metrics{"value": run.Limit}, Err: bayesopt.ErrStopped}
			}
			return bayesopt.Result{Metrics: bayesopt.Metrics{"value": time}}
		})
	wasCutOff := func(trial bayesopt.Trial) bool { return trial.State == bayesopt.Stopped }
	best, err := study.Best(t.Context())
	if err != nil || best.Value() > 1.3 || !slices.ContainsFunc(study.Trials(), wasCutOff) {
		t.Errorf("the best is %v: %v", best.Value(), err)
	}
	if limit := study.Limit(study.Baseline()); limit != 0 {
		t.Errorf("the defaults have the limit %v", limit)
	}
	if limit := study.Limit(best.Point); limit != 1.5*best.Value() {
		t.Errorf("the limit is %v, and the best %v", limit, best.Value())
	}
}

func TestACostThatIsOfNoUseIsToldOnceAndDoesNoHarm(t *testing.T) {
	for want, hours := range map[string]float64{"hours=0": 0, "hours=-1": -1, "no value for the cost": math.NaN()} {
		var notices []string
		options := bayesopt.Options{Seed: 1, Trials: 40, Cost: "hours"}
		options.OnNotice = func(notice string) { notices = append(notices, notice) }
		study := runPaid(t, options, func(ctx context.Context, run bayesopt.Run) bayesopt.Result {
			result := training(ctx, run)
			if run.Trial%2 == 0 {
				result.Metrics["hours"] = hours
			}
			return result
		})
		best, err := study.Best(t.Context())
		if err != nil || best.Value() > 0.1 || len(notices) != 1 || !strings.Contains(notices[0], want) {
			t.Errorf("with a cost of %v, the best is %v: %v, %q", hours, best.Value(), err, notices)
		}
	}
}
