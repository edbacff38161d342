package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/tune/tune/bayesopt"
)

// The files in a run's folder.
const (
	paramsName = "params.json"
	logName    = "output.log"
	// repeatPrefix starts the folder of each repeat but the first.
	repeatPrefix = "repeat-"
	// keptCopyPrefix starts the name of each template as the pasted command needs it.
	keptCopyPrefix = "filled-"
)

// OriginalPrefix starts the name, in a study's folder, of each file of the user's that a template has overwritten.
const OriginalPrefix = "original-"

// The permissions of what tune makes, before the umask.
const (
	folderMode = 0o777
	fileMode   = 0o666
	// privateMode is for what comes from a file of the user's, which may hold secrets.
	privateMode = 0o600
	// ownerWrites is added to a template's mode, so that the next trial can replace the file.
	ownerWrites = 0o200
)

func (p Program) trialFolder(trial int) string { return filepath.Join(p.Folder, strconv.Itoa(trial)) }

// runFolder is the trial's folder or, for a further repeat or a workload, one within it.
func (p Program) runFolder(run bayesopt.Run) string {
	dir := p.trialFolder(run.Trial)
	if run.Repeat > 0 {
		dir = filepath.Join(dir, fmt.Sprint(repeatPrefix, run.Repeat+1))
	}
	return filepath.Join(dir, workloadFolder(run.Workload))
}

// AsideFolder holds the folders of Runner.EvaluateAside.
func (p Program) AsideFolder() string { return filepath.Join(p.Folder, "confirm") }

// makeFreshFolder makes an empty folder. One that is there already, from a run that was cut short, is moved aside:
// the program must not pick up its files, and the user may want them.
func makeFreshFolder(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), folderMode); err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		err := os.Mkdir(dir, folderMode)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		err = os.Rename(dir, earlierFolder(dir, attempt))
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func earlierFolder(dir string, run int) string { return fmt.Sprintf("%s.earlier-%d", dir, run) }
