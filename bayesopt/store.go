package bayesopt

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// A Store keeps studies. It knows nothing of budgets or leases, only of revisions: each update
// of a study has the next one, so that a reader can fetch just what has changed.
// Package storage provides SQLite and PostgreSQL.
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

// An Edit is a part of a study. Neither side changes what it has handed to the other.
type Edit struct {
	Definitions []Definition // further versions, the oldest first
	Trials      []Trial      // new or changed, in order of number
	// Memo, if not nil, replaces the search's state: what lets it go on without fitting from scratch.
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

// MemoryStore is a Store that ends with the process. The zero value is empty.
type MemoryStore struct {
	mu      sync.Mutex
	studies map[string][]Edit // by revision, less one
}

// Studies implements Store.
func (m *MemoryStore) Studies(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.studies)), nil
}

// Read implements Store.
func (m *MemoryStore) Read(ctx context.Context, study string, since int64) (changes Changes, err error) {
	_, err = m.Update(ctx, study, since, func(c Changes) (Edit, error) { changes = c; return Edit{}, nil })
	return changes, err
}

// Update implements Store.
func (m *MemoryStore) Update(ctx context.Context, study string, since int64, decide func(Changes) (Edit, error)) (int64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	log := m.studies[study]
	changes, trials := Changes{Revision: int64(len(log)), Now: time.Now().UTC()}, map[int]Trial{}
	for _, edit := range log[min(since, changes.Revision):] {
		changes.Definitions = append(changes.Definitions, edit.Definitions...)
		for _, t := range edit.Trials {
			trials[t.Number] = t
		}
		if edit.Memo != nil {
			changes.Memo = edit.Memo
		}
	}
	for _, number := range slices.Sorted(maps.Keys(trials)) {
		changes.Trials = append(changes.Trials, trials[number])
	}
	edit, err := decide(changes)
	if err != nil || edit.Empty() {
		return changes.Revision, err
	}
	if m.studies == nil {
		m.studies = map[string][]Edit{}
	}
	m.studies[study] = append(log, edit)
	return changes.Revision + 1, nil
}

// unshared is the store of a study that has none: the study's own copy is the only one.
type unshared struct{ Store }

func (unshared) Read(ctx context.Context, _ string, since int64) (Changes, error) {
	return Changes{Revision: since, Now: time.Now().UTC()}, ctx.Err()
}

func (u unshared) Update(ctx context.Context, study string, since int64, decide func(Changes) (Edit, error)) (int64, error) {
	changes, err := u.Read(ctx, study, since)
	if err == nil {
		_, err = decide(changes)
	}
	return since + 1, err
}
