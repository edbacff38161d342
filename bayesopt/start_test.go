package bayesopt_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/tune/tune/bayesopt"
)

var startSpace = bayesopt.Space{
	bayesopt.Float("lr", 0, 1).Default(0.5),
	bayesopt.Int("depth", 1, 1000).Default(2),
}

func openStarting(t *testing.T, space bayesopt.Space, store bayesopt.Store, start ...bayesopt.Point) *bayesopt.Study {
	t.Helper()
	study, err := bayesopt.Open(t.Context(), space, bayesopt.Options{Store: store, Start: start, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return study
}

func wantAsked(t *testing.T, study *bayesopt.Study, parts ...bayesopt.Point) {
	t.Helper()
	for _, part := range parts {
		trial, err := study.Ask(t.Context())
		if err != nil || !trial.Point.Has(part) || part == nil && trial.Start != "" {
			t.Fatalf("got %+v, %v; want %v", trial, err, part)
		}
	}
}

func TestStartRunsEachSettingOnceInOrderAfterTheDefaults(t *testing.T) {
	store := &bayesopt.MemoryStore{}
	defaults, whole := bayesopt.Point{"lr": 0.5, "depth": 2}, bayesopt.Point{"lr": 0.25, "depth": 4}
	part, later := bayesopt.Point{"lr": 0.125}, bayesopt.Point{"depth": 7}

	study := openStarting(t, startSpace, store, whole, defaults, part, whole, part)
	wantAsked(t, study, defaults, whole)
	if held, err := study.AskWith(t.Context(), bayesopt.Point{"depth": 9}); err != nil || held.Start != "" {
		t.Fatal(held, err)
	}
	wantAsked(t, study, part)
	wantAsked(t, openStarting(t, nil, store), part, nil)
	wantAsked(t, openStarting(t, startSpace, store, later, part, whole, part), later, nil)
}

func TestStudiesThatShareAStoreShareOutTheStart(t *testing.T) {
	const workers, each = 4, 4
	store := &bayesopt.MemoryStore{}
	var start []bayesopt.Point
	for i := range 10 {
		start = append(start, bayesopt.Point{"depth": 100 + i/2})
	}
	var group sync.WaitGroup
	for range workers {
		study := openStarting(t, startSpace, store, start...)
		group.Go(func() {
			for range each {
				if _, err := study.Ask(t.Context()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	for i, trial := range openStarting(t, nil, store).Trials()[1:] {
		if i < len(start) && !trial.Point.Has(start[i]) || i >= len(start) && trial.Start != "" {
			t.Errorf("trial %d is %+v", trial.Number, trial)
		}
	}
}

func TestAStartWhoseSettingsAreUsedUpIsPassedOver(t *testing.T) {
	space := bayesopt.Space{bayesopt.Int("a", 1, 3), bayesopt.Bool("b")}
	one, two := bayesopt.Point{"a": 1}, bayesopt.Point{"a": 2}
	wantAsked(t, openStarting(t, space, nil, one, one, one, two), one, one, two, nil)
}

func TestStartTakesValuesInAnyForm(t *testing.T) {
	space := bayesopt.Space{bayesopt.Size("cache", 1<<20, 1<<32, "MB"), bayesopt.Int("n", 1, 9)}
	options := bayesopt.Options{Start: []bayesopt.Point{{"cache": "1GB"}, {"n": int64(3)}}}
	study, err := bayesopt.Open(t.Context(), space, options)
	if err != nil {
		t.Fatal(err)
	}
	wantAsked(t, study, bayesopt.Point{"cache": 1 << 30}, bayesopt.Point{"n": 3})
}

func TestABadStartIsRefusedAndNothingStored(t *testing.T) {
	rule := bayesopt.Rule{Text: "depth * lr < 100 and depth < 900"}
	for _, bad := range []bayesopt.Point{
		{"width": 1}, {"lr": 2}, {"depth": 1.5}, {"depth": 950}, {"depth": 500, "lr": 1},
	} {
		store := &bayesopt.MemoryStore{}
		options := bayesopt.Options{Store: store, Rules: []bayesopt.Rule{rule}, Start: []bayesopt.Point{bad}}
		_, err := bayesopt.Open(t.Context(), startSpace, options)
		if studies, _ := store.Studies(t.Context()); !errors.Is(err, bayesopt.ErrBadSetting) || len(studies) > 0 {
			t.Errorf("%v: %v, with the studies %v", bad, err, studies)
		}
	}
}
