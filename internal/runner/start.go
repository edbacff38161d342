package runner

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/tune/tune/internal/text"
)

func (j job) command(words []string) *exec.Cmd {
	cmd := &exec.Cmd{Path: words[0], Args: words, Dir: j.Dir}
	cmd.Env = append([]string{"PYTHONUNBUFFERED=1"}, cmd.Environ()...)
	cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool { return strings.HasPrefix(v, "TUNE_STORAGE=") && text.Redact(v) != v })
	path := ""
	for _, variable := range j.Env {
		if name, value, set := strings.Cut(variable, "="); set {
			if cmd.Env = append(cmd.Env, variable); name == "PATH" {
				path = value
			}
		} else {
			cmd.Env = slices.DeleteFunc(cmd.Env, func(v string) bool { return strings.HasPrefix(v, name+"=") })
		}
	}
	if filepath.Base(words[0]) != words[0] {
		return cmd
	}
	for _, dir := range filepath.SplitList(path) { // the trial's own PATH comes first
		if found, err := exec.LookPath(filepath.Join(Program{Dir: j.Dir}.path(dir), words[0])); err == nil {
			cmd.Path = found
			return cmd
		}
	}
	cmd.Path, cmd.Err = exec.LookPath(words[0])
	return cmd
}

// explainStart looks into why a program did not start, since the system's own errors mislead.
func (j job) explainStart(cmd *exec.Cmd, err error) string {
	name, firstLine := cmd.Args[0], ""
	file, openErr := os.Open(Program{Dir: j.Dir}.path(cmp.Or(cmd.Path, name)))
	if openErr == nil {
		firstLine, _ = bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
		_ = file.Close()
	}
	cause := err.Error()
	switch _, dirErr := os.Stat(j.Dir); {
	case dirErr != nil:
		cause = fmt.Sprintf("the working directory %s does not exist", j.Dir)
	case openErr != nil && strings.Contains(name, " ") && len(cmd.Args) == 1:
		cause = "the whole command is one word: remove the quotes around it"
	case errors.Is(err, exec.ErrNotFound) && openErr == nil:
		cause = fmt.Sprintf("it is not on the PATH: write ./%s", name)
	case errors.Is(err, exec.ErrNotFound):
		cause = "it is not on the PATH"
	case errors.Is(openErr, fs.ErrNotExist):
		cause = fmt.Sprintf("there is no such file in %s", j.Dir)
	case errors.Is(err, fs.ErrPermission):
		cause = "it is not executable: chmod +x it, or name its interpreter before it"
	case errors.Is(err, syscall.ENOEXEC):
		cause = "it is no program for this machine, and has no #! line: name its interpreter before it"
	case errors.Is(err, fs.ErrNotExist) && strings.HasSuffix(firstLine, "\r\n"):
		cause = "its #! line ends with a carriage return: save the file with Unix line endings"
	case errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(firstLine, "#!"):
		cause = fmt.Sprintf("its interpreter %s does not exist", strings.TrimSpace(firstLine[2:]))
	case errors.Is(err, syscall.E2BIG):
		cause = "its arguments are too long: pass the parameters in {trial.params} or in a template"
	}
	return fmt.Sprintf("cannot start %s: %s", name, cause)
}
