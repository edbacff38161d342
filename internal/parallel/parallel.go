// Package parallel spreads independent pieces of work over the cores.
package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// The least work that repays the help of a core that is asleep, and of one that is awake.
const asleepShare, awakeShare = 60 * time.Microsecond, 3 * time.Microsecond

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
	j := &job{n: int64(n), task: task}
	j.done.Shut()
	offered.Store(j)
	for range workers - 1 - awake {
		go help(j)
	}
	j.work()
	offered.CompareAndSwap(j, nil)
	j.done.Wait()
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
	done              Gate
	panicked          atomic.Pointer[any]
}

func (j *job) work() {
	for i := j.started.Add(1); i <= j.n; i = j.started.Add(1) {
		j.run(int(i - 1))
	}
}

func (j *job) run(i int) {
	returned := false
	defer func() {
		if !returned {
			cause := recover()
			if cause == nil {
				cause = "a task ended its goroutine"
			}
			j.panicked.CompareAndSwap(nil, &cause)
		}
		if j.finished.Add(1) == j.n {
			j.done.Open()
		}
	}()
	j.task(i)
	returned = true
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
