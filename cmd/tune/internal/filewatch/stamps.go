package filewatch

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A stamp changes whenever a file is written, and costs next to nothing. It is empty if there is no such file.
type stamp string

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return stamp(fmt.Sprint(info.Size(), info.ModTime().UnixNano(), inodeChange(info)))
}

// Stamps are those of the named files at one time, by name.
type Stamps map[string]stamp

// Written lists the files that exist, and have been written since the stamps were taken.
func (w *Watch) Written(since Stamps) []File {
	return slices.DeleteFunc(slices.Clone(w.files), func(file File) bool {
		now := stampOf(file.Path)
		return now == "" || now == since[file.Name]
	})
}

// Stamps takes those of the files as they are now.
func (w *Watch) Stamps() Stamps {
	at := Stamps{}
	for _, file := range w.files {
		at[file.Name] = stampOf(file.Path)
	}
	return at
}

// largestTree bounds the time that a look at the working directory takes, to some tens of milliseconds.
const largestTree = 10_000

// Tree takes the stamps of the files under the working directory, by path. It leaves out tune's own, git's and those
// of the role Output. It is nil if there are too many.
func (w *Watch) Tree() Stamps {
	stamps := Stamps{}
	_ = filepath.WalkDir(w.dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		isLeftOut := err != nil || entry.Name() == ".git" || w.isOwn(path)
		switch {
		case len(stamps) > largestTree:
			stamps = nil
			return fs.SkipAll
		case !isLeftOut:
			stamps[path] = stampOf(path)
		case entry != nil && entry.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	for _, file := range w.files {
		if file.Role == Output {
			delete(stamps, file.Path)
		}
	}
	return stamps
}

func (w *Watch) isOwn(path string) bool {
	return slices.ContainsFunc(w.own, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
}
