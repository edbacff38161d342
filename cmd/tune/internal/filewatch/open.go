package filewatch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// openRegular opens nothing that could block or have no end, such as a FIFO or a device.
func openRegular(path string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, nil, ErrNotRegular
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, ErrAbsent
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot be read: %w", errors.Unwrap(err))
	}
	info, err = file.Stat() // NFS has fresh attributes only once a file is open
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, info, nil
}

// openAfresh is openRegular for a file that another host may just have made. NFS remembers that a name was missing,
// until its folder is opened.
func openAfresh(path string) (*os.File, os.FileInfo, error) {
	openFolders(filepath.Dir(path))
	return openRegular(path)
}

// openFolders opens a folder or, if that is missing, those above it first.
func openFolders(folder string) {
	const itself = string(filepath.Separator) + "." // so that nothing but a folder is opened
	parent := filepath.Dir(folder)
	if _, err := os.Stat(folder); err != nil && parent != folder {
		openFolders(parent)
	}
	if opened, err := os.Open(folder + itself); err == nil {
		_ = opened.Close()
	}
}
