package storage

import (
	"context"
	"fmt"
	"time"

	"github.com/tune/tune/bayesopt"
)

// A Commit names one state of one study. A revision alone does not: another database, or a backup that was restored
// and has gone on, counts the same revisions.
type Commit struct {
	Revision int64
	// Token is random letters and digits.
	Token string
}

// Head returns a study's latest commit, and the database's time. The error is bayesopt.ErrNoStudy if there is no such
// study. It takes no longer for a large study than for a small one.
func (db *DB) Head(ctx context.Context, study string) (head Commit, now time.Time, err error) {
	var milliseconds int64
	err = db.view(ctx, func(s session) error {
		find := `SELECT s.revision, token, ` + s.now + ` FROM tune_studies s
			JOIN tune_commits c ON c.study = s.name AND c.revision = s.revision WHERE s.name = $1 AND token <> $2`
		return s.query(ctx, find, []any{study, deletionToken}, []any{&head.Revision, &head.Token, &milliseconds}, nil)
	})
	if err == nil && head.Revision == 0 {
		err = fmt.Errorf("%w: %q", bayesopt.ErrNoStudy, study)
	}
	return head, time.UnixMilli(milliseconds).UTC(), err
}

// Holds reports whether a study is at a commit, or has grown from it. Only the last 131,072 are sure to be known.
func (db *DB) Holds(ctx context.Context, study string, commit Commit) (holds bool, err error) {
	err = db.view(ctx, func(s session) (err error) {
		holds, err = s.hasCommit(ctx, study, commit.Revision, commit.Token)
		return err
	})
	return holds, err
}
