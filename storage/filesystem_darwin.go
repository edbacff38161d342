//go:build cgo

package storage

import (
	"path/filepath"

	"golang.org/x/sys/unix"
)

func onNetwork(path string) bool {
	var info unix.Statfs_t
	return unix.Statfs(filepath.Dir(path), &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}

func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }
