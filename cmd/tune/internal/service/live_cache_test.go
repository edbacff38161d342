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

const renderingTime = 2 * time.Second

func stateAt(name string, revision int64) studyState {
	return studyState{name: name, commit: Commit{Revision: revision}, taken: time.Now()}
}

func countingCache(renders *atomic.Int64) *pageCache {
	return newPageCache(func(_ context.Context, wanted studyState) (*pageVersion, error) {
		renders.Add(1)
		time.Sleep(renderingTime)
		return &pageVersion{studyState: wanted}, nil
	})
}

func TestAnUnchangedStudyIsRenderedOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var renders atomic.Int64
		c := countingCache(&renders)
		if _, _, err := c.latest(t.Context(), stateAt("a", 1)); !errors.Is(err, ErrNotReady) {
			t.Errorf("before the first version, the error is %v", err)
		}
		for range 1000 {
			now := stateAt("a", 1)
			if _, asOf, err := c.latest(t.Context(), now); err != nil || !asOf.Equal(now.taken) {
				t.Fatalf("the version is as of %v, with the error %v", asOf, err)
			}
			time.Sleep(time.Second)
		}
		if renders.Load() != 1 {
			t.Errorf("there were %d renders", renders.Load())
		}
	})
}

func TestBusyStudiesLeaveTheCacheMostlyIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var renders atomic.Int64
		c := countingCache(&renders)
		start := time.Now()
		var readers sync.WaitGroup
		for _, name := range []string{"a", "b", "c"} {
			readers.Go(func() {
				for revision := range int64(500) {
					version, asOf, err := c.latest(t.Context(), stateAt(name, revision))
					if err == nil && (!asOf.Equal(version.taken) || time.Since(asOf) > time.Minute) {
						t.Errorf("a version of %v is given as of %v, at %v", version.taken, asOf, time.Now())
					}
				}
			})
		}
		readers.Wait()
		share := float64(renders.Load()) * renderingTime.Seconds() / time.Since(start).Seconds()
		if share < 0.1 || share > 0.25 {
			t.Errorf("the cache worked for %.2f of the time", share)
		}
		time.Sleep(time.Hour) // for the last renders to end
	})
}
