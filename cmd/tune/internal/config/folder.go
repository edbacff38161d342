package config

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tune/tune/storage"
)

const (
	// longestName is how many bytes common file systems allow in a name.
	longestName = 255
	// keptLetters is how much of a study's name starts a folder's name that ends with a digest.
	keptLetters = 12
	// digestBytes is how much of that digest is kept: enough that no two names meet by chance.
	digestBytes = 12
)

// SpoolName is the folder, within a study's, for the results that its storage did not take.
const SpoolName = "unstored"

// FolderOf is where a study's trials have their folders: beside a SQLite file, or else beside the configuration.
// A study in memory has none.
func (c *Campaign) FolderOf(study string) string {
	switch {
	case c.Storage == "":
		return ""
	case storage.IsURL(c.Storage):
		return studyFolder(filepath.Join(c.Dir, "tune-trials"), study)
	default:
		file, _ := filepath.Abs(c.Storage) // the working directory was read for Dir already
		return studyFolder(file+"-trials", study)
	}
}

// IsFolderOf reports whether a path ends in the name that a study's folder has there.
func IsFolderOf(study, path string) bool {
	return filepath.IsAbs(path) && studyFolder(filepath.Dir(path), study) == path
}

// studyFolder is the folder that a study has to itself within parent.
func studyFolder(parent, study string) string {
	return filepath.Join(parent, folderName(os.DirFS(parent), study))
}

// folderName is the study's name with URL escapes. Where that cannot name a folder, or leads to the folder of
// another spelling, as on a file system that ignores case, it is the name's start and its digest.
func folderName(parent fs.FS, study string) string {
	plain := url.PathEscape(study)
	if strings.Trim(plain, ".") == "" {
		plain = strings.ReplaceAll(plain, ".", "%2E")
	}
	start := url.PathEscape(fmt.Sprintf("%.*s", keptLetters, study))
	digest := sha256.Sum256([]byte(study))
	// No escaped name has a percent sign before a dash. Windows allows no colon.
	digested := fmt.Sprintf("%s%%-%x", strings.ReplaceAll(start, ":", "%3A"), digest[:digestBytes])

	canName := len(plain) <= longestName && filepath.IsLocal(plain)
	if !canName || exists(parent, digested) || takenByOther(parent, plain) {
		return digested
	}
	return plain
}

func exists(parent fs.FS, name string) bool {
	_, err := fs.Stat(parent, name)
	return err == nil
}

// takenByOther reports whether a name leads to something that is listed under another.
func takenByOther(parent fs.FS, name string) bool {
	if !exists(parent, name) {
		return false
	}
	listed, err := fs.ReadDir(parent, ".")
	return err == nil && !slices.ContainsFunc(listed, func(e fs.DirEntry) bool { return e.Name() == name })
}
