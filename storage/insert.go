package storage

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

const (
	// tokensKept is far more commits than can pass while a worker reconnects.
	tokensKept = 1 << 17
	// commitsPerPruning is how often the old tokens are deleted.
	commitsPerPruning = 1024
	// rowsPerStatement keeps a statement far below either database's limit on arguments.
	rowsPerStatement = 50
)

// lock keeps other updates of a study out until the transaction ends, and returns the study's changes.
func (s session) lock(ctx context.Context, study string, since int64) (bayesopt.Changes, error) {
	changes, err := s.changes(ctx, study, since, s.forUpdate)
	if err != nil || changes.Revision > 0 {
		return changes, err
	}
	// There may be no row to lock yet.
	const create = `INSERT INTO tune_studies VALUES ($1, 0, NULL, 0) ON CONFLICT DO NOTHING`
	if err := s.exec(ctx, create, study); err != nil {
		return changes, err
	}
	return s.changes(ctx, study, since, s.forUpdate)
}

// write stores an edit as a revision. A small edit is sent as one batch.
func (s session) write(ctx context.Context, study string, revision int64, token string, edit bayesopt.Edit) error {
	batch, err := insertDefinitions(study, revision, edit.Definitions)
	if err != nil {
		return err
	}
	for trials := range slices.Chunk(edit.Trials, rowsPerStatement) {
		upsert, err := upsertTrials(study, revision, trials)
		if err != nil {
			return err
		}
		batch = append(batch, upsert)
		if len(trials) < rowsPerStatement {
			break
		}
		// A large import is sent as it is encoded, and never held twice.
		if err := s.execAll(ctx, s.conn, batch); err != nil {
			return err
		}
		batch = nil
	}
	batch = append(batch, updateStudy(study, revision, edit.Memo))
	if revision%commitsPerPruning == 0 {
		const prune = `DELETE FROM tune_commits WHERE study = $1 AND revision < $2 AND token <> $3`
		batch = append(batch, newStatement(prune, study, revision-tokensKept, deletionToken))
	}
	batch = append(batch, insertCommit(study, revision, token))
	return s.execAll(ctx, s.conn, batch)
}

func insertCommit(study string, revision int64, token string) statement {
	return newStatement(`INSERT INTO tune_commits VALUES ($1, $2, $3)`, study, revision, token)
}

func insertDefinitions(study string, revision int64, definitions []bayesopt.Definition) ([]statement, error) {
	const insert = `INSERT INTO tune_definitions VALUES ($1, $2, $3, $4)`
	var statements []statement
	for position, definition := range definitions {
		body, err := json.Marshal(definition)
		if err != nil {
			return nil, err
		}
		statements = append(statements, newStatement(insert, study, revision, position, string(body)))
	}
	return statements, nil
}

func upsertTrials(study string, revision int64, trials []bayesopt.Trial) (statement, error) {
	var tuples []string
	args := []any{study, revision}
	for _, trial := range trials {
		r, err := encode(trial)
		if err != nil {
			return statement{}, err
		}
		n := len(args)
		tuples = append(tuples, fmt.Sprintf("($1, $2, $%d, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4, n+5))
		args = append(args, r.number, r.state, r.params, r.metrics, r.detail)
	}
	text := `INSERT INTO tune_trials VALUES ` + strings.Join(tuples, ", ") + `
		ON CONFLICT (study, number) DO UPDATE SET revision = excluded.revision, state = excluded.state,
		params = excluded.params, metrics = excluded.metrics, detail = excluded.detail`
	return newStatement(text, args...), nil
}

// updateStudy keeps the stored memo if the new one is nil.
func updateStudy(study string, revision int64, memo []byte) statement {
	if memo == nil {
		return newStatement(`UPDATE tune_studies SET revision = $1 WHERE name = $2`, revision, study)
	}
	const withMemo = `UPDATE tune_studies SET revision = $1, memo_revision = $1, memo = $2 WHERE name = $3`
	return newStatement(withMemo, revision, string(memo), study)
}
