package storage_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
	"github.com/tune/tune/storage"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, location string) *storage.DB {
	t.Helper()
	db := must(storage.Open(t.Context(), location))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// eachStore is the conformance suite's frame. connect gives a further connection to the same, at first empty, store.
func eachStore(t *testing.T, test func(t *testing.T, connect func() bayesopt.Store)) {
	t.Run("memory", func(t *testing.T) {
		store := &bayesopt.MemoryStore{}
		test(t, func() bayesopt.Store { return store })
	})
	t.Run("sqlite", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), "new folder", "r?#%41.db")
		test(t, func() bayesopt.Store { return open(t, path) })
	})
	t.Run("postgres", func(t *testing.T) {
		url := testenv.Postgres(t)
		test(t, func() bayesopt.Store { return open(t, url) })
	})
}

func write(t *testing.T, store bayesopt.Store, study string, edit bayesopt.Edit) int64 {
	t.Helper()
	return must(store.Update(t.Context(), study, math.MaxInt64, func(bayesopt.Changes) (bayesopt.Edit, error) { return edit, nil }))
}

func trial(number int, state bayesopt.State) bayesopt.Trial {
	return bayesopt.Trial{Number: number, Outcome: bayesopt.Outcome{State: state, Point: bayesopt.Point{"x": float64(number)}}}
}

func asJSON(value any) string { return string(must(json.Marshal(value))) }

func TestValuesComeBackUnchanged(t *testing.T) {
	const name = `'; DROP TABLE tune_trials; -- "ü" $1`
	full := trial(1, bayesopt.Complete)
	full.Point = bayesopt.Point{"Model.LR": 0.1 + 0.2, "n": 1<<53 - 1, "s": "a\x00'\"\\\n😀", "b": false}
	full.Metrics = bayesopt.Metrics{"huge": math.MaxFloat64, "tiny": math.SmallestNonzeroFloat64, "zero": 0}
	full.Curves = map[string]bayesopt.Curve{"huge": {Steps: []int{1, 3}, Values: []float64{2, 1}}}
	full.Started, full.Lease = time.Date(2027, 1, 2, 3, 4, 5, 6, time.UTC), &bayesopt.Lease{Nonce: math.MaxUint64}
	edit := bayesopt.Edit{
		Definitions: []bayesopt.Definition{{Seed: math.MaxUint64}, {Params: []bayesopt.Spec{bayesopt.Bool("b").Default(false).Spec()}}},
		Trials:      []bayesopt.Trial{full}, Memo: []byte(`{"a":1}`),
	}
	for number := 2; number < 130; number++ {
		edit.Trials = append(edit.Trials, trial(number, bayesopt.Pending))
	}
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		write(t, connect(), name, edit)
		got := must(connect().Read(t.Context(), name, 0))
		if asJSON(got.Edit) != asJSON(edit) || got.Definitions[1].Params[0].Default != false {
			t.Errorf("read %.600s\nwant %.600s", asJSON(got.Edit), asJSON(edit))
		}
		if names := must(connect().Studies(t.Context())); !slices.Equal(names, []string{name}) || time.Since(got.Now).Abs() > time.Minute {
			t.Errorf("the studies are %q, and the time is %v", names, got.Now)
		}
	})
}

func TestOnlyChangesAreFetched(t *testing.T) {
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		store := connect()
		first := write(t, store, "a", bayesopt.Edit{
			Definitions: []bayesopt.Definition{{}}, Memo: []byte("1"),
			Trials: []bayesopt.Trial{trial(1, bayesopt.Running), trial(2, bayesopt.Running)},
		})
		write(t, store, "other", bayesopt.Edit{Trials: []bayesopt.Trial{trial(1, bayesopt.Failed)}})
		write(t, store, "a", bayesopt.Edit{Trials: []bayesopt.Trial{trial(3, bayesopt.Running)}})
		last := write(t, store, "a", bayesopt.Edit{Trials: []bayesopt.Trial{trial(1, bayesopt.Complete)}})
		want := bayesopt.Edit{Trials: []bayesopt.Trial{trial(1, bayesopt.Complete), trial(3, bayesopt.Running)}}
		if got := must(store.Read(t.Context(), "a", first)); asJSON(got.Edit) != asJSON(want) || got.Revision != last {
			t.Errorf("since %d: %s at revision %d", first, asJSON(got.Edit), got.Revision)
		}
		if got := must(store.Read(t.Context(), "a", last)); !got.Empty() || write(t, store, "a", bayesopt.Edit{}) != last {
			t.Error("there are changes where there were none")
		}
	})
}

func TestARefusedUpdateLeavesNothing(t *testing.T) {
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		store, refusal := connect(), errors.New("no")
		_, err := store.Update(t.Context(), "a", 0, func(bayesopt.Changes) (bayesopt.Edit, error) {
			return bayesopt.Edit{Trials: []bayesopt.Trial{trial(1, bayesopt.Running)}}, refusal
		})
		if !errors.Is(err, refusal) || !must(store.Read(t.Context(), "a", 0)).Empty() || len(must(store.Studies(t.Context()))) > 0 {
			t.Errorf("the error is %v, or something was stored", err)
		}
	})
}

