//go:build unix

package launch

import (
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A daemon, which is a process in a session of its own, is left alone if a step other than the command has started
// it, as pg_ctl does. An orphan does not show where it came from. So each of those steps runs under a reaper: a process
// that adopts the step's orphans, and lasts as long as they do. The command's orphans fall to the supervisor.

// reapers holds the ids of the supervisor's reapers, those of earlier jobs included.
var reapers sync.Map

func isReaper(pid int) bool {
	_, found := reapers.Load(pid)
	return found
}

// jobProcesses lists the supervisor's descendants that must end with the job.
func jobProcesses() []relative {
	ownSession, _ := unix.Getsid(0) // it cannot fail for the caller
	underReaper := map[int]bool{}
	var found []relative
	for _, r := range descendants(os.Getpid()) {
		underReaper[r.pid] = isReaper(r.parent) || underReaper[r.parent]
		isSpared := isReaper(r.pid) || underReaper[r.pid] && !isInSession(r.pid, ownSession)
		if !isSpared {
			found = append(found, r)
		}
	}
	return found
}

// daemons lists the processes that the reapers have adopted. Between jobs, those are all daemons.
func daemons() (ids []int) {
	for _, r := range descendants(os.Getpid()) {
		if isReaper(r.parent) && !r.zombie {
			ids = append(ids, r.pid)
		}
	}
	return ids
}

func isInSession(pid, session int) bool {
	its, err := unix.Getsid(pid)
	return err == nil && its == session
}

// waitForReaper waits for a reaper's report on its step, and meanwhile reaps the orphans that end.
func waitForReaper(reports io.ReadCloser) exit {
	defer reports.Close()
	childEnded := make(chan os.Signal, 1)
	signal.Notify(childEnded, syscall.SIGCHLD)
	defer signal.Stop(childEnded)

	reported := make(chan error)
	go func() { reported <- readStatus(reports) }()
	for {
		reapEnded()
		select {
		case err := <-reported:
			return exit{at: time.Now(), err: err}
		case <-childEnded:
		}
	}
}

func readStatus(reports io.Reader) error {
	status, err := readNumber(reports)
	if err != nil {
		return fmt.Errorf("its parent process was killed: %w", err)
	}
	return statusError(syscall.WaitStatus(status))
}

// readNumber reads what the stub's function tell has written.
func readNumber(from io.Reader) (int, error) {
	var number int32
	err := binary.Read(from, binary.NativeEndian, &number)
	return int(number), err
}
