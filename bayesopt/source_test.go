package bayesopt_test

import (
	"errors"
	"maps"
	"testing"
	"time"

	"github.com/tune/tune/bayesopt"
)

func TestOnlyOneVersionOfADefinitionStoresASource(t *testing.T) {
	store := &bayesopt.MemoryStore{}
	first, second := relative(1, 30, 1), relative(2, 40, 1)
	for i, step := range []struct {
		from         []bayesopt.Source
		kept, stored int // results
	}{
		{from: []bayesopt.Source{first}, kept: 30, stored: 30},
		{from: nil, kept: 30, stored: 30},
		{from: []bayesopt.Source{second, {Name: first.Name}}, kept: 70, stored: 70},
		{from: []bayesopt.Source{second}, kept: 40, stored: 70},
		{from: []bayesopt.Source{first, second}, kept: 70, stored: 100},
	} {
		options := bayesopt.Options{Store: store, From: step.from, Seed: uint64(i + 1)}
		if _, err := bayesopt.Open(t.Context(), wellSpace, options); err != nil {
			t.Fatal(err)
		}
		whole, _ := store.Read(t.Context(), "default", 0)
		kept := resultsIn(openStarting(t, nil, store).Definition())
		if stored := resultsIn(whole.Definitions...); kept != step.kept || stored != step.stored {
			t.Errorf("step %d: %d results are kept, and %d stored", i, kept, stored)
		}
	}
}

func resultsIn(definitions ...bayesopt.Definition) int {
	count := 0
	for _, d := range definitions {
		for _, source := range d.Sources {
			count += len(source.Results)
		}
	}
	return count
}

func TestTwoSourcesOfOneNameAreRefused(t *testing.T) {
	from := []bayesopt.Source{relative(1, 9, 1), relative(1, 20, 1)}
	_, err := bayesopt.Open(t.Context(), wellSpace, bayesopt.Options{From: from})
	if !errors.Is(err, bayesopt.ErrBadSource) {
		t.Error(err)
	}
}

func TestASourcesValuesKeepTheirMeaningInAnotherKindOfParameter(t *testing.T) {
	size := bayesopt.Size("p", 1<<20, 1<<32, "MB")
	for _, c := range []struct {
		was, is     bayesopt.Param
		value, want any
	}{
		{was: bayesopt.Float("p", 0, 9), is: bayesopt.Int("p", 1, 2), value: 2.5, want: 2.5},
		{was: bayesopt.Int("p", 0, 9), is: bayesopt.Choice("p", "3", "auto"), value: 3, want: "3"},
		{was: bayesopt.Choice("p", "x", "y"), is: bayesopt.Choice("p", "y", "z"), value: "x", want: "x"},
		{was: bayesopt.Choice("p", "on", "off"), is: bayesopt.Bool("p"), value: "on", want: true},
		{was: bayesopt.Choice("p", "1GB", "2GB"), is: size, value: "1GB", want: "1024MB"},
		{was: bayesopt.Size("p", 1<<30, 1<<40, "GB"), is: size, value: 1 << 33, want: "8192MB"},
		{was: bayesopt.Int("p", 1, 1024), is: size, value: 512},
		{was: size, is: bayesopt.Int("p", 1, 1024), value: 1 << 29},
		{was: bayesopt.Duration("p", time.Minute, time.Hour, "m"), is: size, value: 300},
	} {
		shared := bayesopt.Int("shared", 1, 9)
		old := openStarting(t, bayesopt.Space{c.was, shared}, nil)
		point := bayesopt.Point{"p": c.value, "shared": 1}
		result := bayesopt.Result{Point: point, Metrics: bayesopt.Metrics{"value": 1}}
		if _, err := old.Import(t.Context(), []bayesopt.Entry{{Result: result}}); err != nil {
			t.Fatal(err)
		}
		options := bayesopt.Options{From: []bayesopt.Source{old.Source()}}
		study, err := bayesopt.Open(t.Context(), bayesopt.Space{c.is, shared}, options)
		if err != nil {
			t.Fatal(err)
		}
		want := bayesopt.Point{"shared": 1}
		if c.want != nil {
			want["p"] = c.want
		}
		if got := study.Definition().Sources[0].Results[0].Point; !maps.Equal(got, want) {
			t.Errorf("%v from %v to %v: got %#v", c.value, c.was.Spec(), c.is.Spec(), got)
		}
	}
}

func TestSourcesAloneGiveNoPredictionAndTheErrorSaysWhy(t *testing.T) {
	from := []bayesopt.Source{relative(1, 30, 1)}
	study := must(bayesopt.Open(t.Context(), wellSpace, bayesopt.Options{From: from}))
	_, err := study.Predict(t.Context(), must(study.Ask(t.Context())).Point)
	wantError(t, err, "earlier study")
	if !errors.Is(err, bayesopt.ErrTooFew) {
		t.Error(err)
	}
}
