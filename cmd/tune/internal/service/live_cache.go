package service

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/config"
)

// A studyState is all that a study's page depends on. It is cheap to take.
type studyState struct {
	name        string
	commit      Commit
	edited      *config.Campaign // nil unless the configuration defines the study
	edits       string           // what the page takes from that, to compare
	storageTime time.Time
	taken       time.Time
}

// A pageVersion is the page's data for one state of a study. It never changes.
type pageVersion struct {
	studyState
	study   *Study // whose store is closed
	json    []byte
	digest  string
	running []bayesopt.Trial
}

func (v *pageVersion) shows(now studyState) bool {
	if v == nil || v.commit != now.commit || v.edits != now.edits {
		return false
	}
	// A trial whose worker is lost counts as interrupted, and no commit says so.
	workers := bayesopt.Changes{Edit: bayesopt.Edit{Trials: v.running}, Now: now.storageTime}
	return len(workers.Leased()) == len(v.running)
}

const (
	// readerPatience is how long a reader waits for a new version, before getting the last one.
	readerPatience = 1500 * time.Millisecond
	// restFactor leaves four fifths of the time to the trials, however busy the studies are.
	restFactor = 4
	// longestRest is for a rendering that was slow because the storage hung, or the process was suspended.
	longestRest = 30 * time.Second
	// entryLifetime frees the memory of a study that nobody looks at. A hidden tab still polls once a minute.
	entryLifetime = 5 * time.Minute
)

// A pageCache keeps the latest version of each study, and makes the next in the background when a reader needs it.
type pageCache struct {
	render func(context.Context, studyState) (*pageVersion, error)
	turn   chan struct{} // is held while a study is rendered again, and during the rest after that

	mu      sync.Mutex
	entries map[string]*cacheEntry
}

// A cacheEntry is what the cache has of one study.
type cacheEntry struct {
	version   *pageVersion  // nil before the first
	asOf      time.Time     // when that was last known to be true
	failure   error         // of the last rendering
	rendering chan struct{} // is closed when the rendering ends, and nil while there is none
	wanted    studyState    // the latest that a reader has asked for
}

func newPageCache(render func(context.Context, studyState) (*pageVersion, error)) *pageCache {
	return &pageCache{render: render, turn: make(chan struct{}, 1), entries: map[string]*cacheEntry{}}
}

// latest returns a version that shows a state, or else the latest that can be had soon. It was true at asOf.
func (c *pageCache) latest(ctx context.Context, now studyState) (_ *pageVersion, asOf time.Time, _ error) {
	entry, rendering := c.request(ctx, now)
	if rendering != nil {
		select {
		case <-rendering:
		case <-time.After(readerPatience):
		case <-ctx.Done():
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case entry.version.shows(now):
		return entry.version, now.taken, nil
	case entry.failure != nil || entry.version == nil || entry.version.edits != now.edits:
		return nil, time.Time{}, cmp.Or(entry.failure, ErrNotReady)
	default:
		return entry.version, entry.asOf, nil
	}
}

// request starts a rendering if one is needed, and returns what to wait for, if anything.
func (c *pageCache) request(ctx context.Context, now studyState) (*cacheEntry, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, isRefresh := c.entries[now.name]
	if !isRefresh {
		entry = &cacheEntry{}
		c.entries[now.name] = entry
	}
	entry.wanted = now
	isForgotten := func(_ string, e *cacheEntry) bool { return time.Since(e.wanted.taken) > entryLifetime }
	maps.DeleteFunc(c.entries, isForgotten)
	if entry.version.shows(now) {
		entry.asOf = now.taken
		return entry, nil
	}
	if entry.rendering == nil {
		entry.rendering = make(chan struct{})
		ctx := context.WithoutCancel(ctx) // the next request takes what this one cannot wait for
		if isRefresh {
			go c.refreshInTurn(ctx, entry)
		} else {
			go c.refresh(ctx, entry)
		}
	}
	return entry, entry.rendering
}

func (c *pageCache) refreshInTurn(ctx context.Context, entry *cacheEntry) {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	start := time.Now()
	c.refresh(ctx, entry)
	time.Sleep(min(restFactor*time.Since(start), longestRest))
}

func (c *pageCache) refresh(ctx context.Context, entry *cacheEntry) {
	c.mu.Lock()
	wanted := entry.wanted
	c.mu.Unlock()

	version, err := c.render(ctx, wanted)

	c.mu.Lock()
	defer c.mu.Unlock()
	entry.failure = err
	if err == nil {
		entry.version = version
		entry.asOf = version.taken
	}
	close(entry.rendering)
	entry.rendering = nil
}
