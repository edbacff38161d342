package bayesopt

import (
	"context"
	"sync"
)

// A replica keeps a ledger in step with a store, for several goroutines. Every change goes through the store first.
type replica struct {
	store Store
	// storing admits one call of the store at a time. That may take long, so mu is free meanwhile.
	storing gate

	mu     sync.Mutex
	ledger ledger // changed only with both storing and mu, so either is enough to read its revision
}

func newReplica(store Store, study string) *replica {
	return &replica{store: store, storing: newGate(), ledger: ledger{name: study}}
}

// lock gives access to the ledger until unlock.
func (r *replica) lock() *ledger {
	r.mu.Lock()
	return &r.ledger
}

func (r *replica) unlock() { r.mu.Unlock() }

// read answers a question about the ledger, under its lock.
func read[T any](r *replica, question func(*ledger) T) T {
	l := r.lock()
	defer r.unlock()
	return question(l)
}

// refresh fetches what others have stored.
func (r *replica) refresh(ctx context.Context) error {
	if err := r.storing.enter(ctx); err != nil {
		return err
	}
	defer r.storing.leave()
	changes, err := r.store.Read(ctx, r.ledger.name, r.ledger.revision)
	if err != nil {
		return err
	}
	l := r.lock()
	defer r.unlock()
	return l.apply(changes)
}

// update stores the edit that decide makes of the up-to-date ledger. The store is locked meanwhile,
// so decide must be quick; and it may run twice, so it must change nothing itself.
func (r *replica) update(ctx context.Context, decide func(*ledger) (Edit, error)) error {
	if err := r.storing.enter(ctx); err != nil {
		return err
	}
	defer r.storing.leave()
	var edit Edit
	revision, err := r.store.Update(ctx, r.ledger.name, r.ledger.revision, func(changes Changes) (Edit, error) {
		l := r.lock()
		defer r.unlock()
		err := l.apply(changes)
		if err != nil {
			return Edit{}, err
		}
		edit, err = decide(l)
		edit.Definitions = abridged(edit.Definitions, l.stored)
		return edit, err
	})
	if err != nil {
		return err
	}
	l := r.lock()
	defer r.unlock()
	return l.apply(Changes{Edit: edit, Revision: revision, Now: l.now})
}

// A trialEdit works on a copy of a trial, and reports whether it has changed anything.
type trialEdit func(l *ledger, t *Trial) (changed bool, err error)

// change is update for one trial, which it returns.
func (r *replica) change(ctx context.Context, number int, edit trialEdit) (Trial, error) {
	var t Trial
	err := r.update(ctx, func(l *ledger) (Edit, error) {
		current, err := l.find(number)
		if err != nil {
			return Edit{}, err
		}
		t = current.Clone()
		changed, err := edit(l, &t)
		if err != nil || !changed {
			return Edit{}, err
		}
		return Edit{Trials: []Trial{t.Clone()}}, nil
	})
	return t, err
}
