package runner

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/bayesopt"
)

const paramsName = "params.json"

// filling gives the placeholders of a run whose folder is dir.
func (p Program) filling(params []bayesopt.Spec, run bayesopt.Run, dir string) filling {
	slot := strconv.Itoa(run.Worker)
	if run.Worker < len(p.Slots) {
		slot = p.Slots[run.Worker]
	}
	return p.fill(params, run.Point, map[string]string{
		"slot": slot, "trial.number": strconv.Itoa(run.Trial), "trial.seed": strconv.Itoa(run.Seed),
		"trial.dir": dir, "trial.params": filepath.Join(dir, paramsName),
	})
}

func (p Program) job(f filling) (j job, err error) {
	j = job{Dir: p.Dir, Steps: p.steps(), Timeout: p.Timeout}
	for i, s := range j.Steps {
		if j.Steps[i].Words, err = f.words(s.Words); err != nil {
			return j, err
		}
		if len(j.Steps[i].Words) == 0 {
			return j, fmt.Errorf("no word of the %s is left for this setting", s.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		if value, active := f.text(p.Env[name]); active {
			name += "=" + value
		}
		j.Env = append(j.Env, name)
	}
	return j, nil
}

// CommandLine is a trial's command, ready to paste into a shell in the working directory, or empty if there is
// none. It also returns the variables that it needs, and does not show.
func (p Program) CommandLine(params []bayesopt.Spec, t bayesopt.Trial) (line string, unset []string) {
	p, dir := p.public(), p.trialDir(t.Number)
	f := p.filling(params, bayesopt.Run{Trial: t.Number, Point: t.Point, Seed: t.Seed}, dir)
	j, err := p.job(f)
	if err != nil || p.Command == nil {
		return "", nil
	}
	for _, source := range slices.Sorted(maps.Keys(p.Templates)) { // later trials have written over a shared destination
		if destination, active := f.text(p.Templates[source]); active && isReused(p.Templates[source]) {
			line += Join([]string{"cp", keptCopy(dir, source), destination}) + " && "
		}
	}
	return line + j.String(), p.Withheld
}

// isReused reports whether later trials write to a template's destination too.
func isReused(destination string) bool { return !strings.Contains(destination, "{trial.") }

func keptCopy(dir, source string) string { return filepath.Join(dir, "filled-"+url.PathEscape(source)) }

// String writes the job as a line of shell, without its verify step.
func (j job) String() (line string) {
	var variables string
	for _, variable := range j.Env {
		if name := assignment.FindString(variable); name != "" {
			variables += name + Join([]string{variable[len(name):]}) + " "
		} else if strings.Contains(variable, "=") {
			variables += "env " + Join([]string{variable}) + " "
		}
	}
	for _, s := range j.Steps {
		if line += variables + Join(s.Words); s.Name == mainStep {
			break
		}
		line += " && "
	}
	return line
}

// freshDir makes an empty folder. One that is there already, from a run that was cut short, is moved aside:
// the program must not pick up its files, and the user may want them.
func freshDir(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return err
		}
		if err := os.Rename(dir, fmt.Sprintf("%s.earlier-%d", dir, attempt)); err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

// writeFiles writes the parameters' file and the templates.
func (p Program) writeFiles(f filling, point bayesopt.Point, dir string) error {
	if err := os.WriteFile(filepath.Join(dir, paramsName), append(PointJSON(f.params, point), '\n'), 0o666); err != nil {
		return err
	}
	for source, destination := range p.Templates {
		info, err := os.Stat(p.path(source))
		if err != nil {
			return err
		}
		template, err := os.ReadFile(p.path(source))
		if err != nil {
			return err
		}
		filled, active := f.text(destination)
		if !active {
			continue
		}
		content := []byte(f.file(string(template)))
		if isReused(destination) {
			if err := p.keepOriginal(filled, content); err != nil {
				return err
			}
		}
		for _, path := range []string{keptCopy(dir, source), p.path(filled)} {
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(path, content, info.Mode().Perm()|0o200); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepOriginal saves what a template's destination holds, unless the study wrote it, and notes what it writes next.
func (p Program) keepOriginal(destination string, next []byte) error {
	note := filepath.Join(p.Folder, ".written-"+digest([]byte(destination)))
	last, _ := os.ReadFile(note) // there is none at first
	content, err := os.ReadFile(p.path(destination))
	if err == nil && digest(content) != string(last) {
		err = os.WriteFile(filepath.Join(p.Folder, "original-"+digest(content)+"-"+filepath.Base(destination)), content, 0o600)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.WriteFile(note, []byte(digest(next)), 0o600)
}

func digest(content []byte) string { return fmt.Sprintf("%.4x", sha256.Sum256(content)) }

// PointJSON writes a setting with its parameters in order, and each number as the program gets it.
// Values of former parameters come last.
func PointJSON(params []bayesopt.Spec, point bayesopt.Point) json.RawMessage {
	object, rest := []byte{'{'}, maps.Clone(point)
	add := func(spec bayesopt.Spec) {
		value, active := rest[spec.Name]
		if delete(rest, spec.Name); !active {
			return
		}
		name, _ := json.Marshal(spec.Name)
		literal := []byte(spec.Format(value))
		if _, isText := value.(string); isText || !json.Valid(literal) {
			literal, _ = json.Marshal(value)
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(append(append(object, name...), ':'), literal...)
	}
	for _, spec := range params {
		add(spec)
	}
	for _, name := range slices.Sorted(maps.Keys(rest)) {
		add(bayesopt.Spec{Name: name})
	}
	return append(object, '}')
}
