//go:build !linux && !darwin

package owner

import "os"

func scope() string { return "" }

// started tells whether a process lives. On Windows, finding one that has ended fails.
func started(pid int) (start string, alive bool) {
	process, err := os.FindProcess(pid)
	if err != nil {
		return "", false
	}
	_ = process.Release()
	return "", true
}
