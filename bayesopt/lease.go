package bayesopt

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tune/tune/bayesopt/internal/owner"
)

const lostWorker = "its worker was lost"

// A leaseholder is an open study as the owner of the trials that it runs. Times are on the store's clock.
type leaseholder struct {
	nonce    uint64 // tells its leases from those of other studies in the process
	duration time.Duration
}

func newLeaseholder(duration time.Duration) leaseholder {
	return leaseholder{nonce: rand.Uint64(), duration: duration}
}

func (h leaseholder) lease(now time.Time) *Lease {
	return &Lease{Process: owner.Self(), Nonce: h.nonce, Until: now.Add(h.duration)}
}

func (h leaseholder) holds(t *Trial) bool { return isLeasedTo(t, h.nonce) }

func isLeasedTo(t *Trial, nonce uint64) bool { return t.Lease != nil && t.Lease.Nonce == nonce }

// isAbandoned reports whether a trial is unfinished, and free to take. A process on this host
// that has died need not be waited for.
func (h leaseholder) isAbandoned(t *Trial, now time.Time) bool {
	if t.State != Running {
		return t.State == Interrupted
	}
	if h.holds(t) {
		return false
	}
	return !isLive(t.Lease, now)
}

func isLive(lease *Lease, now time.Time) bool {
	return lease != nil && !now.After(lease.Until) && !owner.Dead(lease.Process)
}

// firstAbandoned returns the trial to run again, or nil.
func (h leaseholder) firstAbandoned(l *ledger, context Point) *Trial {
	for _, t := range l.unfinishedOf(FromOptimize) {
		if !t.Excluded && h.isAbandoned(t, l.now) && l.schema.encoding.IsInContext(t.Point, context) {
			return t
		}
	}
	return nil
}

// othersAreRunning reports whether a trial that counts is another holder's.
func (h leaseholder) othersAreRunning(l *ledger) bool {
	return slices.ContainsFunc(l.unfinishedOf(FromOptimize), func(t *Trial) bool {
		return t.State == Running && !t.Excluded && !h.holds(t)
	})
}

// present copies a trial for a caller, to whom one whose worker was lost is no longer running.
func (h leaseholder) present(t *Trial, now time.Time) Trial {
	shown := t.Clone()
	if t.State == Running && h.isAbandoned(t, now) {
		shown.State = Interrupted
		shown.Reason = lostWorker
	}
	return shown
}

// beatsPerLease lets a few renewals fail before a lease runs out.
const beatsPerLease = 4

// heartbeat renews the holder's leases until ctx ends. A renewal that fails is tried again at the next
// beat; at worst another worker runs the trial too, and both results are kept.
func (h leaseholder) heartbeat(ctx context.Context, r *replica) {
	ticker := time.NewTicker(max(h.duration/beatsPerLease, time.Millisecond))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			_ = r.update(ctx, h.renewals)
		}
	}
}

func (h leaseholder) renewals(l *ledger) (Edit, error) {
	var edit Edit
	for _, t := range l.unfinishedTrials() {
		if h.holds(t) {
			renewed := *t
			renewed.Lease = h.lease(l.now)
			edit.Trials = append(edit.Trials, renewed)
		}
	}
	return edit, nil
}
