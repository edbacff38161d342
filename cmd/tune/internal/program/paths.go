package program

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// path finds a file as the trials do.
func (p Program) path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.Dir, name)
}

// shortName is a path from the working directory, if it lies within that.
func (p Program) shortName(path string) string {
	if relative, ok := within(p.Dir, path); ok {
		return filepath.ToSlash(relative)
	}
	return path
}

// isSystemFile reports whether a path shows the system's state, as /proc/meminfo and /dev/stderr do.
func isSystemFile(path string) bool {
	under := func(folder string) bool { return strings.HasPrefix(path, folder) }
	return under("/proc/") || under("/sys/") || under("/dev/") && !under("/dev/shm/")
}

// matchesPath reports whether a pattern matches a path, or a folder that holds it.
func matchesPath(pattern, path string) bool {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		matched, _ := filepath.Match(pattern, path) // a malformed pattern is just a path
		if matched || pattern == path {
			return true
		}
	}
	return false
}

// within gives a path as it is from a folder, if it lies in that.
func within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func isWithin(dir, path string) bool {
	_, ok := within(dir, path)
	return ok
}

// realPath resolves the links in a path, as far as it exists.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path || !errors.Is(err, fs.ErrNotExist) {
		return path
	}
	parent = realPath(parent)
	target, err := os.Readlink(path) // of a link to a file that is yet to be written
	if err != nil {
		return filepath.Join(parent, filepath.Base(path))
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	if target == path {
		return path
	}
	return realPath(target)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
