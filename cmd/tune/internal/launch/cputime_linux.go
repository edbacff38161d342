package launch

import (
	"bytes"
	"os"
	"strconv"
	"time"
)

// ownCPUTime is what a running process has used, with the children that it has waited for. Its CPUTime will be
// at least that. A child that still runs is left out, as it never counts unless it is waited for.
func (p process) ownCPUTime() time.Duration {
	if !procIsOurs() {
		return 0
	}
	return cpuTimeOf(p.pid)
}

// treeCPUTime adds to ownCPUTime that of the descendants which still run. An interruption ends those before they are
// waited for.
func (p process) treeCPUTime() time.Duration {
	total := p.ownCPUTime()
	for _, r := range descendants(p.pid) {
		total += cpuTimeOf(r.pid)
	}
	return total
}

func cpuTimeOf(pid int) time.Duration {
	const (
		// utime, stime, cutime and cstime are the fields 14 to 17 of proc_pid_stat(5), whose name is the second.
		first, end = 11, 15
		tick       = 10 * time.Millisecond // USER_HZ is 100 on every architecture that Go has
	)
	fields := bytes.Fields(statAfterName(pid))
	if len(fields) < end { // it has gone
		return 0
	}
	var total time.Duration
	for _, field := range fields[first:end] {
		ticks, _ := strconv.Atoi(string(field)) // the kernel writes digits
		total += time.Duration(ticks) * tick
	}
	return total
}

// procIsOurs is false if /proc has the ids of another namespace.
func procIsOurs() bool {
	self, _ := os.Readlink("/proc/self")
	return self == strconv.Itoa(os.Getpid())
}

// statAfterName is empty for a process that has gone.
func statAfterName(pid int) []byte {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return stat[bytes.LastIndexByte(stat, ')')+1:]
}
