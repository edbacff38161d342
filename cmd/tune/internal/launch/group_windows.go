package launch

import (
	"os/exec"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, whose processes Windows ends when the last handle of it closes.
type group struct{ job windows.Handle }

func newGroup(syscall.Signal) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	defer pin(&limits).Unpin()
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, err
	}
	return &group{job: job}, nil
}

// pin keeps a value in its place while Windows has its address as a plain number. On a stack, it could move.
func pin(pointer any) *runtime.Pinner {
	pinner := new(runtime.Pinner)
	pinner.Pin(pointer)
	return pinner
}

// ownGroup puts a process out of the reach of the console's Ctrl-C.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func (g *group) start(cmd *exec.Cmd) error {
	_, err := startIn(cmd, g.job)
	return err
}

// signal ends the processes at once: Windows has no way to ask.
func (g *group) signal(syscall.Signal) { _ = windows.TerminateJobObject(g.job, 1) }

func (g *group) signalAll(signal syscall.Signal) { g.signal(signal) }

func (g *group) hasSurvivors() bool { return false }

// daemons gives none, as they end with the job.
func daemons() []int { return nil }

func (g *group) release() { _ = windows.CloseHandle(g.job) }

func (g *group) close(<-chan struct{}) { g.release() }
