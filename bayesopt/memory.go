package bayesopt

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// MemoryStore is a Store that ends with the process. The zero value is empty.
type MemoryStore struct {
	once    sync.Once
	gate    gate
	studies map[string][]Edit // by revision, less one
}

// lock gives access to the studies until the gate is left.
func (m *MemoryStore) lock(ctx context.Context) error {
	m.once.Do(func() {
		m.gate = newGate()
		m.studies = map[string][]Edit{}
	})
	if err := ctx.Err(); err != nil { // an open gate might let it in
		return err
	}
	return m.gate.enter(ctx)
}

// Studies implements Store.
func (m *MemoryStore) Studies(ctx context.Context) ([]string, error) {
	if err := m.lock(ctx); err != nil {
		return nil, err
	}
	defer m.gate.leave()
	return slices.Sorted(maps.Keys(m.studies)), nil
}

// Read implements Store.
func (m *MemoryStore) Read(ctx context.Context, study string, since int64) (Changes, error) {
	if err := m.lock(ctx); err != nil {
		return Changes{}, err
	}
	defer m.gate.leave()
	return changesSince(m.studies[study], since), nil
}

// Update implements Store.
func (m *MemoryStore) Update(
	ctx context.Context, study string, since int64, decide func(Changes) (Edit, error),
) (int64, error) {
	if err := m.lock(ctx); err != nil {
		return 0, err
	}
	defer m.gate.leave()
	changes := changesSince(m.studies[study], since)
	edit, err := decide(changes)
	if err != nil || edit.Empty() {
		return changes.Revision, err
	}
	m.studies[study] = append(m.studies[study], edit)
	return changes.Revision + 1, nil
}

// changesSince joins the edits after a revision into one.
func changesSince(log []Edit, since int64) Changes {
	changes := Changes{Revision: int64(len(log)), Now: time.Now().UTC()}
	latest := map[int]Trial{}
	for _, edit := range log[min(since, changes.Revision):] {
		changes.Definitions = append(changes.Definitions, edit.Definitions...)
		for _, t := range edit.Trials {
			latest[t.Number] = t
		}
		if edit.Memo != nil {
			changes.Memo = edit.Memo
		}
	}
	for _, number := range slices.Sorted(maps.Keys(latest)) {
		changes.Trials = append(changes.Trials, latest[number])
	}
	return changes
}
