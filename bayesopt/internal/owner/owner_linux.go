package owner

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

func scope() string {
	boot, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(string(boot)) + "/" + namespace
}

// started gives a process's start time, if it can be read, and whether the process lives.
func started(pid int) (start string, alive bool) {
	// The fields of the file follow the process's name, which is in brackets and may hold anything.
	const (
		stateField = 0  // field 3 in proc(5)
		startField = 19 // field 22
	)
	// The first thread's file says the same as that of the process, which qemu-user replaces by one with another time.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%d/stat", pid, pid))
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	fields := strings.Fields(string(afterName))
	if len(fields) <= startField { // gone, or hidden from this user
		return "", !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
	}
	const zombie, dead = "Z", "X"
	state := fields[stateField]
	return fields[startField], state != zombie && state != dead
}
