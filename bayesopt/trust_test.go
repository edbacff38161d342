package bayesopt_test

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	b "github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv/slow"
)

// analyzeNoisy runs a campaign on the plane, whose results have a relative noise and depend on the trial's number.
func analyzeNoisy(t *testing.T, seed uint64, trials int, noise float64, f func(b.Run) float64) b.Analysis {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 4))
	options := b.Options{Trials: trials, Seed: 1 + seed, Objectives: []b.Objective{{Name: "value", Noisy: true}}}
	study := must(b.Open(t.Context(), plane, options))
	check(t, study.Optimize(t.Context(), func(_ context.Context, run b.Run) b.Result {
		return measured(f(run) * (1 + noise*rng.NormFloat64()))
	}))
	return must(study.Analyze(t.Context()))
}

func hasAdvice(a b.Analysis, kind b.AdviceKind) bool {
	return slices.ContainsFunc(a.Advice, func(advice b.Advice) bool { return advice.Kind == kind })
}

// fasterFrom is the speed of a machine that gets a fifth faster at a trial.
func fasterFrom(trial int, run b.Run) float64 {
	if run.Trial >= trial {
		return 0.8
	}
	return 1
}

func TestDriftIsNamedAndNotCreditedToParameters(t *testing.T) {
	slow.SkipIfShort(t)
	const campaigns = 10
	named, credited := 0, 0
	for seed := range uint64(campaigns) {
		a := analyzeNoisy(t, seed, 30, 0.02, func(run b.Run) float64 { return fasterFrom(15, run) })
		if hasAdvice(a, b.Drifting) && a.Drift.Trial == 15 && math.Abs(a.Drift.Change+0.2) < 0.03 {
			named++
		}
		if len(a.Importances) > 0 || hasAdvice(a, b.OnBound) {
			credited++
		}
	}
	// A search that changes its region just when the machine does leaves no way to tell.
	if named < campaigns-2 || credited > 1 {
		t.Errorf("of %d campaigns, %d name the drift and %d credit a parameter", campaigns, named, credited)
	}
}

func TestAnEffectIsFoundBesideAGradualDrift(t *testing.T) {
	for seed := range uint64(6) {
		a := analyzeNoisy(t, seed, 40, 0.02, func(run b.Run) float64 {
			return (1 + math.Pow(x.Of(run.Point)-0.3, 2)) * (1 + 0.01*float64(run.Trial))
		})
		if a.Drift == nil || len(a.Importances) == 0 || a.Importances[0].Param != "x" {
			t.Errorf("seed %d: %+v, %v", seed, a.Drift, a.Importances)
		}
	}
}

func TestNoiseAloneGetsNoImportancesNoAdviceOnRangesAndNoDrift(t *testing.T) {
	slow.SkipIfShort(t)
	const campaigns = 30
	findings := 0
	for seed := range uint64(campaigns) {
		a := analyzeNoisy(t, seed, 20, 0.1, func(b.Run) float64 { return 100 })
		if len(a.Importances) > 0 || hasAdvice(a, b.OnBound) || a.Drift != nil {
			findings++
		}
	}
	if findings > campaigns/10 {
		t.Errorf("%d of %d campaigns find something", findings, campaigns)
	}
}

func TestProgressIsNoDrift(t *testing.T) {
	slow.SkipIfShort(t)
	for seed := range uint64(10) {
		a := analyzeNoisy(t, seed, 30, 0.03, func(run b.Run) float64 { return 0.1 + bowl(run.Point) })
		if a.Drift != nil || len(a.Importances) != 2 {
			t.Errorf("seed %d: %+v, %v", seed, a.Drift, a.Importances)
		}
	}
}

func TestTheIntervalsOfAPositiveQuantityArePositive(t *testing.T) {
	for seed := range uint64(10) {
		a := analyzeNoisy(t, seed, 7, 0.2, func(run b.Run) float64 { return math.Exp(6 * x.Of(run.Point)) })
		estimates := []b.Estimate{*a.Best.Estimate}
		for _, effect := range a.Effects {
			estimates = append(estimates, effect.Estimates...)
		}
		if i := slices.IndexFunc(estimates, func(e b.Estimate) bool { return e.Low <= 0 }); i >= 0 {
			t.Errorf("seed %d: %v", seed, estimates[i])
		}
	}
}

func TestAPeakFarAboveTheKnownNoiseIsRecommended(t *testing.T) {
	for _, byStdErr := range []bool{true, false} {
		rng := rand.New(rand.NewPCG(1, 5))
		var rows []b.Entry
		add := func(p b.Point, value float64, stdErrs b.Metrics) {
			result := b.Result{Point: p, Metrics: b.Metrics{"value": value}, StdErrs: stdErrs}
			rows = append(rows, b.Entry{Result: result})
		}
		for range 30 {
			add(b.Point{"x": rng.Float64(), "y": rng.Float64()}, 100+10*rng.NormFloat64(), nil)
		}
		peak := b.Point{"x": 0.5, "y": 0.5}
		if byStdErr {
			add(peak, 65, b.Metrics{"value": 0.5})
		} else {
			add(peak, 65, nil)
			add(rows[0].Point, rows[0].Metrics["value"]+0.05, nil)
		}
		study := must(b.Open(t.Context(), plane, b.Options{}))
		must(study.Import(t.Context(), rows))
		if best := must(study.Best(t.Context())); best.Value() != 65 || best.Estimate.High > 70 {
			t.Errorf("by a standard error: %v; the best is %v, estimated at %v", byStdErr, best.Value(), best.Estimate)
		}
	}
}
