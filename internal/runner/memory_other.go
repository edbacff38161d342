//go:build !linux && !darwin

package runner

import "os"

// watchMemory measures nothing here, so trials have no max_rss.
func watchMemory(int) func(*os.ProcessState) int64 { return func(*os.ProcessState) int64 { return 0 } }
