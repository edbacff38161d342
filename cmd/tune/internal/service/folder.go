package service

// This file settles whose a folder of trials is, and who is using it.

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The files by which a study's folder is claimed.
const (
	// ownerNote holds the identity of a PostgreSQL database.
	ownerNote = ".database"
	// useLock is shared by the processes that run trials there. One that deletes the study has it alone.
	useLock = ".in-use"
)

// claimFolder gives a study's folder to the first database that asks. A study of the same name in another
// database gets one beside it.
func claimFolder(folder, database string) string {
	note := filepath.Join(folder, ownerNote)
	lock := flock.New(note + ".lock")
	if os.MkdirAll(folder, 0o777) == nil && lock.Lock() == nil { // if not, the first trial says why
		defer lock.Close()
	}
	if exists(besideFolder(folder, database)) { // the other database's study may have been deleted since
		return besideFolder(folder, database)
	}
	switch ownerOf(folder) {
	case database:
		return folder
	case "":
		_ = os.WriteFile(note, []byte(database), 0o666)
		return folder
	default:
		return besideFolder(folder, database)
	}
}

// besideFolder is what a database gets in place of a folder that another has claimed.
func besideFolder(folder, database string) string {
	return filepath.Join(filepath.Dir(folder), "database-"+database, filepath.Base(folder))
}

// ownerOf is empty for a folder that no database has claimed.
func ownerOf(folder string) string {
	owner, _ := os.ReadFile(filepath.Join(folder, ownerNote))
	return string(owner)
}

func newUseLock(folder string) *flock.Flock {
	return flock.New(filepath.Join(folder, useLock), flock.SetPermissions(0o666))
}

// deletionPause is how often a process looks again while a study of its name is being deleted.
const deletionPause = 20 * time.Millisecond

// holdFolder keeps a study from being deleted between trials too, until the lock is closed. Where the folder
// takes no lock, only the trials' leases do that.
func holdFolder(ctx context.Context, folder string) *flock.Flock {
	for {
		lock := newUseLock(folder)
		if os.MkdirAll(folder, 0o777) != nil {
			return lock
		}
		_, err := lock.TryRLockContext(ctx, deletionPause)
		wasDeleted := !exists(folder) || err == nil && !isInPlace(lock)
		if !wasDeleted {
			return lock
		}
		_ = lock.Close()
	}
}

func isInPlace(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}
