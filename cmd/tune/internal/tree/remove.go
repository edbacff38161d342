// Package tree removes and copies what programs have left in folders. It follows no symbolic link, and is not
// held up by folders that are read-only.
package tree

import (
	"errors"
	"io/fs"
	"os"
)

// ownerMayAll is the permission that it takes to list a folder and to change it.
const ownerMayAll = 0o700

// Open opens a folder within another, and makes it writable. It returns nil if the name is missing, or is
// anything else, such as a link.
func Open(parent *os.Root, name string) (*os.Root, error) {
	info, err := parent.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil || !info.IsDir() {
		return nil, err
	}
	if info.Mode()&ownerMayAll != ownerMayAll {
		_ = parent.Chmod(name, info.Mode()|ownerMayAll) // another user's folder may be open to us as it is
	}
	return parent.OpenRoot(name)
}

// List returns the names in a folder.
func List(folder *os.Root) ([]string, error) {
	file, err := folder.Open(".")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Readdirnames(0)
}

// Remove removes names from a folder, with all that they hold. It goes on after an error, and returns the first.
// It changes the permissions of no file, as that may have a hard link elsewhere.
func Remove(folder *os.Root, names ...string) error {
	var first error
	for _, name := range names {
		err := removeContents(folder, name)
		if err == nil {
			err = folder.Remove(name)
		}
		if first == nil && !errors.Is(err, fs.ErrNotExist) { // another process may be removing it too
			first = err
		}
	}
	return first
}

func removeContents(parent *os.Root, name string) error {
	folder, err := Open(parent, name)
	if folder == nil {
		return err
	}
	defer folder.Close()
	names, err := List(folder)
	if err != nil {
		return err
	}
	return Remove(folder, names...)
}
