//go:build cgo

package storage

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// statInUse reads the file's identity at once. After os.Stat, that is left to os.SameFile, which opens the file without
// sharing it, and so finds that a mapped one, such as SQLite's index, is the same as no other.
func statInUse(path string) (fs.FileInfo, error) {
	const (
		noAccess  = 0 // enough for the attributes
		shareAll  = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		folderToo = windows.FILE_FLAG_BACKUP_SEMANTICS
	)
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, noAccess, shareAll, nil, windows.OPEN_EXISTING, folderToo, 0)
	if err != nil {
		return nil, err
	}
	file := os.NewFile(uintptr(handle), path)
	defer file.Close()
	return file.Stat()
}
