//go:build cgo

package storage

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"
)

func sqlite(_ context.Context, path string, mode access) (dialect, error) {
	d := dialect{
		name: path, now: `CAST(unixepoch('subsec') * 1000 AS INTEGER)`, lockSchema: `SELECT 1`,
		hasTables: `SELECT count(*) FILTER (WHERE name = 'tune_format') > 0, count(*) > 0 FROM sqlite_schema`,
		transient: func(err error) bool {
			e, _ := errors.AsType[sqlite3.Error](err)
			return e.Code == sqlite3.ErrBusy || e.Code == sqlite3.ErrLocked || e.Code == sqlite3.ErrProtocol
		},
		explain: explainSQLite,
	}
	if path == "" {
		return d, errors.New("no file is named")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return d, err
	}
	if err := prepareFile(path, mode); err != nil {
		return d, err
	}
	// The driver's own wait cannot be cancelled, so it is short and retry does the rest.
	address := "file:" + strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(path)) +
		"?_busy_timeout=50&_synchronous=FULL&_foreign_keys=on&_stmt_cache_size=16"
	if address += "&mode=rw"; mode == creating {
		address += "c"
	}
	if onNetwork(path) {
		return d, errors.New("it is on a network file system, where SQLite's locks cannot be trusted: " +
			"use a local disk, or PostgreSQL (storage: postgres://...)")
	}
	// Even the reader opens for writing where it may, so that whoever is last can fold the log into the file.
	if d.reader, err = sql.Open("sqlite3", address+"&_query_only=on"+immutable(path)); err != nil || mode == reading {
		return d, err
	}
	if d.writer, err = sql.Open("sqlite3", address+"&_txlock=immediate&_journal_mode=WAL"); err == nil {
		d.writer.SetMaxOpenConns(1)
	}
	return d, err
}

// prepareFile does not open the file: closing it again would drop this process's locks on it.
func prepareFile(path string, mode access) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		return errors.New("it is a folder, and a file is needed")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case mode != creating:
		return ErrNotFound
	}
	return os.MkdirAll(filepath.Dir(path), 0o777)
}

// immutable lets a whole database be read in a folder where SQLite cannot make its shared-memory file.
func immutable(path string) string {
	if _, err := os.Stat(path + "-wal"); errors.Is(err, fs.ErrNotExist) && !writable(filepath.Dir(path)) {
		return "&immutable=1"
	}
	return ""
}

func explainSQLite(err error) error {
	e, _ := errors.AsType[sqlite3.Error](err)
	if remedy, ok := map[sqlite3.ErrNo]string{
		sqlite3.ErrFull:     "free some space and run the same command again; what was stored before is safe",
		sqlite3.ErrIoErr:    "check that the disk has space and works; what was stored before is safe",
		sqlite3.ErrReadonly: "tune needs to write to the file and to its folder",
		sqlite3.ErrCantOpen: "check the permissions of the file and of its folder",
		sqlite3.ErrNotADB:   "it is not a tune database, and was left as it is: choose another file",
		sqlite3.ErrCorrupt:  "it was left as it is: restore a copy, or try the .recover command of sqlite3",
	}[e.Code]; ok {
		return fmt.Errorf("%w: %s", err, remedy)
	}
	return err
}
