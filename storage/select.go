package storage

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/tune/tune/bayesopt"
)

// noLock stands in place of a dialect's forUpdate.
const noLock = ""

func (s session) studies(ctx context.Context) ([]string, error) {
	// A study at revision 0 was only locked, and never written.
	const find = `SELECT name FROM tune_studies s WHERE revision > 0 AND NOT EXISTS
		(SELECT 1 FROM tune_commits c WHERE c.study = s.name AND c.revision = s.revision AND token = $1)`
	var names []string
	var name string
	err := s.query(ctx, find, []any{deletionToken}, []any{&name}, func() error {
		names = append(names, name)
		return nil
	})
	return names, err
}

// head returns the changes without their definitions and trials.
func (s session) head(ctx context.Context, study string, since int64, lock string) (bayesopt.Changes, error) {
	find := `SELECT revision, CASE WHEN memo_revision > $1 THEN memo END, ` + s.now + `
		FROM tune_studies WHERE name = $2` + lock
	var changes bayesopt.Changes
	var now int64
	err := s.query(ctx, find, []any{since, study}, []any{&changes.Revision, &changes.Memo, &now}, nil)
	if err == nil && now == 0 { // there is no such study
		err = s.scan(ctx, `SELECT `+s.now, &now)
	}
	changes.Now = time.UnixMilli(now).UTC()
	return changes, err
}

func (s session) changes(ctx context.Context, study string, since int64, lock string) (bayesopt.Changes, error) {
	changes, err := s.head(ctx, study, since, lock)
	if err != nil || changes.Revision <= since {
		return changes, err
	}
	if err := s.checkNotDeleted(ctx, study, since); err != nil {
		return bayesopt.Changes{}, err
	}
	changes.Definitions, err = s.definitions(ctx, study, since)
	if err != nil {
		return changes, err
	}
	changes.Trials, err = s.trials(ctx, study, since)
	return changes, err
}

func (s session) definitions(ctx context.Context, study string, since int64) ([]bayesopt.Definition, error) {
	const find = `SELECT body FROM tune_definitions WHERE study = $1 AND revision > $2 ORDER BY revision, position`
	var definitions []bayesopt.Definition
	var body sql.RawBytes
	err := s.query(ctx, find, []any{study, since}, []any{&body}, func() error {
		var definition bayesopt.Definition
		err := json.Unmarshal(body, &definition)
		definitions = append(definitions, definition)
		return err
	})
	return definitions, err
}

func (s session) trials(ctx context.Context, study string, since int64) ([]bayesopt.Trial, error) {
	const find = `SELECT number, state, params, metrics, detail FROM tune_trials WHERE study = $1 AND revision > $2`
	var decoded decoder
	var r row
	columns := []any{&r.number, &r.state, &r.params, &r.metrics, &r.detail}
	err := s.query(ctx, find, []any{study, since}, columns, func() error {
		decoded.add(r)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return decoded.finish()
}

// hasCommit reports whether a revision was committed under a token.
func (s session) hasCommit(ctx context.Context, study string, revision int64, token string) (bool, error) {
	const find = `SELECT count(*) > 0 FROM tune_commits WHERE study = $1 AND revision = $2 AND token = $3`
	var found bool
	err := s.query(ctx, find, []any{study, revision, token}, []any{&found}, nil)
	return found, err
}
