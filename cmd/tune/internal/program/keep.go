package program

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/tree"
)

// removalNote stands in a folder in place of the files that Keep has had removed.
const (
	removalNote = "files-removed.txt"
	removalText = "tune has removed this run's files, as `keep` asks. The log stays.\n"
)

// FilesRemoved reports whether Keep has had a trial's files removed.
func (p Program) FilesRemoved(trial int) bool {
	return p.Folder != "" && exists(filepath.Join(p.trialFolder(trial), removalNote))
}

// alwaysStays reports whether a name in a run's folder is the log, or what the pasted command reads.
func alwaysStays(name string) bool {
	return name == logName || name == paramsName || name == removalNote || strings.HasPrefix(name, keptCopyPrefix)
}

// runFolders names the folder of a trial, and those of its earlier runs, within the study's.
func (p Program) runFolders(trial int) []string {
	names := []string{strconv.Itoa(trial)}
	for {
		next := earlierFolder(names[0], len(names))
		if !exists(filepath.Join(p.Folder, next)) {
			return names
		}
		names = append(names, next)
	}
}

// RemoveFiles removes what a trial's runs have left, but for what always stays.
//
// mayRemove has the last word. It is asked once a folder is open, so if the trial starts again after that,
// the removal goes with the folder that is moved aside, and the new one is safe.
func (p Program) RemoveFiles(trial int, mayRemove func() bool) error {
	var errs []error
	for _, name := range p.runFolders(trial) {
		errs = append(errs, removeFiles(p.Folder, name, mayRemove))
	}
	return errors.Join(errs...)
}

func removeFiles(parentPath, name string, mayRemove func() bool) error {
	parent, err := os.OpenRoot(parentPath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer parent.Close()
	folder, err := tree.Open(parent, name)
	if folder == nil {
		return err
	}
	defer folder.Close()

	names, err := tree.List(folder)
	names = slices.DeleteFunc(names, alwaysStays)
	if err != nil || len(names) == 0 || !mayRemove() {
		return err
	}
	err = tree.Remove(folder, names...) // first, as the disk may be full
	return errors.Join(err, folder.WriteFile(removalNote, []byte(removalText), fileMode))
}

// clearAside removes the files of a run that is no trial.
func (r *Runner) clearAside(dir string) {
	if err := removeFiles(filepath.Dir(dir), filepath.Base(dir), func() bool { return true }); err != nil {
		r.notef("some files in %s could not be removed: %v", dir, err)
	}
}
