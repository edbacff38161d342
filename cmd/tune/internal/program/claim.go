package program

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// Runs are kept apart by locks on files in the working directory. They hold between all the processes that use
// it, whatever their study, and the system frees them when a process dies.

const (
	locksFolder = ".tune-locks"
	// lockPause is how often a run that waits looks again.
	lockPause = 5 * time.Millisecond
	// longWait is one that the user would notice, and so is told of.
	longWait = time.Second
)

// A claim is what a run has to itself.
type claim struct {
	slot  int // an index into the slots
	locks []*flock.Flock
}

// claim waits until a run has what it needs. waiting is told if that takes long.
func (p Program) claim(
	ctx context.Context, n needs, params []bayesopt.Spec, run placedRun, waiting func(),
) (*claim, error) {
	defer time.AfterFunc(longWait, waiting).Stop()
	c := &claim{}
	// All take their locks in this order, so none waits for another in a circle.
	err := p.claimInFolder(ctx, c, n, run.number)
	if err == nil && len(p.writtenPaths()) > 0 {
		run.slot = c.slot
		err = p.claimPaths(ctx, c, run.dir, p.placedExpander(params, run))
	}
	if err != nil {
		c.release()
		return nil, fmt.Errorf("cannot keep the trial apart from others: %w", err)
	}
	return c, nil
}

// claimInFolder takes the locks of the working directory.
func (p Program) claimInFolder(ctx context.Context, c *claim, n needs, trial int) error {
	if n == (needs{}) {
		return nil
	}
	folderLock, err := p.folderLocks()
	if err != nil {
		return err
	}
	if n.slot {
		c.slot, err = c.take(ctx, folderLock, "slot", p.slotLock)
	}
	if n.number && err == nil {
		_, err = c.take(ctx, folderLock, fmt.Sprint("number-", trial), singleLock)
	}
	if n.turn && err == nil {
		_, err = c.take(ctx, folderLock, "turn", singleLock)
	}
	return err
}

// claimPaths takes the locks of the files that a run writes outside its folder. Those of its metrics are locked in the
// working directory too, which other hosts see.
func (p Program) claimPaths(ctx context.Context, c *claim, dir string, run expander) error {
	var names []string
	for _, spelling := range p.metricPaths() {
		if path, isOutside := p.outsidePath(spelling, dir, run); isOutside {
			names = append(names, "file-"+text.Digest(p.shortName(path)))
		}
	}
	for _, name := range xslices.Union(names) {
		folderLock, err := p.folderLocks()
		if err != nil {
			return err
		}
		if _, err := c.take(ctx, folderLock, name, singleLock); err != nil {
			return err
		}
	}
	return c.takeDestinations(ctx, p.sharedDestinations(dir, run))
}

// folderLocks returns the maker of the working directory's locks.
func (p Program) folderLocks() (lockMaker, error) {
	folder, err := p.makeLocksFolder()
	return func(name string) (*flock.Flock, error) {
		return flock.New(filepath.Join(folder, name), flock.SetPermissions(fileMode)), nil
	}, err
}

func (p Program) makeLocksFolder() (string, error) {
	folder := filepath.Join(p.Dir, locksFolder)
	err := os.MkdirAll(folder, folderMode)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) { // then the trials share no file there
		folder = filepath.Join(filepath.Dir(p.Folder), locksFolder)
		err = os.MkdirAll(folder, folderMode)
	}
	if err != nil {
		return "", err
	}
	ignoreInGit(folder)
	return folder, nil
}

// ignoreInGit keeps a folder out of the user's commits.
func ignoreInGit(folder string) {
	path := filepath.Join(folder, ".gitignore")
	if _, err := os.Stat(path); err != nil {
		_ = os.WriteFile(path, []byte("*\n"), fileMode) // the locks work without it
	}
}

// slotLock names the lock of a slot, if there is such a slot. A value that is listed twice has two.
func (p Program) slotLock(i int) (name string, exists bool) {
	if p.Slots != nil && i >= len(p.Slots) {
		return "", false
	}
	earlier := 0
	for _, slot := range p.Slots[:min(i, len(p.Slots))] {
		if slot == p.Slots[i] {
			earlier++
		}
	}
	return fmt.Sprintf("-%s-%d", text.Digest(p.slot(i)), earlier), true
}

// slot is the value of {slot}.
func (p Program) slot(i int) string {
	if i < len(p.Slots) {
		return p.Slots[i]
	}
	return strconv.Itoa(i)
}

// singleLock names the lock of a kind that has just one.
func singleLock(i int) (name string, exists bool) { return "", i == 0 }

// A lockMaker returns the lock of a name, which is not taken yet.
type lockMaker func(name string) (*flock.Flock, error)

// take waits for the first free lock among some, and returns its index.
func (c *claim) take(
	ctx context.Context, newLock lockMaker, kind string, lockName func(int) (string, bool),
) (int, error) {
	// Whoever waits holds the queue, so that a worker which has just had the lock cannot take it straight back.
	first, _ := lockName(0)
	queue, err := newLock(kind + first + ".queue")
	if err != nil {
		return 0, err
	}
	if _, err := queue.TryLockContext(ctx, lockPause); err != nil {
		return 0, err
	}
	defer queue.Close()
	for {
		for i := 0; ; i++ {
			name, exists := lockName(i)
			if !exists {
				break
			}
			lock, err := newLock(kind + name)
			if err != nil {
				return 0, err
			}
			if taken, err := lock.TryLock(); taken || err != nil {
				c.locks = append(c.locks, lock)
				return i, err
			}
		}
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-time.After(lockPause):
		}
	}
}

func (c *claim) release() {
	for _, lock := range c.locks {
		_ = lock.Close() // it goes with the process at the latest
	}
}
