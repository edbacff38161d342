package storage

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

// The stored format's version is the number of migrations that have run. A released one never changes.
//
//go:embed migrations/*.sql
var embedded embed.FS

var migrations fs.FS = embedded

// migrate runs the missing migrations, all in one transaction.
func (db *DB) migrate(ctx context.Context, mode access) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	var version int
	inspect := func(s session) (err error) {
		if version, err = s.version(ctx); err == nil && version > len(files) {
			err = fmt.Errorf("its format is version %d, and this program knows versions up to %d: upgrade tune", version, len(files))
		}
		return err
	}
	switch err := db.transact(ctx, db.reader, db.readOptions, inspect); {
	case err != nil || version == len(files):
		return err
	case version == 0 && mode != creating:
		return ErrNotFound
	case mode == reading:
		return errOutdated
	}
	return db.transact(ctx, db.writer, nil, func(s session) error {
		if err := errors.Join(s.exec(ctx, s.lockSchema), inspect(s)); err != nil {
			return err
		}
		err := s.exec(ctx, `CREATE TABLE IF NOT EXISTS tune_format (version INTEGER NOT NULL PRIMARY KEY)`)
		for ; err == nil && version < len(files); version++ {
			var text []byte
			if text, err = fs.ReadFile(migrations, files[version]); err == nil {
				err = s.exec(ctx, fmt.Sprintf("%s\nINSERT INTO tune_format VALUES (%d);", text, version+1))
			}
		}
		return err
	})
}

var errOutdated = errors.New("its format is of an earlier version, and needs write access to be upgraded")

// version is 0 for a database that we have not written to.
func (s session) version(ctx context.Context) (version int, err error) {
	var ours, foreign bool
	if err := s.query(ctx, s.hasTables, nil, []any{&ours, &foreign}, nil); err != nil || !ours {
		if err == nil && foreign {
			err = errors.New("it is another program's database: choose another file")
		}
		return 0, err
	}
	err = s.query(ctx, `SELECT max(version) FROM tune_format`, nil, []any{&version}, nil)
	return version, err
}
