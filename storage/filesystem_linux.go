//go:build cgo

package storage

import (
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// networkTypes are the magic numbers of NFS, SMB (three kinds), AFS (two), Ceph, 9P, Lustre, GPFS, BeeGFS and PanFS.
var networkTypes = []uint32{
	0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0xc36400, 0x1021997, 0xbd00bd0, 0x47504653, 0x19830326, 0xaad7aaea,
}

func onNetwork(path string) bool {
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil && unix.Statfs(filepath.Dir(path), &info) != nil {
		return false
	}
	return slices.Contains(networkTypes, uint32(info.Type))
}

func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }
