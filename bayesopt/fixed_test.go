package bayesopt_test

import (
	"errors"
	"math"
	"testing"

	"github.com/tune/tune/bayesopt"
)

func TestTheSearchFindsTheBestSettingWithAGivenValue(t *testing.T) {
	x, y := bayesopt.Float("x", 0, 1), bayesopt.Float("y", 0, 1)
	study, err := bayesopt.Open(t.Context(), bayesopt.Space{x, y}, bayesopt.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	const given = 0.123456789012 // with more digits than the search would choose
	nearest := math.Inf(1)
	for i := range 30 {
		var fixed bayesopt.Point
		if i >= 20 {
			fixed = bayesopt.Point{"x": given}
		}
		trial, err := study.AskWith(t.Context(), fixed)
		if err != nil || !trial.Point.Has(fixed) {
			t.Fatalf("%v, %v", trial.Point, err)
		}
		gap := y.Of(trial.Point) - x.Of(trial.Point)
		if fixed != nil {
			nearest = min(nearest, math.Abs(gap))
		}
		if err := study.Tell(t.Context(), trial.Number, gap*gap+0.1*math.Abs(x.Of(trial.Point)-0.5)); err != nil {
			t.Fatal(err)
		}
	}
	if nearest > 0.03 {
		t.Errorf("y came no nearer to the given x than %v", nearest)
	}
}

func TestGivenValuesKeepToRulesAndConditions(t *testing.T) {
	a, b := bayesopt.Int("a", 1, 5).Default(1).Spec(), bayesopt.Int("b", 1, 5).Default(2).Spec()
	c := bayesopt.Bool("c").Spec()
	c.When = &bayesopt.Rule{Text: "b == 4"}
	open := func() *bayesopt.Study {
		options := bayesopt.Options{Seed: 1, Rules: []bayesopt.Rule{{Text: "a < b"}}}
		study, err := bayesopt.Open(t.Context(), bayesopt.Space{a, b, c}, options)
		if err != nil {
			t.Fatal(err)
		}
		return study
	}
	for _, want := range []struct {
		fixed    bayesopt.Point
		settings int
		then     error
	}{
		{fixed: bayesopt.Point{"a": 1}, settings: 5, then: bayesopt.ErrExhausted},
		{fixed: bayesopt.Point{"a": 3}, settings: 3, then: bayesopt.ErrExhausted},
		{fixed: bayesopt.Point{"c": true}, settings: 3, then: bayesopt.ErrExhausted},
		{fixed: bayesopt.Point{"a": 2, "b": 3}, settings: 10}, // again and again
		{fixed: bayesopt.Point{"a": 5}, then: bayesopt.ErrBadSetting},
		{fixed: bayesopt.Point{"a": 3, "b": 2}, then: bayesopt.ErrBadSetting},
		{fixed: bayesopt.Point{"b": 3, "c": true}, then: bayesopt.ErrBadSetting},
		{fixed: bayesopt.Point{"a": 1, "b": 3, "c": true}, then: bayesopt.ErrBadSetting},
		{fixed: bayesopt.Point{"a": 9}, then: bayesopt.ErrBadSetting},
		{fixed: bayesopt.Point{"d": 1}, then: bayesopt.ErrBadSetting},
	} {
		study := open()
		var err error
		for err == nil && len(study.Trials()) < 10 {
			_, err = study.AskWith(t.Context(), want.fixed)
		}
		if len(study.Trials()) != want.settings || !errors.Is(err, want.then) {
			t.Errorf("%v gives %d trials, and then %v", want.fixed, len(study.Trials()), err)
		}
		for _, trial := range study.Trials() {
			if !trial.Point.Has(want.fixed) || study.Definition().Objections(trial.Point) != nil {
				t.Errorf("%v gives %v", want.fixed, trial.Point)
			}
		}
	}
}
