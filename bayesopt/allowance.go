package bayesopt

import (
	"slices"
	"time"
)

// The runs that end a campaign unasked take less than a part of its time, or else less than a short wait.
const (
	partsOfCampaign = 10
	shortWait       = 2 * time.Minute
)

// An allowance is the time that is left for runs which nobody asked for.
type allowance struct {
	left    time.Duration
	longest time.Duration // of one run of any trial
}

func newAllowance(study *Snapshot) *allowance {
	ran := slices.DeleteFunc(slices.Clone(study.Trials), func(t *Trial) bool { return !wasTimed(t) })
	slices.SortFunc(ran, func(a, b *Trial) int { return a.Started.Compare(b.Started) })

	// The campaign's time is that in which any trial ran: pauses do not count, and parallel trials count once.
	var a allowance
	var busy time.Duration
	var until time.Time
	for _, t := range ran {
		a.longest = max(a.longest, a.runTime(t))
		if t.Finished.After(until) {
			busy += min(t.Finished.Sub(t.Started), t.Finished.Sub(until))
			until = t.Finished
		}
	}
	a.left = max(busy/partsOfCampaign, shortWait)
	return &a
}

func wasTimed(t *Trial) bool { return t != nil && t.Origin == FromOptimize && t.State.Finished() }

// runTime is how long one run of a trial took or, where that is not known, the longest of any.
func (a *allowance) runTime(t *Trial) time.Duration {
	if !wasTimed(t) {
		return a.longest
	}
	return t.Finished.Sub(t.Started) / time.Duration(max(1, len(t.Repeats)))
}

// take spends some time, if there is more than that left.
func (a *allowance) take(needed time.Duration) bool {
	if needed >= a.left {
		return false
	}
	a.left -= needed
	return true
}
