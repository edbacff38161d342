//go:build cgo && !windows

package storage

import (
	"io/fs"
	"os"
)

// statInUse does not open the file, as closing it would drop this process's locks on it.
func statInUse(path string) (fs.FileInfo, error) { return os.Stat(path) }
