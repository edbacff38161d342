package storage

import (
	"context"
	"errors"
	"fmt"

	"github.com/tune/tune/bayesopt"
)

// ErrInUse reports that workers are running a study's trials.
var ErrInUse = errors.New("workers are running the study")

// deletionToken is that of a commit which deletes a study. The study's row stays, and a later one of the same
// name counts its revisions on from there. So a revision always tells which of the two a reader has seen.
const deletionToken = "deleted"

// Delete deletes a study, unless a worker holds one of its trials: then the error is ErrInUse.
// Whoever still has the study open gets bayesopt.ErrDeleted from then on, even after a new study has taken its name.
func (db *DB) Delete(ctx context.Context, study string) error {
	if err := db.checkWritable(); err != nil {
		return err
	}
	d := deletion{study: study}
	attempt := func(s session) error { return d.attempt(ctx, s) }
	return db.retry(ctx, func() error { return db.write(ctx, attempt) })
}

// CheckIdle returns ErrInUse if a worker holds one of the trials of a study, which must have been read whole.
func CheckIdle(study string, whole bayesopt.Changes) error {
	if leased := whole.Leased(); len(leased) > 0 {
		return fmt.Errorf("%w %q: trial %d is under way", ErrInUse, study, leased[0])
	}
	return nil
}

// A deletion is one call of Delete, through all its attempts.
type deletion struct {
	study   string
	inDoubt int64 // the revision that an earlier attempt may have committed, or 0
}

// attempt is the body of one transaction.
func (d *deletion) attempt(ctx context.Context, s session) error {
	whole, err := s.lock(ctx, d.study, 0)
	if err != nil {
		return err
	}
	if d.inDoubt > 0 {
		committed, err := s.hasCommit(ctx, d.study, d.inDoubt, deletionToken)
		if err != nil || committed {
			return err
		}
	}
	if whole.Empty() {
		return refusal{fmt.Errorf("%w: %q", bayesopt.ErrNoStudy, d.study)}
	}
	if err := CheckIdle(d.study, whole); err != nil {
		return refusal{err}
	}
	d.inDoubt = whole.Revision + 1
	return s.erase(ctx, d.study, d.inDoubt)
}

// erase stores the deletion of a study as a revision.
func (s session) erase(ctx context.Context, study string, revision int64) error {
	const reset = `UPDATE tune_studies SET revision = $1, memo = NULL, memo_revision = 0 WHERE name = $2`
	return s.execAll(ctx, s.conn, []statement{
		newStatement(`DELETE FROM tune_trials WHERE study = $1`, study),
		newStatement(`DELETE FROM tune_definitions WHERE study = $1`, study),
		newStatement(`DELETE FROM tune_commits WHERE study = $1`, study),
		newStatement(reset, revision, study),
		insertCommit(study, revision, deletionToken),
	})
}

// checkNotDeleted returns bayesopt.ErrDeleted to one who has read a study that was deleted afterwards.
func (s session) checkNotDeleted(ctx context.Context, study string, since int64) error {
	if since == 0 {
		return nil
	}
	const find = `SELECT count(*) > 0 FROM tune_commits WHERE study = $1 AND revision > $2 AND token = $3`
	var deleted bool
	err := s.query(ctx, find, []any{study, since, deletionToken}, []any{&deleted}, nil)
	if err == nil && deleted {
		return fmt.Errorf("%w: %q", bayesopt.ErrDeleted, study)
	}
	return err
}
