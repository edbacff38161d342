package storage_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/config"
	"github.com/tune/tune/internal/testenv"
)

// testdata holds a study with every kind of trial, as each format version stored it, and what it must read
// as. Those files never change: a new version adds its own.
func TestEveryStoredFormatOpensWholeAndResumes(t *testing.T) {
	versions := must(filepath.Glob("testdata/v*.db"))
	if len(versions) != len(must(filepath.Glob("migrations/*.sql"))) {
		t.Errorf("there are databases of only these versions: %v", versions)
	}
	for _, file := range versions {
		base := strings.TrimSuffix(file, ".db")
		t.Run(base+"/sqlite", func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "tune.db")
			must(0, os.WriteFile(path, must(os.ReadFile(file)), 0o600))
			checkStored(t, open(t, path), base+".json")
		})
		t.Run(base+"/postgres", func(t *testing.T) {
			url := testenv.Postgres(t)
			testenv.SQL(t, url, string(must(os.ReadFile(base+".sql"))))
			checkStored(t, open(t, url), base+".json")
		})
	}
}

func checkStored(t *testing.T, store bayesopt.Store, expected string) {
	ctx, stored := t.Context(), must(store.Read(t.Context(), "every-kind", 0))
	var got, want any
	must(0, json.Unmarshal([]byte(asJSON(map[string]any{"definitions": stored.Definitions, "trials": stored.Trials})), &got))
	must(0, json.NewDecoder(bytes.NewReader(must(os.ReadFile(expected)))).Decode(&want))
	if !holds(got, want) {
		t.Fatalf("the study reads as %s", asJSON(got))
	}

	options := bayesopt.Options{Name: "every-kind", Store: store, Trials: 14, OnNotice: func(notice string) { t.Error(notice) }}
	options.Tool.Restore = func(d *bayesopt.Definition, o *bayesopt.Options) error {
		recipe, err := config.Restore(d, o)
		if len(recipe.Command) == 0 || len(recipe.Metrics) == 0 {
			t.Errorf("the recipe is %+v", recipe)
		}
		return err
	}
	study := must(bayesopt.Open(ctx, nil, options))
	before := study.Trials()
	if best := must(study.Best(ctx)); best.Confirmed == nil {
		t.Errorf("trial %d has lost its confirmation", best.Number)
	}
	must(0, study.Optimize(ctx, func(context.Context, bayesopt.Run) bayesopt.Result {
		return bayesopt.Result{Metrics: bayesopt.Metrics{"loss": 1e6, "latency": 1}}
	}))
	for i, trial := range before {
		after := must(study.Trial(i + 1))
		if resumable := trial.State == bayesopt.Interrupted; resumable && after.State != bayesopt.Complete || !resumable && !reflect.DeepEqual(after, trial) {
			t.Errorf("trial %d was %+v, and is now %+v", i+1, trial, after)
		}
	}
	done, _ := study.Progress()
	if best := must(study.Best(ctx)); done != 14 || best.Value() == 1e6 {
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
