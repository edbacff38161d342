//go:build cgo

package storage

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"
)

var sqliteDialect = &dialect{
	beginRead:     `BEGIN`,
	beginWrite:    `BEGIN IMMEDIATE`,
	now:           `CAST(unixepoch('subsec') * 1000 AS INTEGER)`,
	lockSchema:    `SELECT 1`,
	shareIdentity: `SELECT 1`,
	hasTables:     `SELECT count(*) FILTER (WHERE name = 'tune_format') > 0, count(*) > 0 FROM sqlite_schema`,
	execAll:       execEach,
}

func execEach(ctx context.Context, conn *sql.Conn, statements []statement) error {
	for _, s := range statements {
		if _, err := conn.ExecContext(ctx, s.text, s.args...); err != nil {
			return err
		}
	}
	return nil
}

// Beside a file in use, SQLite keeps the write-ahead log of its recent commits, and the log's index.
const (
	logSuffix   = "-wal"
	indexSuffix = "-shm"
)

func openSQLite(ctx context.Context, path string, mode access) (backend, error) {
	if path == "" {
		return nil, errors.New("no file is named")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Only SQLite may open the file: closing it again would drop this process's locks on it.
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		err = errors.New("it is a folder, and a file is needed")
	case errors.Is(err, fs.ErrNotExist) && mode == creating:
		err = create(ctx, path)
	case errors.Is(err, fs.ErrNotExist):
		err = ErrNotFound
	}
	if err != nil {
		return nil, err
	}
	// The log is beside the file itself, and not beside a link to it.
	path, err = filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if err := checkOneHost(path); err != nil {
		return nil, err
	}
	if mode == reading || !mayWrite(path) {
		return newSQLiteViewer(path), nil
	}
	return newSQLiteFile(path), nil
}

// releaseTime gives another process's watcher several looks at its file.
const releaseTime = 4 * watchInterval

func create(ctx context.Context, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if err := checkOneHost(filepath.Dir(path)); err != nil {
		return err
	}
	if stat(path+indexSuffix) != nil && stat(path) == nil {
		// An earlier file of this name may still be in use. Its process needs a moment to notice that the file
		// has gone, and to let go of the log and the index, which the new file would otherwise share.
		select {
		case <-time.After(releaseTime):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	pool := sqlitePool(path, "mode=rwc")
	defer pool.Close()
	err := pool.PingContext(ctx)
	if err == nil || stat(path) != nil { // another process may have made it, and hold its lock
		return nil
	}
	return sqliteErrors{}.explain(err)
}

// hostVariable names the one host that uses a file on a shared file system. It is a name and not a switch,
// since a cluster hands a job's environment to other hosts.
const hostVariable = "TUNE_SQLITE_HOST"

// checkOneHost refuses a place that several hosts may share: SQLite's log is indexed in one host's memory.
func checkOneHost(path string) error {
	kind := sharedFileSystem(path)
	if kind == "" {
		return nil
	}
	host, err := os.Hostname()
	if err != nil || strings.EqualFold(os.Getenv(hostVariable), host) {
		return err
	}
	return fmt.Errorf("it is on a file system that other hosts may share (%s), "+
		"where SQLite's locks cannot be trusted: "+
		"use a local disk or PostgreSQL (storage: postgres://...), or, if no other host ever opens the file, set %s=%s",
		kind, hostVariable, host)
}

func mayWrite(path string) bool { return writable(path) && writable(filepath.Dir(path)) }

// stat returns nil for a file that is not there.
func stat(path string) fs.FileInfo {
	info, _ := statInUse(path)
	return info
}

// unchanged reports whether two looks at a name found one file with the same contents, or both found none.
func unchanged(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// Even a reader opens for writing where it may, so that whoever is last can checkpoint the log.
const readerOptions = "mode=rw&_query_only=on"

func sqlitePool(path, options string) *sql.DB {
	escaped := strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23").Replace(filepath.ToSlash(path))
	// The driver's own wait for a lock cannot be cancelled, so it is short and retry does the rest.
	const common = "?_busy_timeout=50&_synchronous=FULL&_foreign_keys=on&_stmt_cache_size=16&"
	return sql.OpenDB(sqliteURI("file:" + escaped + common + options))
}

// A sqliteURI is a driver.Connector.
type sqliteURI string

func (uri sqliteURI) Connect(context.Context) (driver.Conn, error) {
	return uri.Driver().Open(string(uri))
}

func (sqliteURI) Driver() driver.Driver {
	return &sqlite3.SQLiteDriver{ConnectHook: func(conn *sqlite3.SQLiteConn) error {
		// On macOS, a plain fsync leaves the data in the drive's cache. Elsewhere this has no effect.
		_, err := conn.Exec(`PRAGMA fullfsync = ON`, nil)
		return err
	}}
}
