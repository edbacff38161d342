package service

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// The clock of these tests is synctest's, so they take no time and do not depend on the machine.

const printingTime = 2 * time.Second

func stateAt(name string, revision int64) state {
	return state{name: name, commit: Commit{Revision: revision}, taken: time.Now()}
}

func countingPress(printings *atomic.Int64) *press {
	return newPress(func(_ context.Context, wanted state) (*edition, error) {
		printings.Add(1)
		time.Sleep(printingTime)
		return &edition{state: wanted}, nil
	})
}

func TestAnUnchangedStudyIsPrintedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var printings atomic.Int64
		p := countingPress(&printings)
		if _, _, err := p.latest(t.Context(), stateAt("a", 1)); !errors.Is(err, ErrNotReady) {
			t.Errorf("before the first edition, the error is %v", err)
		}
		for range 1000 {
			now := stateAt("a", 1)
			if _, asOf, err := p.latest(t.Context(), now); err != nil || !asOf.Equal(now.taken) {
				t.Fatalf("the edition is as of %v, with the error %v", asOf, err)
			}
			time.Sleep(time.Second)
		}
		if printings.Load() != 1 {
			t.Errorf("there were %d printings", printings.Load())
		}
	})
}

func TestBusyStudiesLeaveThePressMostlyIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var printings atomic.Int64
		p := countingPress(&printings)
		start := time.Now()
		var readers sync.WaitGroup
		for _, name := range []string{"a", "b", "c"} {
			readers.Go(func() {
				for revision := range int64(500) {
					edition, asOf, err := p.latest(t.Context(), stateAt(name, revision))
					if err == nil && (!asOf.Equal(edition.taken) || time.Since(asOf) > time.Minute) {
						t.Errorf("an edition of %v is given as of %v, at %v", edition.taken, asOf, time.Now())
					}
				}
			})
		}
		readers.Wait()
		share := float64(printings.Load()) * printingTime.Seconds() / time.Since(start).Seconds()
		if share < 0.1 || share > 0.25 {
			t.Errorf("the press worked for %.2f of the time", share)
		}
		time.Sleep(time.Hour) // for the last printings to end
	})
}
