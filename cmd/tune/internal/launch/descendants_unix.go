//go:build unix

package launch

import (
	"slices"
	"syscall"
	"time"
)

// A job's processes may leave its group. The supervisor finds them among its descendants, and ends them too.

// A relative is an entry in the system's table of processes.
type relative struct {
	pid, parent, group int
	zombie             bool
}

// descendants lists the processes below the given one, each after its parent.
func descendants(pid int) []relative {
	children := map[int][]relative{}
	for _, r := range processTable() {
		children[r.parent] = append(children[r.parent], r)
	}
	found := []relative{{pid: pid}}
	for i := 0; i < len(found); i++ {
		parent := found[i].pid
		found = append(found, children[parent]...)
		delete(children, parent) // the table is not read at one instant, and might hold a cycle
	}
	return found[1:]
}

// signalAll sends a signal once to each process of the job, in whichever group it is.
func (g *group) signalAll(signal syscall.Signal) {
	for _, r := range jobProcesses() {
		if r.group != g.id && r.group != g.step {
			_ = syscall.Kill(r.pid, signal)
		}
	}
	g.signal(signal)
}

// probe is the signal that only tells whether a process could be signalled.
const probe = syscall.Signal(0)

// hasSurvivors reports whether KILL would end any process of the job. The keeper does not count.
func (g *group) hasSurvivors() bool {
	return slices.ContainsFunc(jobProcesses(), func(r relative) bool {
		return r.pid != g.id && !r.zombie && syscall.Kill(r.pid, probe) == nil
	})
}

// close ends what is left of the job. A process that has left the group may be a server with data to save, so it
// gets TERM and the grace.
func (g *group) close(abandoned <-chan struct{}) {
	if g.stepHasReaper {
		g.step = 0 // the step may have made a session, and left a daemon in its group
	}
	g.release()
	began := time.Now()
	for signal := syscall.SIGTERM; signalRest(signal); signal = probe {
		if isClosed(abandoned) || time.Since(began) > grace {
			break
		}
		time.Sleep(poll)
	}
	// A process that hangs in the kernel survives even KILL, and must not hold up the campaign.
	began = time.Now()
	for signalRest(syscall.SIGKILL) && time.Since(began) < grace {
		time.Sleep(poll)
	}
}

// signalRest reaps the children that have ended, and reports whether the signal reached a living one of the job.
func signalRest(signal syscall.Signal) (reached bool) {
	if !reapEnded() {
		return false
	}
	for _, r := range jobProcesses() {
		if syscall.Kill(r.pid, signal) == nil && !r.zombie {
			reached = true
		}
	}
	return reached
}
