package surrogate

import "golang.org/x/sys/unix"

func systemMemory() uint64 {
	total, _ := unix.SysctlUint64("hw.memsize") // every macOS has it
	return total
}
