package tree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Copy copies a folder or a file to a path that is free. Links stay links, and those that lead into the source by
// an absolute path lead into home, which is where the copy will be in the end. Pipes, sockets and devices are left out.
func Copy(ctx context.Context, source, destination, home string) error {
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			relative, _ := filepath.Rel(source, path) // the walk has joined them
			err = copyEntry(path, filepath.Join(destination, relative), entry, move{from: source, to: home})
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // what has been removed meanwhile is not copied
			return err
		}
		return ctx.Err()
	})
}

// A move gives the paths in one folder the same places in another.
type move struct{ from, to string }

func (m move) apply(path string) string {
	relative, err := filepath.Rel(m.from, path)
	if err != nil || !filepath.IsAbs(path) || !filepath.IsLocal(relative) {
		return path
	}
	return filepath.Join(m.to, relative)
}

func copyEntry(source, destination string, entry fs.DirEntry, links move) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return os.Mkdir(destination, info.Mode().Perm()|ownerMayAll)
	case info.Mode().IsRegular():
		return copyFile(source, destination, info.Mode().Perm())
	case info.Mode()&fs.ModeSymlink == 0:
		return nil
	}
	target, err := os.Readlink(source)
	if err != nil {
		return err
	}
	return os.Symlink(links.apply(target), destination)
}

func copyFile(source, destination string, mode fs.FileMode) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(destination, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
