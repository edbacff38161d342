package program

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
	"github.com/tune/tune/cmd/tune/internal/text"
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

func writeParams(dir string, params []bayesopt.Spec, point bayesopt.Point) error {
	content := append(PointJSON(params, point), '\n')
	return os.WriteFile(filepath.Join(dir, paramsName), content, fileMode)
}

// writeTemplates writes each template to its destination, and keeps a copy in keptDir for the pasted
// command, which the second expander gives.
func (p Program) writeTemplates(dir, keptDir string, run, pasted expander) error {
	for source, template := range p.texts {
		destination, active := run.text(p.Templates[source])
		if !active {
			continue
		}
		path := p.path(destination)
		content := run.file(template.text)
		if !isWithin(dir, path) {
			if err := p.keepOriginal(path, content); err != nil {
				return err
			}
		}
		err := errors.Join(
			template.write(path, content),
			template.write(keptCopy(keptDir, run.workload, source), pasted.file(template.text)),
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t template) write(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), folderMode); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), t.mode|ownerWrites)
}

// within gives a path as it is from a folder, if it lies in that.
func within(dir, path string) (relative string, ok bool) {
	relative, err := filepath.Rel(dir, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func isWithin(dir, path string) bool {
	_, ok := within(dir, path)
	return ok
}

// keepOriginal saves what a template's destination holds, unless the study wrote it, and notes what it writes next.
func (p Program) keepOriginal(path, next string) error {
	note := filepath.Join(p.Folder, ".written-"+text.Digest(p.shortName(path)))
	lastWritten, _ := os.ReadFile(note) // there is none at first
	content, err := os.ReadFile(path)
	held := text.Digest(string(content))
	if err == nil && held != string(lastWritten) {
		original := filepath.Join(p.Folder, OriginalPrefix+held+"-"+filepath.Base(path))
		err = os.WriteFile(original, content, privateMode)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(note, []byte(text.Digest(next)), privateMode)
}

// PointJSON writes a setting with its parameters in order, and each number as the program gets it.
// Values of former parameters come last.
func PointJSON(params []bayesopt.Spec, point bayesopt.Point) json.RawMessage {
	var members []string
	former := maps.Clone(point)
	for _, spec := range params {
		if value, active := point[spec.Name]; active {
			members = append(members, jsonMember(spec, value))
		}
		delete(former, spec.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(former)) {
		members = append(members, jsonMember(bayesopt.Spec{Name: name}, former[name]))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func jsonMember(spec bayesopt.Spec, value any) string {
	name, _ := json.Marshal(spec.Name) // a text always encodes
	return string(name) + ":" + string(spec.JSON(value))
}
