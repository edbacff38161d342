package storage

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/tune/tune/bayesopt"
)

// Studies implements bayesopt.Store.
func (db *DB) Studies(ctx context.Context) ([]string, error) {
	var names []string
	err := db.view(ctx, func(s session) (err error) {
		names, err = s.studies(ctx)
		return err
	})
	slices.Sort(names) // a database would sort by its locale
	return names, err
}

// Read implements bayesopt.Store.
func (db *DB) Read(ctx context.Context, study string, since int64) (bayesopt.Changes, error) {
	var changes bayesopt.Changes
	// Most often nothing has changed. One query tells that, and a server needs no transaction around it.
	if server, ok := db.backend.(*postgresServer); ok && since > 0 {
		readHead := func(s session) (err error) {
			changes, err = s.head(ctx, study, since, noLock)
			return err
		}
		err := db.retry(ctx, func() error { return server.withSession(ctx, readHead) })
		if err != nil || changes.Revision <= since {
			return changes, err
		}
	}
	err := db.view(ctx, func(s session) (err error) {
		changes, err = s.changes(ctx, study, since, noLock)
		return err
	})
	return changes, err
}

// Definitions returns the versions of a study's definition, the oldest first, without reading its trials.
// A study that does not exist has none.
func (db *DB) Definitions(ctx context.Context, study string) ([]bayesopt.Definition, error) {
	var definitions []bayesopt.Definition
	err := db.view(ctx, func(s session) (err error) {
		definitions, err = s.definitions(ctx, study, 0)
		return err
	})
	return definitions, err
}

// view runs a transaction that only reads, and repeats it after a passing failure.
func (db *DB) view(ctx context.Context, read func(session) error) error {
	return db.retry(ctx, func() error { return db.read(ctx, read) })
}

// Update implements bayesopt.Store. Each commit leaves a token, so that when the reply to one
// is lost, the next attempt can tell whether it happened.
func (db *DB) Update(
	ctx context.Context, study string, since int64, decide func(bayesopt.Changes) (bayesopt.Edit, error),
) (int64, error) {
	if err := db.checkWritable(); err != nil {
		return 0, err
	}
	u := update{study: study, since: since, decide: decide, token: rand.Text()}
	attempt := func(s session) error { return u.attempt(ctx, s) }
	err := db.retry(ctx, func() error { return db.write(ctx, attempt) })
	return u.revision, err
}

func (db *DB) checkWritable() error {
	if db.mode == reading {
		return fmt.Errorf("storage %s: it was opened only to read", db.name)
	}
	return nil
}

// An update is one call of Update, through all its attempts.
type update struct {
	study  string
	since  int64
	decide func(bayesopt.Changes) (bayesopt.Edit, error)
	token  string

	revision int64 // the study's, if the last attempt was committed
	inDoubt  int64 // the revision that an earlier attempt may have committed, or 0
}

// attempt is the body of one transaction.
func (u *update) attempt(ctx context.Context, s session) error {
	changes, err := s.lock(ctx, u.study, u.since)
	if err != nil {
		return err
	}
	if u.inDoubt > 0 {
		committed, err := s.hasCommit(ctx, u.study, u.inDoubt, u.token)
		if err != nil || committed {
			return err
		}
	}
	edit, err := u.decide(changes)
	if err != nil {
		return refusal{err}
	}
	if edit.Empty() {
		u.revision = changes.Revision
		return nil
	}
	u.revision = changes.Revision + 1
	u.inDoubt = u.revision
	return s.write(ctx, u.study, u.revision, u.token, edit)
}
