//go:build cgo && !linux && !darwin

package storage

import "strings"

// onNetwork knows a Windows share by its path.
func onNetwork(path string) bool { return strings.HasPrefix(path, `\\`) }

func writable(string) bool { return true }
