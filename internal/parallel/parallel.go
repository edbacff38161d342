// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// share is the least work that repays waking another core.
const share = 60 * time.Microsecond

// For calls task for 0 to n-1, and starts them in that order. cost is a rough guess at
// the time of them all. A panic in a task is raised again in the caller.
func For(n int, cost time.Duration, task func(i int)) {
	workers := min(n, int(cost/share), runtime.GOMAXPROCS(0))
	if workers < 2 {
		for i := range n {
			task(i)
		}
		return
	}
	var (
		next     atomic.Int64
		pending  sync.WaitGroup // counts tasks, so that nobody waits for a worker that woke too late
		panicked atomic.Pointer[any]
	)
	run := func(i int) {
		defer pending.Done()
		defer func() {
			if r := recover(); r != nil {
				panicked.CompareAndSwap(nil, &r)
			}
		}()
		task(i)
	}
	work := func() {
		for i := int(next.Add(1)); i <= n; i = int(next.Add(1)) {
			run(i - 1)
		}
	}
	pending.Add(n)
	for range workers - 1 {
		go work()
	}
	work()
	pending.Wait()
	if r := panicked.Load(); r != nil {
		panic(*r)
	}
}

// A Pool lends scratch values to tasks. Unlike a sync.Pool it dies with its owner.
type Pool[T any] struct {
	New  func() T
	mu   sync.Mutex
	idle []T
}

// Get returns an idle value, or else a new one.
func (p *Pool[T]) Get() T {
	p.mu.Lock()
	last := len(p.idle) - 1
	if last < 0 {
		p.mu.Unlock()
		return p.New()
	}
	v := p.idle[last]
	p.idle = p.idle[:last]
	p.mu.Unlock()
	return v
}

// Put takes a value back.
func (p *Pool[T]) Put(v T) {
	p.mu.Lock()
	p.idle = append(p.idle, v)
	p.mu.Unlock()
}
