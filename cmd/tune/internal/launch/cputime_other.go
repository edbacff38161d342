//go:build !linux

package launch

import "time"

// Only on Linux is the CPU time of a running process known.

func (process) ownCPUTime() time.Duration  { return 0 }
func (process) treeCPUTime() time.Duration { return 0 }
