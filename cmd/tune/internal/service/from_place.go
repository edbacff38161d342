package service

// This file tells what a source's reference means. What exists decides that, and never how a name looks.

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/config"
	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/storage"
)

// A place is where a source is.
type place struct {
	location string // a path or a URL; empty for the campaign's own storage
	isServer bool
	part     string // a study, a workbook's sheet or a column; empty unless one was chosen
}

// sourceName is what a study stores a source under: its reference, without any password.
func sourceName(reference config.Reference) (string, error) {
	if !storage.IsURL(reference.Text) {
		return reference.Text, nil
	}
	at := onServer(reference.Text)
	name, err := storage.Public(at.location)
	if err != nil {
		return "", fmt.Errorf("the address of a server: %w", err)
	}
	if at.part != "" {
		name += "#" + at.part
	}
	return name, nil
}

// onServer reads URL#study. A # before an @ is a slip in a password, which package storage refuses without showing it.
func onServer(reference string) place {
	host := strings.LastIndex(reference, "@") + 1
	address, study, _ := strings.Cut(reference[host:], "#")
	if unescaped, err := url.PathUnescape(study); err == nil {
		study = unescaped
	}
	return place{location: reference[:host] + address, isServer: true, part: study}
}

// locate finds the one thing that a reference can mean.
func (l sourceLoader) locate(reference config.Reference) (place, error) {
	name := reference.Text
	if storage.IsURL(name) {
		return onServer(name), nil
	}
	file, hasFile := inFile(reference)
	isStudy := slices.Contains(l.studies, name)
	switch {
	case isStudy && hasFile:
		const both = "it could be a study here or a file: write %q for the study, or %q for the file"
		return place{}, fmt.Errorf(both, "#"+name, "./"+name)
	case hasFile:
		return file, nil
	case isStudy, name == l.campaign.Options.Name:
		return place{part: name}, nil
	case len(name) > 1 && name[0] == '#':
		return place{part: name[1:]}, nil
	}
	path, _, _ := strings.Cut(name, "#")
	missing := "there is no study of that name here, and no file " + reference.Path(path)
	if len(l.studies) > 0 {
		missing += "; for a study, " + text.Suggest(name, l.studies)
	}
	return place{}, errors.New(missing)
}

// inFile reads FILE or FILE#part, with the longest name that is a file's.
func inFile(reference config.Reference) (place, bool) {
	for name, part := range sheet.Splits(reference.Text) {
		if path := reference.Path(name); isFile(path) {
			return place{location: path, part: part}, true
		}
	}
	return place{}, false
}
