package storage_test

import (
	"context"
	"encoding/json"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/internal/testenv"
	"github.com/tune/tune/storage"
	"github.com/tune/tune/storage/storagetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func asJSON(value any) string { return string(must(json.Marshal(value))) }

func open(t *testing.T, location string) *storage.DB {
	t.Helper()
	db := must(storage.Open(t.Context(), location))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// add stores a trial in the study "a".
func add(ctx context.Context, store bayesopt.Store, number int) error {
	trial := bayesopt.Trial{Number: number, Outcome: bayesopt.Outcome{State: bayesopt.Complete}}
	_, err := store.Update(ctx, "a", math.MaxInt64, func(bayesopt.Changes) (bayesopt.Edit, error) {
		return bayesopt.Edit{Trials: []bayesopt.Trial{trial}}, nil
	})
	return err
}

func newMemory(*testing.T) storagetest.Connect {
	store := &bayesopt.MemoryStore{}
	return func() bayesopt.Store { return store }
}

func newSQLite(t *testing.T) storagetest.Connect {
	name := "r?#%41.db"
	if runtime.GOOS == "windows" { // which has no ? in names
		name = "r#%41.db"
	}
	path := filepath.Join(t.TempDir(), "new folder", name)
	return func() bayesopt.Store { return open(t, path) }
}

func newPostgres(t *testing.T) storagetest.Connect {
	url := testenv.Postgres(t)
	return func() bayesopt.Store { return open(t, url) }
}

func TestSQLiteKeepsTheContract(t *testing.T) { storagetest.Run(t, newSQLite) }

func TestPostgresKeepsTheContract(t *testing.T) { storagetest.Run(t, newPostgres) }

func TestAGoRuleIsNeverIgnored(t *testing.T) {
	ctx := t.Context()
	store := open(t, filepath.Join(t.TempDir(), "tune.db"))
	x := bayesopt.Float("x", 0, 1)
	rule := bayesopt.Rule{Holds: func(p bayesopt.Point) bool { return x.Of(p) < 0.2 }}
	must(bayesopt.Open(ctx, bayesopt.Space{x}, bayesopt.Options{Store: store, Rules: []bayesopt.Rule{rule}}))

	_, err := reopen(t, store).Ask(ctx)
	if err == nil || !strings.Contains(err.Error(), "only the program which defined it") {
		t.Errorf("asking without the rule gives %v", err)
	}
}

// reopen opens the default study without defining it.
func reopen(t *testing.T, store bayesopt.Store) *bayesopt.Study {
	return must(bayesopt.Open(t.Context(), nil, bayesopt.Options{Store: store}))
}
