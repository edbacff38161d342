package storage

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
)

const (
	// coresPerTurn is how many cores one suggestion keeps busy.
	coresPerTurn = 2
	// longestWait is enough for a hundred suggestions of the usual kind. Past it, a turn is stuck or very slow.
	longestWait = time.Second
)

// A queue is where the processes of one user and host wait for their turns: the lock of a temporary file.
// A host with many cores has several, over which its processes are spread.
type queue struct {
	used    atomic.Bool
	overdue atomic.Bool // a wait was given up, and its turn has not come since
}

// AwaitTurn implements bayesopt.Scheduler.
func (db *DB) AwaitTurn(ctx context.Context) (end func()) {
	if db.queue.overdue.Load() {
		return func() {}
	}
	db.queue.used.Store(true)
	lock := flock.New(db.queueFile())
	end = func() { _ = lock.Unlock() }
	if locked, err := lock.TryLock(); locked || err != nil { // without the file, there are just no turns
		return end
	}

	arrived := make(chan struct{})
	go func() {
		_ = lock.Lock() // polling could be cancelled, but would leave the cores idle between turns
		close(arrived)
	}()
	select {
	case <-arrived:
		return end
	case <-ctx.Done():
	case <-time.After(longestWait):
	}
	db.queue.overdue.Store(true)
	go func() {
		<-arrived
		_ = lock.Unlock()
		db.queue.overdue.Store(false)
	}()
	return func() {}
}

func (db *DB) queueFile() string {
	queues := max(runtime.NumCPU()/coresPerTurn, 1)
	digest := sha256.Sum256([]byte(db.id)) // what a database holds must not choose a path
	name := fmt.Sprintf("tune-turn-%.8x-%d-%d", digest, os.Getuid(), os.Getpid()%queues)
	return filepath.Join(os.TempDir(), name)
}

// leaveQueue removes the file. The processes that remain make a new one.
func (db *DB) leaveQueue() {
	if db.queue.used.Load() {
		_ = os.Remove(db.queueFile())
	}
}
