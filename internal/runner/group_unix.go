//go:build unix

package runner

import (
	"fmt"
	"io"
	"os/exec"
	"os/signal"
	"syscall"
)

// A group is a process group that cannot outlive tune. Its leader is a keeper, which does nothing but wait
// for a pipe from tune to close, and then signals the group. The pipe closes however tune ends.
type group struct {
	keeper   *exec.Cmd
	lifeline io.WriteCloser
	// The step that runs may make itself the leader of another group, as timeout(1) does.
	step int
}

const keeperScript = `trap '' HUP INT TERM; while read -r pid; do step=$pid; done; kill -$0 ${step:+-$step} 0`

// newGroup starts a keeper that sends the given signal if tune dies.
func newGroup(last syscall.Signal) (g *group, err error) {
	// A trial is in the terminal's background, where a prompt for a password would stop it for good.
	// It inherits that these are ignored, and gets an error instead.
	signal.Ignore(syscall.SIGTTIN, syscall.SIGTTOU)
	g = &group{keeper: exec.Command("/bin/sh", "-c", keeperScript, fmt.Sprint(int(last)))} //nolint:noctx // it must outlive any context
	g.keeper.SysProcAttr, g.keeper.Env, g.keeper.Dir = &syscall.SysProcAttr{Setpgid: true}, []string{}, "/"
	if g.lifeline, err = g.keeper.StdinPipe(); err == nil {
		err = g.keeper.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot start the process that cleans up after a trial: %w", err)
	}
	return g, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.keeper.Process.Pid}
	if err := cmd.Start(); err != nil {
		return err
	}
	g.step = cmd.Process.Pid
	_, _ = fmt.Fprintln(g.lifeline, cmd.Process.Pid)
	return nil
}

func (g *group) signal(signal syscall.Signal) {
	if g.step != 0 {
		_ = syscall.Kill(-g.step, signal)
	}
	_ = syscall.Kill(-g.keeper.Process.Pid, signal)
}

func (g *group) close() {
	g.signal(syscall.SIGKILL)
	_ = g.keeper.Wait()
}