func TestWorkersShareOneBudget(t *testing.T) {
	x := bayesopt.Int("x", 1, 45)
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		var workers sync.WaitGroup
		for range 8 {
			workers.Go(func() {
				f := func(_ context.Context, p bayesopt.Point) (float64, error) { return math.Abs(float64(x.Of(p) - 7)), nil }
				if _, err := bayesopt.Minimize(t.Context(), f, bayesopt.Space{x}, bayesopt.Options{Store: connect(), Trials: 40}); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		seen, trials := map[int]bool{}, must(bayesopt.Open(t.Context(), nil, bayesopt.Options{Store: connect()})).Trials()
		for _, trial := range trials {
			seen[x.Of(trial.Point)] = trial.State == bayesopt.Complete
		}
		if len(trials) != 40 || len(seen) != 40 || slices.Contains(slices.Collect(maps.Values(seen)), false) {
			t.Errorf("%d trials, with the settings %v", len(trials), seen)
		}
	})
}

func TestAResumedCampaignEqualsAnUnbrokenOne(t *testing.T) {
	x, n, c := bayesopt.LogFloat("x", 1e-3, 10), bayesopt.Int("n", 1, 9), bayesopt.Choice("c", "a", "b", "c")
	// campaign is cancelled in the trials after which a fresh process takes over.
	campaign := func(connect func() bayesopt.Store, breaks ...int) (outcomes []string) {
		calls := 0
		for _, last := range append(breaks, -1) {
			ctx, cancel := context.WithCancel(t.Context())
			_, _ = bayesopt.Minimize(ctx, func(ctx context.Context, p bayesopt.Point) (float64, error) {
				if calls++; calls == last {
					cancel()
				}
				if x.Of(p) > 3 {
					return 0, errors.New("diverged")
				}
				return math.Pow(math.Log(x.Of(p))+2, 2) + math.Abs(float64(n.Of(p)-3)) + float64(c.Of(p)[0]%3), ctx.Err()
			}, bayesopt.Space{x, n, c}, bayesopt.Options{Store: connect(), Trials: 30, Seed: 5})
			cancel()
		}
		for _, trial := range must(bayesopt.Open(t.Context(), nil, bayesopt.Options{Store: connect()})).Trials() {
			outcomes = append(outcomes, fmt.Sprint(trial.Number, trial.Seed, trial.Outcome))
		}
		return outcomes
	}
	unbroken := &bayesopt.MemoryStore{}
	want := campaign(func() bayesopt.Store { return unbroken })
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		if got := campaign(connect, 1, 4, 11, 25); len(got) != 30 || !slices.Equal(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
	})
}

func TestCopyThereAndBack(t *testing.T) {
	space := bayesopt.Space{bayesopt.Float("x", 0, 1)}
	f := func(_ context.Context, p bayesopt.Point) (float64, error) { return p["x"].(float64), nil }
	eachStore(t, func(t *testing.T, connect func() bayesopt.Store) {
		ctx, laptop, cluster := t.Context(), open(t, filepath.Join(t.TempDir(), "laptop.db")), connect()
		must(bayesopt.Minimize(ctx, f, space, bayesopt.Options{Store: laptop, Trials: 8}))
		must(storage.Copy(ctx, cluster, laptop, "default"))
		must(bayesopt.Minimize(ctx, f, bayesopt.Space{bayesopt.Float("x", -1, 1)}, bayesopt.Options{Store: cluster, Trials: 12}))
		if err := must(bayesopt.Open(ctx, nil, bayesopt.Options{Store: cluster})).Amend(ctx, 2, bayesopt.Result{Metrics: bayesopt.Metrics{"value": 9}}); err != nil {
			t.Fatal(err)
		}
		if _, err := storage.Copy(ctx, cluster, laptop, "default"); err == nil {
			t.Error("an older copy replaced a newer one")
		}
		count := must(storage.Copy(ctx, laptop, cluster, "default"))
		if here, there := must(laptop.Read(ctx, "default", 0)), must(cluster.Read(ctx, "default", 0)); count != 12 || asJSON(here.Edit) != asJSON(there.Edit) {
			t.Errorf("the copy of %d trials differs", count)
		}
		for value, store := range []bayesopt.Store{laptop, cluster} {
			if err := must(bayesopt.Open(ctx, nil, bayesopt.Options{Store: store})).Add(ctx, bayesopt.Point{"x": 0.5}, float64(value)); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := storage.Copy(ctx, laptop, cluster, "default"); err == nil {
			t.Error("a copy replaced a result that only the destination had")
		}
	})
}

func TestAGoRuleIsNeverIgnored(t *testing.T) {
	ctx, x := t.Context(), bayesopt.Float("x", 0, 1)
	options := bayesopt.Options{Store: open(t, filepath.Join(t.TempDir(), "tune.db"))}
	ruled := options
	ruled.Rules = []bayesopt.Rule{{Holds: func(p bayesopt.Point) bool { return x.Of(p) < 0.2 }}}
	must(bayesopt.Open(ctx, bayesopt.Space{x}, ruled))
	if _, err := must(bayesopt.Open(ctx, nil, options)).Ask(ctx); err == nil || !strings.Contains(err.Error(), "only the program which defined it") {
		t.Errorf("asking without the rule gives %v", err)
	}
}

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	db, err := storage.Open(ctx, filepath.Join(dir, "tune.db"))
	if err != nil {
		panic(err)
	}
	defer db.Close()

	for range 2 { // as if the program were started twice
		study, err := bayesopt.Open(ctx, bayesopt.Space{bayesopt.Int("workers", 1, 64)}, bayesopt.Options{Name: "canary", Store: db})
		if err != nil {
			panic(err)
		}
		trial, _ := study.Ask(ctx)
		fmt.Println("trial", trial.Number, study.Tell(ctx, trial.Number, 12.5))
	}
	// Output:
	// trial 1 <nil>
	// trial 2 <nil>
}
