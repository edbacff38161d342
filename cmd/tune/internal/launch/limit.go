package launch

import (
	"fmt"
	"time"
)

// A Limit is a time past which a job's command is not worth finishing. The zero value is none.
type Limit struct {
	Metric string // WallTime or CPUTime
	Time   time.Duration
}

const (
	// shortestLimit is what a busy machine may add to any run. To cut off a briefer one would also save nothing.
	shortestLimit = 50 * time.Millisecond
	// graceShare keeps a command that ignores TERM from spending much of what its cut-off saves.
	graceShare = 4
)

// grace is the time between TERM and KILL for a command that is cut off.
func (l Limit) grace() time.Duration { return min(max(l.Time/graceShare, shortestLimit), grace) }

// check returns what a command has surely spent, and how long it may go on before the next check.
// That is zero once it has reached the limit.
func (l Limit) check(p process, running time.Duration) (spent, wait time.Duration) {
	limit := max(l.Time, shortestLimit)
	switch l.Metric {
	case WallTime:
		return running, max(limit-running, 0)
	case CPUTime:
		if spent = p.ownCPUTime(); spent >= limit {
			return spent, 0
		}
		return spent, poll
	default:
		return 0, heartbeat
	}
}

// reached is the ending of a command that has spent so much.
func (l Limit) reached(spent time.Duration) Ending {
	return Ending{
		Verdict: CutOff,
		Reason:  fmt.Sprintf("cut off, as its %s could no longer be the best", l.Metric),
		Usage:   map[string]float64{l.Metric: spent.Seconds()},
	}
}
