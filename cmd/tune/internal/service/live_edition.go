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

// A state is all that a study's page depends on. It is cheap to take.
type state struct {
	name        string
	commit      Commit
	edited      *config.Campaign // nil unless the configuration defines the study
	edits       string           // what the page takes from that, to compare
	storageTime time.Time
	taken       time.Time
}

// An edition is the page's data for one state of a study. It never changes.
type edition struct {
	state
	study   *Study // whose store is closed
	json    []byte
	digest  string
	running []bayesopt.Trial
}

func (e *edition) shows(now state) bool {
	if e == nil || e.commit != now.commit || e.edits != now.edits {
		return false
	}
	// A trial whose worker is lost counts as interrupted, and no commit says so.
	workers := bayesopt.Changes{Edit: bayesopt.Edit{Trials: e.running}, Now: now.storageTime}
	return len(workers.Leased()) == len(e.running)
}

const (
	// editionPatience is how long a reader waits for a new edition, before getting the last one.
	editionPatience = 1500 * time.Millisecond
	// restFactor keeps the press idle for four fifths of the time, however busy the studies: the trials need the cores.
	restFactor = 4
	// longestRest is for a printing that was slow because the storage hung, or the process was suspended.
	longestRest = 30 * time.Second
	// shelfLife frees the memory of a study that nobody looks at. A browser's hidden tab still polls once a minute.
	shelfLife = 5 * time.Minute
)

// A press keeps the latest edition of each study, and makes the next in the background when a reader needs it.
type press struct {
	print func(context.Context, state) (*edition, error)
	turn  chan struct{} // is held while a study is printed again, and during the rest after that

	mu      sync.Mutex
	shelves map[string]*shelf
}

// A shelf is what the press has of one study.
type shelf struct {
	edition  *edition      // nil before the first
	asOf     time.Time     // when that was last known to be true
	failure  error         // of the last printing
	printing chan struct{} // is closed when the printing ends, and nil while there is none
	wanted   state         // the latest that a reader has asked for
}

func newPress(printer func(context.Context, state) (*edition, error)) *press {
	return &press{print: printer, turn: make(chan struct{}, 1), shelves: map[string]*shelf{}}
}

// latest returns an edition that shows a state, or else the latest that can be had soon. It was true at asOf.
func (p *press) latest(ctx context.Context, now state) (_ *edition, asOf time.Time, _ error) {
	s, printing := p.order(ctx, now)
	if printing != nil {
		select {
		case <-printing:
		case <-time.After(editionPatience):
		case <-ctx.Done():
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case s.edition.shows(now):
		return s.edition, now.taken, nil
	case s.failure != nil || s.edition == nil || s.edition.edits != now.edits:
		return nil, time.Time{}, cmp.Or(s.failure, ErrNotReady)
	default:
		return s.edition, s.asOf, nil
	}
}

// order starts a printing if one is needed, and returns what to wait for, if anything.
func (p *press) order(ctx context.Context, now state) (*shelf, <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s, isReprint := p.shelves[now.name]
	if !isReprint {
		s = &shelf{}
		p.shelves[now.name] = s
	}
	s.wanted = now
	maps.DeleteFunc(p.shelves, func(_ string, other *shelf) bool { return time.Since(other.wanted.taken) > shelfLife })
	if s.edition.shows(now) {
		s.asOf = now.taken
		return s, nil
	}
	if s.printing == nil {
		s.printing = make(chan struct{})
		ctx := context.WithoutCancel(ctx) // the next request takes what this one cannot wait for
		if isReprint {
			go p.fillInTurn(ctx, s)
		} else {
			go p.fill(ctx, s)
		}
	}
	return s, s.printing
}

func (p *press) fillInTurn(ctx context.Context, s *shelf) {
	p.turn <- struct{}{}
	defer func() { <-p.turn }()
	start := time.Now()
	p.fill(ctx, s)
	time.Sleep(min(restFactor*time.Since(start), longestRest))
}

func (p *press) fill(ctx context.Context, s *shelf) {
	p.mu.Lock()
	wanted := s.wanted
	p.mu.Unlock()

	edition, err := p.print(ctx, wanted)

	p.mu.Lock()
	defer p.mu.Unlock()
	s.failure = err
	if err == nil {
		s.edition = edition
		s.asOf = edition.taken
	}
	close(s.printing)
	s.printing = nil
}
