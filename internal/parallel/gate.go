package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a core stays awake with nothing to do: about what waking it again would cost.
const patience = 200 * time.Microsecond

// A Gate holds goroutines back from Shut until Open, and lets them sleep only if that takes long. It is
// no channel, as helpers pass between callers, and a channel of testing/synctest belongs to one.
type Gate struct {
	shut     atomic.Bool
	sleepers sync.RWMutex
}

// Shut closes an open gate, which the zero value is.
func (g *Gate) Shut() {
	g.sleepers.Lock()
	g.shut.Store(true)
}

// Open lets all that wait go on.
func (g *Gate) Open() {
	g.shut.Store(false)
	g.sleepers.Unlock()
}

// Wait returns once the gate is open.
func (g *Gate) Wait() {
	if g.shut.Load() && !soon(func() bool { return !g.shut.Load() }) {
		g.sleepers.RLock()
		defer g.sleepers.RUnlock()
	}
}

// soon polls until ready, or until patience is lost. Other goroutines may use the core meanwhile.
func soon(ready func() bool) bool {
	const mostRounds = 2000 // for a clock that stands still, as in testing/synctest
	for round, start := 0, time.Now(); round < mostRounds && time.Since(start) < patience; round++ {
		for range 256 {
			if ready() {
				return true
			}
		}
		runtime.Gosched()
	}
	return false
}
