package storage_test

import (
	"context"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/storage"
)

func inEachDatabase(t *testing.T, test func(t *testing.T, db *storage.DB)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t)().(*storage.DB)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgres(t)().(*storage.DB)) })
}

// seededWorker opens the study "default", whose trials have the same seeds each time that it is started afresh.
func seededWorker(t *testing.T, store bayesopt.Store, spool string) (*bayesopt.Study, *bayesopt.Worker) {
	options := bayesopt.Options{Store: store, Seed: 1, Spool: spool}
	study := must(bayesopt.Open(t.Context(), bayesopt.Space{bayesopt.Float("x", 0, 1)}, options))
	worker := must(study.NewWorker(t.Context()))
	t.Cleanup(func() { _ = worker.Close(context.Background()) })
	return study, worker
}

var anyResult = bayesopt.Result{Metrics: bayesopt.Metrics{"value": 1}}

func TestADeletedStudyIsNeverTakenForItsSuccessor(t *testing.T) {
	inEachDatabase(t, func(t *testing.T, db *storage.DB) {
		ctx := t.Context()
		old, worker := seededWorker(t, db, "")
		run := must(worker.Start(ctx))
		if err := db.Delete(ctx, "default"); !errors.Is(err, storage.ErrInUse) {
			t.Fatalf("with a trial under way, Delete gives %v", err)
		}
		check(t, worker.Finish(ctx, run.Trial, anyResult))
		check(t, db.Delete(ctx, "default"))
		if err := db.Delete(ctx, "default"); !errors.Is(err, bayesopt.ErrNoStudy) {
			t.Errorf("a second Delete gives %v", err)
		}

		for added := range 10 { // the new study passes every revision that the old one has had
			_, startErr := worker.Start(ctx)
			for _, err := range []error{startErr, old.Refresh(ctx), old.Add(ctx, bayesopt.Point{"x": 0.5}, 1)} {
				if !errors.Is(err, bayesopt.ErrDeleted) {
					t.Fatalf("the old study gives %v", err)
				}
			}
			isListed := len(must(db.Studies(ctx))) > 0
			if stored := must(db.Read(ctx, "default", 0)); len(stored.Trials) != added || isListed != (added > 0) {
				t.Fatalf("after %d new trials the study is %+v, and listed: %v", added, stored, isListed)
			}
			successor, _ := seededWorker(t, db, "")
			check(t, successor.Add(ctx, bayesopt.Point{"x": float64(added) / 10}, 2))
		}
	})
}

func TestAKeptResultOfADeletedStudyStaysOutOfItsSuccessor(t *testing.T) {
	inEachDatabase(t, func(t *testing.T, db *storage.DB) {
		ctx := t.Context()
		spool := t.TempDir()
		store := &failingStore{Store: db}
		_, worker := seededWorker(t, store, spool)
		run := must(worker.Start(ctx))
		store.fails = true
		if err := worker.Finish(ctx, run.Trial, anyResult); len(must(os.ReadDir(spool))) != 1 {
			t.Fatalf("no result was kept: %v", err)
		}
		store.fails = false
		check(t, worker.Close(ctx))
		check(t, db.Delete(ctx, "default"))

		_, first := seededWorker(t, db, spool)
		must(first.Start(ctx))
		successor, _ := seededWorker(t, db, spool)
		if trial := must(successor.Trial(1)); trial.State != bayesopt.Running || trial.Changes != nil {
			t.Errorf("the new trial is %+v", trial)
		}
	})
}

type failingStore struct {
	bayesopt.Store
	fails bool
}

func (f *failingStore) Update(
	ctx context.Context, study string, since int64, decide func(bayesopt.Changes) (bayesopt.Edit, error),
) (int64, error) {
	if f.fails {
		return 0, errors.New("the disk is full")
	}
	return f.Store.Update(ctx, study, since, decide)
}

func TestACopyHasNoWorkersAndOutlivesItsOriginal(t *testing.T) {
	inEachDatabase(t, func(t *testing.T, db *storage.DB) {
		ctx := t.Context()
		_, worker := seededWorker(t, db, "")
		run := must(worker.Start(ctx))
		must(storage.CopyAs(ctx, db, db, "default", "twin"))
		if trial := must(db.Read(ctx, "twin", 0)).Trials[0]; trial.State != bayesopt.Interrupted {
			t.Errorf("the copy's trial is %+v", trial)
		}
		if _, err := storage.CopyAs(ctx, db, db, "twin", "default"); !errors.Is(err, storage.ErrInUse) {
			t.Errorf("a copy onto a running study gives %v", err)
		}
		check(t, worker.Finish(ctx, run.Trial, anyResult))
		must(storage.CopyAs(ctx, db, db, "default", "twin"))
		check(t, db.Delete(ctx, "default"))
		trial := must(db.Read(ctx, "twin", 0)).Trials[0]
		if names := must(db.Studies(ctx)); trial.State != bayesopt.Complete || !slices.Equal(names, []string{"twin"}) {
			t.Errorf("the studies are %q, and the copy's trial is %+v", names, trial)
		}
	})
}

func TestAStudyOfFormat1CanBeDeleted(t *testing.T) {
	eachFixture(t, "testdata/v1", func(t *testing.T, location string) {
		db := open(t, location)
		check(t, db.Delete(t.Context(), fixtureStudy))
		if left := must(db.Read(t.Context(), fixtureStudy, 0)); !left.Empty() {
			t.Errorf("this is left: %+v", left)
		}
	})
}
