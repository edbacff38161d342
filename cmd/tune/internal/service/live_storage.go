package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tune/tune/storage"
)

const (
	// answerPatience is how long a reader waits before being told that the storage hangs.
	answerPatience = 3 * time.Second
	// retryPatience lets a passing failure pass, and still leaves time to give a lasting one's cause.
	retryPatience = time.Second
	// workPatience is how long the work goes on after that, so that a connection which is slow to make gets made.
	workPatience = 30 * time.Second
)

// A liveStorage is a database that may fail, hang, or be replaced at any time. One caller uses it at a time.
type liveStorage struct {
	location string
	name     string        // for messages, so without any password
	lock     chan struct{} // one that can be given up waiting for
	db       *storage.DB   // nil while it is not open
}

// consult calls use with the open database. It returns within answerPatience, even from a system call that hangs.
func consult[T any](
	ctx context.Context, s *liveStorage, use func(context.Context, *storage.DB) (T, error),
) (none T, _ error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerPatience, fmt.Errorf("storage %s does not answer", s.name))
	defer cancel()
	select {
	case s.lock <- struct{}{}:
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}

	var result T
	done := make(chan error, 1)
	go func() {
		defer func() { <-s.lock }()
		done <- s.run(context.WithoutCancel(ctx), func(ctx context.Context, db *storage.DB) (err error) {
			result, err = use(ctx, db)
			return err
		})
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// run keeps only a server's connection open, and only while it works. So a path always means the file now there.
func (s *liveStorage) run(ctx context.Context, use func(context.Context, *storage.DB) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, workPatience)
	defer cancel()
	if s.db == nil {
		s.db, err = s.open(ctx)
		if err != nil {
			return err
		}
	}
	err = use(ctx, s.db)
	if err != nil || !storage.IsURL(s.location) {
		err = errors.Join(err, s.db.Close())
		s.db = nil
	}
	return err
}

// open opens the database apart from the one that callers share.
func (s *liveStorage) open(ctx context.Context) (*storage.DB, error) {
	db, err := storage.OpenReadOnly(ctx, s.location)
	if err != nil {
		return nil, err
	}
	db.Patience = retryPatience
	return db, nil
}

// close does not wait for a caller, who may hang.
func (s *liveStorage) close() error {
	select {
	case s.lock <- struct{}{}:
		if s.db != nil {
			return s.db.Close()
		}
	default:
	}
	return nil
}
