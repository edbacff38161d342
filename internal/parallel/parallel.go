// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// The least work that repays the help of a core that is asleep, and of one that is awake.
	asleepShare, awakeShare = 60 * time.Microsecond, 3 * time.Microsecond
	// patience is how long a core stays awake with nothing to do: about what waking it again would cost.
	patience = 200 * time.Microsecond
)

var (
	offered   atomic.Pointer[job] // the latest job, until it is done
	lingering atomic.Int64        // helpers that are looking out for it
)

// For calls task for 0 to n-1, and starts them in that order. cost is a rough guess at
// the time of them all. A panic in a task is raised again in the caller.
func For(n int, cost time.Duration, task func(i int)) {
	awake := int(lingering.Load())
	workers := min(n, max(int(cost/asleepShare), min(int(cost/awakeShare), 1+awake)), runtime.GOMAXPROCS(0))
	if workers < 2 {
		for i := range n {
			task(i)
		}
		return
	}
	j := &job{n: int64(n), task: task, done: make(chan struct{})}
	offered.Store(j)
	for range workers - 1 - awake {
		go help(j)
	}
	j.work()
	offered.CompareAndSwap(j, nil)
	Await(j.done)
	if r := j.panicked.Load(); r != nil {
		panic(*r)
	}
}

// Wake rouses a helper for a long run of calls of For, each too short to repay that alone.
func Wake() {
	if lingering.Load() == 0 && offered.Load() == nil && runtime.GOMAXPROCS(0) > 1 {
		go help(&job{})
	}
}

// A job counts tasks and not workers, so that nobody waits for a helper that came too late.
type job struct {
	n                 int64
	task              func(int)
	started, finished atomic.Int64
	done              chan struct{}
	panicked          atomic.Pointer[any]
}

func (j *job) work() {
	for i := j.started.Add(1); i <= j.n; i = j.started.Add(1) {
		j.run(int(i - 1))
	}
}

func (j *job) run(i int) {
	defer func() {
		if r := recover(); r != nil {
			j.panicked.CompareAndSwap(nil, &r)
		}
		if j.finished.Add(1) == j.n {
			close(j.done)
		}
	}()
	j.task(i)
}

// help works on j, and on the jobs that soon follow it.
func help(j *job) {
	for more := true; more; {
		j.work()
		lingering.Add(1)
		more = soon(func() bool {
			j = offered.Load()
			return j != nil && j.started.Load() < j.n
		})
		lingering.Add(-1)
	}
}

// Await returns once done is closed. It does not sleep if that happens soon.
func Await(done <-chan struct{}) {
	closed := func() bool {
		select {
		case <-done:
			return true
		default:
			return false
		}
	}
	if !closed() && !soon(closed) {
		<-done
	}
}

// soon polls until ready, or until patience is lost. Other goroutines may use the core meanwhile.
func soon(ready func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 256 {
			if ready() {
				return true
			}
		}
	}
	return false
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
