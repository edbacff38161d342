package runner

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// watchMemory returns the function that tells a process's peak memory once it has ended.
//
// Linux starts a process's peak at that of its parent, so the kernel's figure says nothing
// of a program that is smaller than tune. Until it has outgrown tune, a program is sampled instead.
func watchMemory(pid int) func(*os.ProcessState) int64 {
	floor := highWater("self")
	stop, sampled := make(chan struct{}), make(chan int64)
	go func() {
		var peak int64
		for pause := 250 * time.Microsecond; ; pause = min(pause*3/2, 100*time.Millisecond) {
			var tick <-chan time.Time
			if peak = max(peak, treeHighWater(strconv.Itoa(pid))); peak <= floor {
				tick = time.After(pause)
			}
			select {
			case <-tick:
			case <-stop:
				sampled <- peak
				return
			}
		}
	}()
	return func(state *os.ProcessState) int64 {
		close(stop)
		peak, reported := <-sampled, 1024*int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:unconvert // narrower on 32-bit systems
		const slack = 1 << 20                                                              // the kernel's counters are approximate
		if reported > floor+slack {
			return reported
		}
		return max(peak, int64(os.Getpagesize())) // of a program that was too quick to sample, no more is known
	}
}

// treeHighWater is the largest peak among a process and its descendants.
func treeHighWater(pid string) int64 {
	peak := highWater(pid)
	children, _ := os.ReadFile(fmt.Sprintf("/proc/%s/task/%[1]s/children", pid))
	for child := range strings.FieldsSeq(string(children)) {
		peak = max(peak, treeHighWater(child))
	}
	return peak
}

func highWater(pid string) (bytes int64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &bytes)
	return 1024 * bytes
}
