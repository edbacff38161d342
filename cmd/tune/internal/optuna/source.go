package optuna

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "github.com/mattn/go-sqlite3" // registers the driver

	"github.com/tune/tune/cmd/tune/internal/sheet"
)

// A Source is a SQLite file, and perhaps one of the studies in it.
type Source struct {
	Path string
	// Study is empty unless one was chosen.
	Study string
}

// urlPrefix stands before the file's path in the storage that an Optuna program names.
const urlPrefix = "sqlite:///"

// Locate reads FILE or FILE#study, also after urlPrefix, and reports whether the file is a SQLite database.
func Locate(argument string) (Source, bool) {
	path, study := sheet.Locate(strings.TrimPrefix(argument, urlPrefix))
	return Source{Path: path, Study: study}, IsDatabase(path)
}

// IsDatabase reports whether a file is one of SQLite's.
func IsDatabase(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() { // a look into a pipe would use up its start
		return false
	}
	if hasLog(path) {
		return true
	}
	header, _ := readHeader(path) // whoever opens it next reports the error
	return strings.HasPrefix(string(header[:]), sheet.SQLiteMagic)
}

// hasLog reports whether a database may be open. If that is in this process, its header must not be read:
// closing the file would drop SQLite's locks on it.
func hasLog(path string) bool {
	path, _ = realPath(path) // whoever opens it next reports the error
	_, err := os.Stat(path + logSuffix)
	return err == nil
}

// These are from https://sqlite.org/fileformat.html.
const (
	readVersionAt = 19
	walVersion    = 2
	logSuffix     = "-wal"
)

func readHeader(path string) (header [readVersionAt + 1]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return header, err
	}
	defer file.Close()
	_, err = io.ReadFull(file, header[:])
	return header, err
}

var errChanged = errors.New("the file changed while it was being read: try again")

// Read reads the study that was chosen. If none was, that is the one with the fallback's name, or the only one.
func (s Source) Read(ctx context.Context, fallback string) (*Study, error) {
	path, err := realPath(s.Path)
	if err != nil {
		return nil, err
	}
	before, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !isAtRest(path) {
		return s.readAs(ctx, path, "mode=ro", fallback)
	}
	// To lock such a file, SQLite would make a log beside it, and leave that behind or fail in a read-only folder.
	study, err := s.readAs(ctx, path, "mode=ro&immutable=1", fallback)
	after, statErr := os.Stat(path)
	if statErr != nil || after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime()) {
		return nil, errChanged
	}
	return study, err
}

// realPath follows links, as the log is beside the file itself.
func realPath(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// isAtRest reports whether a file is in WAL mode and has no log: it is whole, and nobody has it open.
func isAtRest(path string) bool {
	if hasLog(path) {
		return false
	}
	header, _ := readHeader(path) // SQLite reports the error
	return header[readVersionAt] == walVersion
}

// lockWait is how many milliseconds a commit of Optuna's may keep the reading waiting.
const lockWait = 10_000

// readAs reads within one transaction, so that no trial is seen half written.
func (s Source) readAs(ctx context.Context, path, options, fallback string) (*Study, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	db, err := sql.Open("sqlite3", fmt.Sprintf("file:%s?%s&_busy_timeout=%d", escaped, options, lockWait))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return readStudy(ctx, tx, s.Study, fallback)
}
