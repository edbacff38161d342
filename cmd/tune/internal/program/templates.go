package program

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// This file reads a program's templates, and writes them for a run.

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

type template struct {
	text string
	mode os.FileMode
}

// ReadTemplates must come before the program is checked, stored or run. Its error is a *KeyError.
func (p *Program) ReadTemplates() error {
	p.texts = map[string]template{}
	p.Placeholders = map[string][]string{}
	for _, source := range p.sources() {
		content, err := os.ReadFile(p.path(source))
		if err != nil {
			return blame(err, "templates", source)
		}
		info, err := os.Stat(p.path(source))
		if err != nil {
			return blame(err, "templates", source)
		}
		p.texts[source] = template{text: string(content), mode: info.Mode().Perm()}
		names := xslices.Filter(bracedNames(string(content)), isBuiltin)
		p.Placeholders[source] = xslices.Union(names)
	}
	return nil
}

// FillCommand is the command of tune that calls FillVariables.
const FillCommand = "fill"

// FillVariables copies a file, with each {env.NAME} filled in.
func FillVariables(source, destination string) error {
	p := Program{Templates: map[string]string{source: destination}}
	if err := p.ReadTemplates(); err != nil {
		return err
	}
	if err := p.CheckVariables(nil); err != nil {
		return err
	}
	template := p.texts[source]
	filled := braces.ReplaceAllStringFunc(template.text, func(match string) string {
		placeholder, _ := unbraced(match)
		if name, ok := variableOf(placeholder); ok {
			return os.Getenv(name)
		}
		return match
	})
	return os.WriteFile(destination, []byte(filled), template.mode|ownerWrites)
}
