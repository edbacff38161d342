// Package storage keeps studies in SQLite or PostgreSQL. One body of SQL serves both.
//
// SQLite needs cgo. A file may be shared by any number of processes on one host, and a
// PostgreSQL database by any number of hosts.
package storage

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A DB is a bayesopt.Store on a database. It is safe for concurrent use.
type DB struct {
	// Patience is how long an operation waits for a lock, or for a server that has gone away.
	// Open sets it to half an hour: a result may have taken far longer to get.
	Patience time.Duration
	// OnWait, if set, is told when an operation has been waiting for some seconds.
	OnWait func(cause error)

	name  string // for messages, so without any password
	mode  access
	queue queue
	backend
	format
}

// A backend is all that differs between the databases, apart from their dialects.
type backend interface {
	// read runs a transaction that sees one snapshot, and takes no write lock.
	read(ctx context.Context, work func(session) error) error
	// write runs a transaction, and commits it durably if work succeeds.
	write(ctx context.Context, work func(session) error) error
	// settle is called once the database is known to be ours, with its identity.
	settle(ctx context.Context, id string) error
	// transient reports whether an operation that failed is worth trying again.
	transient(error) bool
	// explain adds the remedy to an error, and removes secrets from it.
	explain(error) error
	close() error
}

// An access is what a database is opened for.
type access int

const (
	reading access = iota
	writing
	creating
)

// ErrNotFound reports that there is no database at a location, or that it holds no studies.
var ErrNotFound = errors.New("there are no studies here yet")

// ErrDisplaced reports that a SQLite file was moved, removed or replaced while it was open. The error says
// where its commits are now. Every later operation fails too, so the database has to be opened again.
var ErrDisplaced = errors.New("the file was moved, removed or replaced while in use")

// Open opens a SQLite file, or a PostgreSQL database that is given as a URL or in libpq's keyword form.
// It creates the file and the tables as needed, and brings those of an earlier version up to date.
func Open(ctx context.Context, location string) (*DB, error) { return open(ctx, location, creating) }

// OpenExisting is like Open, but returns ErrNotFound where Open would create anything.
func OpenExisting(ctx context.Context, location string) (*DB, error) {
	return open(ctx, location, writing)
}

// OpenReadOnly is like OpenExisting, for a database that is only read.
// It needs no write access, and reads the format of an earlier version as it is.
func OpenReadOnly(ctx context.Context, location string) (*DB, error) {
	return open(ctx, location, reading)
}

const (
	// openPatience is short, as nothing is at stake yet.
	openPatience    = time.Minute
	defaultPatience = 30 * time.Minute
)

func open(ctx context.Context, location string, mode access) (*DB, error) {
	db := &DB{Patience: openPatience, mode: mode}
	var err error
	if IsURL(location) {
		db.backend, db.name, err = openPostgres(ctx, location)
	} else {
		db.name = location
		db.backend, err = openSQLite(ctx, location, mode)
	}
	if err != nil {
		return nil, db.named(err)
	}
	err = db.retry(ctx, func() error {
		if err := db.migrate(ctx); err != nil {
			return err
		}
		return db.settle(ctx, db.id)
	})
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.Patience = defaultPatience
	return db, nil
}

func (db *DB) named(err error) error { return fmt.Errorf("storage %s: %w", db.name, err) }

// String names the database, without any password.
func (db *DB) String() string { return db.name }

// ID returns the database's identity: random letters and digits that it was given once, and keeps wherever it
// is moved. It is empty if the database was opened only to read, and has the format of version 1.
func (db *DB) ID() string { return db.id }

// Close closes the database. The last to close a SQLite file leaves it whole in that one file.
func (db *DB) Close() error {
	db.leaveQueue()
	if err := db.close(); err != nil {
		return db.named(err)
	}
	return nil
}
