package model

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/tune/tune/bayesopt/history"
	"github.com/tune/tune/bayesopt/space"
)

func TestWarpsIncreaseAndInvert(t *testing.T) {
	const h = 1e-5
	y := []float64{-3, -2.9, 0, 1, 40, 1e4}
	for _, spec := range allSpecs {
		w, last := newWarp(y, spec.softness, 1), math.Inf(-1)
		for _, v := range []float64{-100, -3, -1, 0.5, 500, 9e3} {
			z := w.Apply(v)
			slope := (w.Apply(v+h) - z) / h
			inverts := math.Abs(w.Invert(z)-v) <= 1e-6*(1+math.Abs(v))
			if !(z > last) || !inverts || math.Abs(w.stretch(v, 1)/slope-1) > 1e-2 {
				t.Errorf("%+v: %v goes to %v with the slope %v, and back to %v", w, v, z, slope, w.Invert(z))
			}
			last = z
		}
	}
}

func TestAWindowIsBoundedAndHoldsTheBest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	p := Problem{Region: space.Region{Dims: make([]space.Dim, 3)}, Objectives: 1, Config: new(DefaultConfig())}
	for i := range 5000 {
		o := &history.Observation{X: p.Region.Draw(1, rng), Pending: i%9 == 8, Failed: i%9 == 7}
		if !o.Pending && !o.Failed {
			o.Outcomes, o.Measured, o.Feasible = []float64{rng.Float64()}, true, true
		}
		p.Observations = append(p.Observations, o)
	}
	w, done, size := p.Window(0), p.All().Done, p.Config.WindowSize
	if len(w.Done) != size || len(w.Failed) > size || len(w.Pending) > size {
		t.Errorf("the window has %d, %d and %d trials", len(w.Done), len(w.Failed), len(w.Pending))
	}
	if !slices.Contains(w.Done, Least(done, 1, p.rankBy(0))[0]) || !slices.Contains(w.Done, slices.Max(done)) {
		t.Error("the window lacks the best or the latest")
	}
}

func TestNormalScoresKeepOnlyTheOrder(t *testing.T) {
	got := normalScores([]float64{1e300, -5, 2, 2})
	const outer = 1.15035 // the quantile of 7/8
	if want := []float64{outer, -outer, 0, 0}; !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheBodyOfAFrontIsNoOutlier(t *testing.T) {
	for name, c := range map[string]struct {
		objectives int
		values     []float64
		outliers   int
	}{
		"one objective":     {objectives: 1, values: []float64{0, 1e-17, 3e-17, 0.2, 0.4, 0.5, 0.7}, outliers: 4},
		"an end of a front": {objectives: 2, values: []float64{0, 1e-17, 3e-17, 0.2, 0.4, 0.5, 0.7}, outliers: 0},
		"a penalty":         {objectives: 2, values: []float64{1, 2, 3, 1e9, 1e9, 1e9, 1e9}, outliers: 4},
		"converged":         {objectives: 1, values: []float64{0.5, 0.3, 0.7, 0.4, 0.6, 0, 1e-9, 2e-9}, outliers: 0},
		"a common penalty":  {objectives: 1, values: []float64{1e9, 1e9, 1, 1e9, 1e9, 2, 3}, outliers: 4},
		"diverged runs":     {objectives: 2, values: []float64{1, 2, 3, 4, 5, 1e9, 1e12}, outliers: 2},
	} {
		p := Problem{Region: space.Region{Dims: make([]space.Dim, 1)}, Objectives: c.objectives}
		p.Outcomes = make([]history.OutcomeSpec, c.objectives)
		for i, value := range c.values {
			o := &history.Observation{X: []float64{float64(i%2) / 2}, Outcomes: []float64{value, float64(-i)}}
			p.Observations = append(p.Observations, o)
		}
		if got := p.WithoutOutliers(p.All()).Failed; len(got) != c.outliers {
			t.Errorf("%s: the outliers are %v, want %d", name, got, c.outliers)
		}
	}
}
