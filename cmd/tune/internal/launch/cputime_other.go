//go:build !linux

package launch

import "time"

// ownCPUTime is known only on Linux.
func (process) ownCPUTime() time.Duration { return 0 }
