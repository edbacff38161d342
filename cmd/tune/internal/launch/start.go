package launch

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
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// storageVariable is tune's own, and may hold a password. No process that tune starts inherits it.
const storageVariable = "TUNE_STORAGE"

// withoutVariables removes the named variables from an environment.
func withoutVariables(env []string, names ...string) []string {
	return slices.DeleteFunc(env, func(variable string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return isNamed(variable, name) })
	})
}

// isNamed reports whether a NAME=VALUE or NAME has the given name. On Windows, Path is PATH.
func isNamed(variable, name string) bool {
	its, _, _ := strings.Cut(variable, "=")
	return its == name || runtime.GOOS == "windows" && strings.EqualFold(its, name)
}

// resolve finds a path as the job's processes do.
func (j Job) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(j.Dir, path)
}

// command makes the process for a step's words.
func (j Job) command(words []string) *exec.Cmd {
	cmd := &exec.Cmd{Args: words, Dir: j.Dir}
	cmd.Env = j.environment(cmd.Environ())
	cmd.Path, cmd.Err = j.LookPath(words[0])
	return cmd
}

// environment applies the job's variables to the inherited ones.
func (j Job) environment(inherited []string) []string {
	// Python holds back its output to a pipe, and with it a learning curve. The last value of a name counts.
	env := append([]string{"PYTHONUNBUFFERED=1"}, inherited...)
	for _, variable := range j.Env {
		name, _, isSet := strings.Cut(variable, "=")
		env = withoutVariables(env, name)
		if isSet {
			env = append(env, variable)
		}
	}
	return env
}

// LookPath finds a program as the job's steps do: on the job's own PATH, and then on tune's.
func (j Job) LookPath(program string) (string, error) {
	if filepath.Base(program) != program {
		return program, nil
	}
	for _, dir := range filepath.SplitList(j.ownPath()) {
		if found, err := exec.LookPath(filepath.Join(j.resolve(dir), program)); err == nil {
			return found, nil
		}
	}
	return exec.LookPath(program)
}

func (j Job) ownPath() string {
	for _, variable := range slices.Backward(j.Env) {
		if isNamed(variable, "PATH") {
			_, value, _ := strings.Cut(variable, "=")
			return value
		}
	}
	return ""
}

// whyNotStarted looks into why a program did not start, since the system's own errors mislead.
func (j Job) whyNotStarted(cmd *exec.Cmd, err error) string {
	name := cmd.Args[0]
	_, dirErr := os.Stat(j.Dir)
	firstLine, openErr := readFirstLine(j.resolve(cmp.Or(cmd.Path, name)))
	interpreter, isScript := strings.CutPrefix(firstLine, "#!")
	switch {
	case dirErr != nil:
		return fmt.Sprintf("the working directory %s does not exist", j.Dir)
	case openErr != nil && strings.Contains(name, " ") && len(cmd.Args) == 1:
		return "the whole command is one word: remove the quotes around it"
	case errors.Is(err, exec.ErrNotFound) && openErr == nil:
		return fmt.Sprintf("it is not on the PATH: write ./%s", name)
	case errors.Is(err, exec.ErrNotFound):
		return "it is not on the PATH"
	case errors.Is(openErr, fs.ErrNotExist):
		return fmt.Sprintf("there is no such file in %s", j.Dir)
	case errors.Is(err, fs.ErrPermission):
		return "it is not executable: chmod +x it, or name its interpreter before it"
	case errors.Is(err, syscall.ENOEXEC):
		return "it is no program for this machine, and has no #! line: name its interpreter before it"
	case errors.Is(err, fs.ErrNotExist) && strings.HasSuffix(firstLine, "\r\n"):
		return "its #! line ends with a carriage return: save the file with Unix line endings"
	case errors.Is(err, fs.ErrNotExist) && isScript:
		return fmt.Sprintf("its interpreter %s does not exist", strings.TrimSpace(interpreter))
	case errors.Is(err, syscall.E2BIG):
		return "its arguments are too long: pass the parameters in {trial.params} or in a template"
	default:
		return err.Error()
	}
}

// readFirstLine fails only if the file cannot be opened.
func readFirstLine(path string) (string, error) {
	const longestLine = 256 // what Linux reads of a #! line
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, longestLine)).ReadString('\n')
	return line, nil
}
