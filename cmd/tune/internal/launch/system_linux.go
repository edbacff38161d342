package launch

import (
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxRSSUnit is the unit of ru_maxrss, in bytes.
const maxRSSUnit = 1024

// executable names this program, also after its file has been replaced.
func executable() (string, error) { return "/proc/self/exe", nil }

// adopting says that a descendant whose parent ends becomes a child of this process.
var adopting bool

func adoptOrphans() { adopting = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == nil }

// inheritedPeak bounds what a child starts with: Linux credits it with the peak of the memory that it had before exec.
func inheritedPeak() int64 {
	const slack = 1 << 20 // the kernel's counters are approximate
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad address
	return peakBytes(&usage) + slack
}

func processTable() (table []relative) {
	if !procIsOurs() {
		return nil
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		r := relative{pid: pid}
		var state string
		if _, err := fmt.Sscan(string(statAfterName(pid)), &state, &r.parent, &r.group); err == nil {
			r.zombie = state == "Z"
			table = append(table, r)
		}
	}
	return table
}
