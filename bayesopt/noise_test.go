package bayesopt_test

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

func TestUnderNoiseTheModelChoosesBetterThanLuck(t *testing.T) {
	slow.SkipIfShort(t)
	byModel, byLuck, covered := 0.0, 0.0, 0
	said := []b.Objective{{Name: "value", Noisy: true}}
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 1))
		noisy := func(p b.Point) float64 { return bowl(p) + 0.05*rng.NormFloat64() }
		best, trials := search(t, noisy, plane, b.Options{Trials: 40, Seed: 1 + seed, Objectives: said})
		byModel += bowl(best.Point) / 20
		luckiest := slices.MinFunc(trials, func(a, b b.Trial) int { return cmp.Compare(a.Value(), b.Value()) })
		byLuck += bowl(luckiest.Point) / 20
		if e := best.Estimate; e != nil && e.Low <= bowl(best.Point) && bowl(best.Point) <= e.High {
			covered++
		}
	}
	t.Logf("true value by the model %.4f, and of the best measured %.4f; %d of 20 intervals hold it",
		byModel, byLuck, covered)
	if byModel >= byLuck || covered < 14 {
		t.Fail()
	}
}

func TestAProgramSaidToBeExactGetsItsBestMeasuredTrial(t *testing.T) {
	r := newRig(t, b.Options{Trials: 10, Repeats: 2, Objectives: []b.Objective{{Name: "value", Exact: true}}},
		noisy(1, 30, sloped))
	best := r.campaign()
	isBeaten := slices.ContainsFunc(r.Trials(), func(t b.Trial) bool { return t.Value() < best.Value() })
	if isBeaten || best.Estimate != nil || r.runs != 20 {
		t.Errorf("after %d runs, trial %d is recommended, with the estimate %v", r.runs, best.Number, best.Estimate)
	}
}

func TestAPenaltyIsNeverRecommended(t *testing.T) {
	for seed := range uint64(6) {
		rng := rand.New(rand.NewPCG(seed, 3))
		best, _ := search(t, func(p b.Point) float64 {
			noise := 0.02 * rng.NormFloat64()
			if x.Of(p) > 0.7 {
				return 1e6
			}
			return 1 - x.Of(p) + noise
		}, b.Space{x}, b.Options{Trials: 25, Seed: 1 + seed, Objectives: []b.Objective{{Name: "value", Noisy: true}}})
		if best.Value() > 0.5 {
			t.Errorf("seed %d: the best is %v at %v", seed, best.Value(), best.Point)
		}
	}
}

func TestConfirmTellsGainsFromLuck(t *testing.T) {
	slow.SkipIfShort(t)
	const campaigns = 1000
	// claims counts the campaigns that confirm a gain, where the true one is as given.
	claims := func(gain float64) (share float64) {
		for seed := range uint64(campaigns) {
			rng := rand.New(rand.NewPCG(seed, 2))
			timing := func(_ context.Context, run b.Run) b.Result {
				return measured((1 - gain*min(2*x.Of(run.Point), 1)) * math.Exp(0.03*rng.NormFloat64()))
			}
			s := must(b.Open(t.Context(), b.Space{x.Default(0), y.Default(0.5)}, b.Options{Trials: 5, Seed: 1 + seed}))
			check(t, s.Optimize(t.Context(), timing))
			if must(s.Confirm(t.Context(), must(s.Best(t.Context())).Contender().Number, 0, timing)).Significant {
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
