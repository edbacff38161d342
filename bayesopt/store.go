package bayesopt

import (
	"context"
	"errors"
	"time"
)

// ErrDeleted is a Store's error for a revision of a study that has been deleted since.
var ErrDeleted = errors.New("the study was deleted while it was open")

// A Store keeps studies. It knows nothing of budgets or leases, only of revisions: each update
// of a study has the next one, so that a reader can fetch just what has changed.
// Package storage provides SQLite and PostgreSQL, and package storagetest checks any other.
//
// Read and Update return the error of a context that has ended. An Update that returns an error has stored nothing,
// unless the store could not learn whether its commit happened.
type Store interface {
	// Studies lists the studies' names, in order.
	Studies(ctx context.Context) ([]string, error)
	// Read returns what has changed in a study after a revision. A study that does not exist is empty.
	Read(ctx context.Context, study string, since int64) (Changes, error)
	// Update locks a study, gives decide what has changed after a revision, and stores the edit that it
	// returns: durably, whole and once. It returns the study's revision afterwards. decide may be
	// called again if the lock was lost, and only its last edit counts.
	Update(ctx context.Context, study string, since int64, decide func(Changes) (Edit, error)) (int64, error)
}

// A Scheduler is a Store that has the processes of one host take turns at choosing a trial. Without that, many workers
// on few cores slow each other's suggestions down, so that most are out of date when they are done. Nothing but speed
// depends on it.
type Scheduler interface {
	// AwaitTurn returns when it is the caller's turn, or sooner if waiting does not pay or the context ends.
	AwaitTurn(ctx context.Context) (end func())
}

// An Edit is a part of a study. Neither side changes what it has handed to the other.
type Edit struct {
	Definitions []Definition // further versions, the oldest first
	Trials      []Trial      // new or changed, in order of number
	// Memo, if not nil, replaces the sampler's state: what lets it go on without fitting from scratch.
	Memo []byte
}

// Empty reports whether there is nothing to store.
func (e Edit) Empty() bool { return len(e.Definitions) == 0 && len(e.Trials) == 0 && e.Memo == nil }

// Changes lead from an earlier revision of a study to its latest.
type Changes struct {
	Edit
	Revision int64
	Now      time.Time // on the store's clock, which all workers share
}

// Leased lists the numbers of those of the trials that a live worker holds.
func (c Changes) Leased() []int {
	var numbers []int
	for _, t := range c.Trials {
		if t.State == Running && isLive(t.Lease, c.Now) {
			numbers = append(numbers, t.Number)
		}
	}
	return numbers
}
