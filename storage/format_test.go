package storage_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
	"github.com/tune/tune/storage"
)

// testdata holds a study with every kind of trial, as each format version stored it, and what it must read
// as. Those files never change: a new version adds its own.
func TestEveryStoredFormatOpensWholeAndResumes(t *testing.T) {
	if *update != "" {
		writeFixtures(t, *update)
	}
	versions := must(filepath.Glob("testdata/v*.db"))
	if len(versions) != len(must(filepath.Glob("migrations/*.sql"))) {
		t.Errorf("there are databases of only these versions: %v", versions)
	}
	for _, file := range versions {
		base := strings.TrimSuffix(file, ".db")
		eachFixture(t, base, func(t *testing.T, location string) {
			store := open(t, location)
			checkReads(t, store, fixtureStudy, base+".json")
			checkResumes(t, store)
		})
	}
}

// The command wrote these studies. They have the features that came with format 2, of which some exclude each other.
func TestTheFeaturesOfFormat2OpenWholeAndGoOn(t *testing.T) {
	const folder = "testdata/v2-features/"
	store := open(t, copyOf(t, folder+"studies.db"))
	contexts := map[string]bayesopt.Point{"lab": {"humidity": 40}, "workloads": nil, "confirmed": nil, "curves": nil}
	for name, given := range contexts {
		checkReads(t, store, name, folder+name+".json")
		study := must(bayesopt.Open(t.Context(), nil, bayesopt.Options{Name: name, Store: store}))
		before := study.Trials()
		must(study.AskWith(t.Context(), given))
		if after := study.Trials(); !reflect.DeepEqual(after[:len(after)-1], before) {
			t.Errorf("the trials of %s were %+v, and are now %+v", name, before, after)
		}
	}
}

// eachFixture loads what a version stored into a new database of each kind.
func eachFixture(t *testing.T, base string, test func(t *testing.T, location string)) {
	t.Run(base+"/sqlite", func(t *testing.T) { test(t, copyOf(t, base+".db")) })
	t.Run(base+"/postgres", func(t *testing.T) {
		url := testenv.Postgres(t)
		testenv.SQL(t, url, string(must(os.ReadFile(base+".sql"))))
		test(t, url)
	})
}

func copyOf(t *testing.T, file string) string {
	path := filepath.Join(t.TempDir(), "tune.db")
	check(t, os.WriteFile(path, must(os.ReadFile(file)), 0o600))
	return path
}

func TestReadingUpgradesNothingAndWritingGivesOneIdentity(t *testing.T) {
	seen := map[string]bool{"": true}
	eachFixture(t, "testdata/v1", func(t *testing.T, location string) {
		ctx := t.Context()
		for range 2 { // the second time would see an upgrade by the first
			reader := must(storage.OpenReadOnly(ctx, location))
			stored := must(reader.Read(ctx, fixtureStudy, 0))
			definitions := must(reader.Definitions(ctx, fixtureStudy))
			if reader.ID() != "" || len(stored.Trials) != 16 {
				t.Errorf("the identity is %q, and there are %d trials", reader.ID(), len(stored.Trials))
			}
			if len(definitions) != 2 || !reflect.DeepEqual(definitions, stored.Definitions) {
				t.Errorf("the definitions are %s", asJSON(definitions))
			}
			check(t, reader.Close())
		}
		ids := make([]string, 4)
		var workers sync.WaitGroup
		for i := range ids {
			workers.Go(func() { ids[i] = open(t, location).ID() })
		}
		workers.Wait()
		reader := must(storage.OpenReadOnly(ctx, location))
		defer reader.Close()
		if seen[reader.ID()] || !slices.Equal(slices.Compact(ids), []string{reader.ID()}) {
			t.Errorf("the writers have the identities %q, and a reader has %q", ids, reader.ID())
		}
		seen[reader.ID()] = true
	})
}

// checkReads compares a stored study with the file that says what it must read as.
func checkReads(t *testing.T, store bayesopt.Store, study, expected string) {
	stored := must(store.Read(t.Context(), study, 0))
	text := asJSON(map[string]any{"definitions": stored.Definitions, "trials": stored.Trials})
	var got, want any
	check(t, json.Unmarshal([]byte(text), &got))
	check(t, json.Unmarshal(must(os.ReadFile(expected)), &want))
	if !holds(got, want) {
		t.Fatalf("the study reads as %s", text)
	}
}

// checkResumes goes on with a stored campaign, whose new results are all worse than its old ones.
func checkResumes(t *testing.T, store bayesopt.Store) {
	const budget, badLoss = 14, 1e6
	ctx := t.Context()
	study := must(bayesopt.Open(ctx, nil, bayesopt.Options{
		Name:     fixtureStudy,
		Store:    store,
		Trials:   budget,
		OnNotice: func(notice string) { t.Error(notice) },
	}))
	before := study.Trials()
	if best := must(study.Best(ctx)); best.Confirmed == nil {
		t.Errorf("trial %d has lost its confirmation", best.Number)
	}

	check(t, study.Optimize(ctx, func(context.Context, bayesopt.Run) bayesopt.Result {
		return bayesopt.Result{Metrics: bayesopt.Metrics{"loss": badLoss, "latency": 1}}
	}))
	for i, trial := range before {
		after := must(study.Trial(i + 1))
		asExpected := reflect.DeepEqual(after, trial)
		if trial.State == bayesopt.Interrupted {
			asExpected = after.State == bayesopt.Complete
		}
		if !asExpected {
			t.Errorf("trial %d was %+v, and is now %+v", i+1, trial, after)
		}
	}
	done, _ := study.Progress()
	best := must(study.Best(ctx))
	if done != budget || best.Value() == badLoss {
		t.Errorf("%d trials are done, and the best is %v", done, best.Outcome)
	}
}

// holds reports whether a JSON value has all that another has. A later version may add fields.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for name, value := range want {
			if !holds(object[name], value) {
				return false
			}
		}
		return object != nil
	case []any:
		list, _ := got.([]any)
		return slices.EqualFunc(list, want, holds)
	default:
		return got == want
	}
}
