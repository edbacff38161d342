package launch

import (
	"cmp"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A process is a step that has started.
type process struct {
	cmd   *exec.Cmd
	began time.Time
	// account is a job object for this step alone. Windows adds no child's time to that of its parent, and a
	// program may leave all its work to one, as the python.exe of a virtual environment does.
	account windows.Handle
}

// launch starts a step.
func (g *group) launch(cmd *exec.Cmd, _ startMode) (process, error) {
	account, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return process{}, err
	}
	began, err := startIn(cmd, g.job, account)
	if err != nil {
		_ = windows.CloseHandle(account)
		return process{}, err
	}
	return process{cmd: cmd, began: began, account: account}, nil
}

// startIn starts a process suspended, so that it is in the job objects before it can start another. Each of those
// is nested in the one before it.
func startIn(cmd *exec.Cmd, jobs ...windows.Handle) (began time.Time, err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}
	if err := cmd.Start(); err != nil {
		return time.Time{}, err
	}
	began, err = resumeIn(cmd.Process, jobs)
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return began, err
}

func resumeIn(suspended *os.Process, jobs []windows.Handle) (began time.Time, err error) {
	for _, job := range jobs {
		if err := assign(suspended, job); err != nil {
			return time.Time{}, err
		}
	}
	thread, err := openThread(uint32(suspended.Pid))
	if err != nil {
		return time.Time{}, err
	}
	defer windows.CloseHandle(thread)
	began = time.Now()
	_, err = windows.ResumeThread(thread)
	return began, err
}

func assign(p *os.Process, job windows.Handle) error {
	var assignErr error
	err := p.WithHandle(func(handle uintptr) {
		assignErr = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	})
	return cmp.Or(err, assignErr)
}

// openThread finds the only thread of a process that has not run yet. os/exec does not keep its handle.
func openThread(pid uint32) (windows.Handle, error) {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(snapshot)
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(snapshot, &entry); err == nil; err = windows.Thread32Next(snapshot, &entry) {
		if entry.OwnerProcessID == pid {
			return windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, entry.ThreadID)
		}
	}
	return 0, err
}

func (p process) wait() exit {
	defer windows.CloseHandle(p.account)
	err := p.cmd.Wait()
	e := exit{at: time.Now(), err: err}
	if state := p.cmd.ProcessState; state != nil {
		e.cpuTime = max(state.UserTime()+state.SystemTime(), cpuTimeOf(p.account)) // Wine keeps no account
	}
	return e
}

// cpuTimeOf is what the processes of a job object have used, or 0 if that is not known.
func cpuTimeOf(job windows.Handle) time.Duration {
	const tick = 100 * time.Nanosecond
	var account struct { // JOBOBJECT_BASIC_ACCOUNTING_INFORMATION
		userTicks, kernelTicks int64
		_                      [2]int64  // the times of the current period
		_                      [4]uint32 // the counts of page faults and processes
	}
	defer pin(&account).Unpin()
	_ = windows.QueryInformationJobObject(job, windows.JobObjectBasicAccountingInformation,
		uintptr(unsafe.Pointer(&account)), uint32(unsafe.Sizeof(account)), nil)
	return time.Duration(account.userTicks+account.kernelTicks) * tick
}
