//go:build cgo

package storage

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// reopened stands for another process on the same file.
func reopened(t *testing.T, path string) *DB {
	t.Helper()
	db, err := Open(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestTurnsDoNotOverlap(t *testing.T) {
	_, path := filled(t)
	var inTurn atomic.Int32
	var workers sync.WaitGroup
	for range 3 {
		db := reopened(t, path)
		workers.Go(func() {
			for range 5 {
				end := db.AwaitTurn(t.Context())
				if inTurn.Add(1) > 1 {
					t.Error("two have the turn")
				}
				time.Sleep(time.Millisecond)
				inTurn.Add(-1)
				end()
			}
		})
	}
	workers.Wait()
}

func TestAStuckTurnIsWaitedForOnlyOnce(t *testing.T) {
	stuck, path := filled(t)
	other := reopened(t, path)
	endStuck := stuck.AwaitTurn(t.Context())
	other.AwaitTurn(t.Context())() // it gives up

	start := time.Now()
	other.AwaitTurn(t.Context())()
	if waited := time.Since(start); waited >= longestWait {
		t.Errorf("it waited again, for %v", waited)
	}

	endStuck()
	for other.queue.overdue.Load() {
		time.Sleep(time.Millisecond)
	}
	stuck.AwaitTurn(t.Context())()
	if stuck.queue.overdue.Load() {
		t.Error("the turn that came too late was kept")
	}
}

func TestTheWaitForATurnEndsWithItsContext(t *testing.T) {
	stuck, path := filled(t)
	other := reopened(t, path)
	defer stuck.AwaitTurn(t.Context())()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	start := time.Now()
	other.AwaitTurn(ctx)()
	if waited := time.Since(start); waited >= longestWait {
		t.Errorf("it waited for %v", waited)
	}
}

func TestTurnsLeaveNoFile(t *testing.T) {
	db, _ := filled(t)
	db.AwaitTurn(t.Context())()
	_, err := os.Stat(db.queueFile())
	check(t, err)
	check(t, db.Close())
	if stat(db.queueFile()) != nil {
		t.Error("the file is still there")
	}
}

func TestWithoutATemporaryFolderThereAreNoTurns(t *testing.T) {
	db, _ := filled(t)
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	defer db.AwaitTurn(t.Context())()
	db.AwaitTurn(t.Context())()
	if db.queue.overdue.Load() {
		t.Error("it waited")
	}
}
