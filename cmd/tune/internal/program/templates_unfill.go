package program

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A run's folder is kept, so its templates hold the values of {env.NAME} only while it runs. Their texts without
// the values are noted in the folder beforehand, so that another process can put them back if this one is killed.

// unfilledName is the file that holds those texts, by their paths from the folder.
const unfilledName = ".unfilled.json"

// noteUnfilled must come before the templates are written.
func (p Program) noteUnfilled(dir string, run expander) error {
	texts := map[string][]byte{}
	for source, template := range p.texts {
		destination, active := run.text(p.Templates[source])
		relative, isOwn := within(dir, p.path(destination))
		if active && p.holdsVariables(source) && isOwn {
			texts[relative] = []byte(run.withVariables(unfilled).file(template.text))
		}
	}
	if len(texts) == 0 {
		return nil
	}
	note, _ := json.Marshal(texts) // bytes always encode
	return os.WriteFile(filepath.Join(dir, unfilledName), note, privateMode)
}

// unfill takes the values of {env.NAME} out of the templates in a run's folder.
func unfill(dir string) error {
	notePath := filepath.Join(dir, unfilledName)
	note, err := os.ReadFile(notePath)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var texts map[string][]byte
	_ = json.Unmarshal(note, &texts) // if the note was cut short, no template was written
	var errs []error
	for relative, text := range texts {
		err := os.WriteFile(filepath.Join(dir, relative), text, privateMode)
		if !errors.Is(err, fs.ErrNotExist) {
			errs = append(errs, err)
		}
	}
	return errors.Join(append(errs, os.Remove(notePath))...)
}

// unfillWithRepeats is unfill for a folder that may hold those of a trial's repeats and workloads.
func unfillWithRepeats(dir string) error {
	errs := []error{unfill(dir)}
	for _, folders := range []string{repeatPrefix + "*/", workloadPrefix + "*/", repeatPrefix + "*/*/"} {
		notes, _ := fs.Glob(os.DirFS(dir), folders+unfilledName) // the pattern is well formed
		for _, note := range notes {
			errs = append(errs, unfill(filepath.Join(dir, filepath.Dir(note))))
		}
	}
	return errors.Join(errs...)
}
