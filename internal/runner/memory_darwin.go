package runner

import (
	"os"
	"syscall"
)

// watchMemory returns the function that tells a process's peak memory once it has ended.
func watchMemory(int) func(*os.ProcessState) int64 {
	return func(state *os.ProcessState) int64 { return state.SysUsage().(*syscall.Rusage).Maxrss }
}
