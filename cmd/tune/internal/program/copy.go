package program

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/tree"
)

// HasLogOf reports whether the program's folder has a log of a trial's number that was not written for another setting.
func (p Program) HasLogOf(params []bayesopt.Spec, t bayesopt.Trial) bool {
	return exists(p.LogPath(t.Number)) && p.hasFolderOf(params, t)
}

// CopyFiles copies a trial's folders to the folder of another study. Of an unfinished trial it copies only the log:
// that runs again from the start, and its templates may still hold secrets.
func (p Program) CopyFiles(ctx context.Context, t bayesopt.Trial, folder string) error {
	for _, name := range p.runFolders(t.Number) {
		if err := copyRun(ctx, filepath.Join(p.Folder, name), filepath.Join(folder, name), t.State); err != nil {
			return err
		}
	}
	return nil
}

// copyRun gives the copy its name only once it is whole. What had that name before is moved aside.
func copyRun(ctx context.Context, source, destination string, state bayesopt.State) error {
	info, err := os.Lstat(source)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || !info.IsDir() || isCopied(source, destination, state) {
		return err
	}
	draft := destination + ".copying"
	if err := errors.Join(os.RemoveAll(draft), os.MkdirAll(filepath.Dir(draft), folderMode)); err != nil {
		return err
	}
	if state.Finished() {
		err = tree.Copy(ctx, source, draft, destination)
	} else {
		err = copyLog(ctx, source, draft)
	}
	if err == nil {
		err = makeFreshFolder(destination)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return errors.Join(os.Remove(destination), os.Rename(draft, destination))
}

func copyLog(ctx context.Context, source, destination string) error {
	if err := os.Mkdir(destination, folderMode); err != nil {
		return err
	}
	log := filepath.Join(destination, logName)
	return tree.Copy(ctx, filepath.Join(source, logName), log, log)
}

// isCopied reports whether an earlier copy has brought all that this one would.
func isCopied(source, destination string, state bayesopt.State) bool {
	same := func(name string) bool {
		original, _ := os.ReadFile(filepath.Join(source, name)) // one that is missing is as good as empty
		copied, _ := os.ReadFile(filepath.Join(destination, name))
		return bytes.Equal(original, copied)
	}
	return exists(destination) && same(logName) && (!state.Finished() || same(paramsName))
}
