package program

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A template's destination or a metric's file can be reached from several working directories, so it has a lock
// for the whole host.

// hostLocksFolder is the same for all users, unlike TMPDIR.
func hostLocksFolder() string {
	if runtime.GOOS == "windows" {
		return os.Getenv("ProgramData")
	}
	return "/tmp"
}

// writtenPaths lists the templates' destinations and the metrics' files, with their placeholders.
func (p Program) writtenPaths() []string {
	return slices.AppendSeq(p.metricPaths(), maps.Values(p.Templates))
}

// outsidePath fills in a path, and reports whether that names a file outside the run's folder.
func (p Program) outsidePath(spelling, dir string, run expander) (path string, isOutside bool) {
	filled, active := run.text(spelling)
	return p.path(filled), active && !isWithin(dir, p.path(filled))
}

// sharedDestinations lists the real paths of a run's files that a run in another folder could write too.
func (p Program) sharedDestinations(dir string, run expander) []string {
	var paths []string
	for _, spelling := range p.writtenPaths() {
		path, isOutside := p.outsidePath(spelling, dir, run)
		if !isOutside {
			continue
		}
		path = realPath(path)
		// Within the working directory, a name for each trial would leave a lock's file for each.
		isPerTrial := mentions(spelling, trialNumber, trialSeed)
		if !isPerTrial || !isWithin(realPath(p.Dir), path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths) // so that no run waits for another in a circle
	return slices.Compact(paths)
}

// takeDestinations waits for the host's locks on some real paths.
func (c *claim) takeDestinations(ctx context.Context, paths []string) error {
	for _, path := range paths {
		_, err := c.take(ctx, hostLock, "tune-lock-"+text.Digest(path), singleLock)
		isReadOnly := errors.Is(err, syscall.EROFS) // in such a container, the working directory's locks must do
		if err != nil && !isReadOnly {
			return err
		}
	}
	return nil
}

// hostLock returns a lock that every user can take.
func hostLock(name string) (*flock.Flock, error) {
	path := filepath.Join(hostLocksFolder(), name)
	_, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = createForAll(path)
	}
	// Linux refuses O_CREAT on another user's file in /tmp (fs.protected_regular).
	return flock.New(path, flock.SetFlag(os.O_RDONLY)), err
}

// createForAll makes an empty file that all can read from its first moment, whatever the umask.
func createForAll(path string) error {
	const readableByAll = 0o644
	draft, err := os.CreateTemp(filepath.Dir(path), "tune-draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft.Name())
	if err := errors.Join(draft.Chmod(readableByAll), draft.Close()); err != nil {
		return err
	}
	err = os.Link(draft.Name(), path)
	if errors.Is(err, fs.ErrExist) { // another process was first
		return nil
	}
	return err
}
