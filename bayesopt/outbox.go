package bayesopt

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
)

// An outbox takes results to the store. While the store does not take one, it is kept in the spool.
type outbox struct {
	replica  *replica
	spool    spool
	notifier *notifier
}

// Storing takes milliseconds. Past spoolAfter something is amiss, and past tellAfter the user should know.
const (
	spoolAfter = 500 * time.Millisecond
	tellAfter  = 5 * time.Second
)

// send stores a result, and returns its trial. Otherwise the error is ErrUnstored, and gives the result.
func (o outbox) send(ctx context.Context, d delivery) (Trial, error) {
	described := fmt.Sprintf("trial %d ended as %s with %s at %s", d.Number, d.State, pairs(d.Metrics), pairs(d.Point))
	d.Revision = read(o.replica, func(l *ledger) int64 { return l.revision })
	keep := sync.OnceValue(func() error { return o.spool.keep(d) })
	keeping := time.AfterFunc(spoolAfter, func() { _ = keep() }) // its error is read below, if it matters
	telling := time.AfterFunc(tellAfter, func() {
		o.notifier.notice(ctx, slog.LevelWarn, described+", and is not stored yet", trialAttr(d.Number))
	})
	t, err := o.replica.change(ctx, d.Number, func(l *ledger, t *Trial) (bool, error) { return d.applyTo(l, t), nil })
	telling.Stop()
	wasSlow := !keeping.Stop()

	if err == nil {
		if wasSlow {
			_ = keep() // waits for the file to be written
			o.spool.discard(o.spool.path(d))
		}
		return t, nil
	}
	if errors.Is(err, ErrDeleted) { // there will be no next start
		return t, fmt.Errorf("%s; %w: %w", described, ErrUnstored, err)
	}
	if keepErr := keep(); keepErr != nil {
		return t, fmt.Errorf("%s; %w, nor kept (%w): %w", described, ErrUnstored, keepErr, err)
	}
	const kept = "%s. That is kept for the next start in %s, as %w: %w"
	return t, fmt.Errorf(kept, described, o.spool.path(d), ErrUnstored, err)
}

// pairs writes values as name=value, in the order of their names.
func pairs[V any](values map[string]V) string {
	if len(values) == 0 {
		return "no values"
	}
	var written []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		written = append(written, fmt.Sprintf("%s=%v", name, values[name]))
	}
	return strings.Join(written, " ")
}

// flush stores the results that earlier workers had to keep.
func (o outbox) flush(ctx context.Context) error {
	paths, err := o.spool.list()
	if err != nil {
		return err
	}
	for _, path := range paths {
		d, whole := o.spool.load(path)
		if !whole || !o.isOfThisStudy(ctx, d) {
			continue
		}
		_, err := o.replica.change(ctx, d.Number, func(l *ledger, t *Trial) (bool, error) {
			changed := d.applyTo(l, t)
			if changed && d.Partial {
				t.Interrupt(lostWorker)
			}
			return changed, nil
		})
		if err != nil {
			return err
		}
		o.spool.discard(path)
		text := fmt.Sprintf("the result that was kept for trial %d is now stored", d.Number)
		o.notifier.notice(ctx, slog.LevelInfo, text, trialAttr(d.Number))
	}
	return nil
}

// isOfThisStudy tells a kept result from those of a study that had the spool before.
func (o outbox) isOfThisStudy(ctx context.Context, d delivery) bool {
	hasTrial := read(o.replica, func(l *ledger) bool {
		t, err := l.find(d.Number)
		return err == nil && t.Seed == d.Seed
	})
	if !hasTrial {
		return false
	}
	_, err := o.replica.store.Read(ctx, o.replica.ledger.name, d.Revision)
	return err == nil // after any other error than ErrDeleted, a later start tries again
}
