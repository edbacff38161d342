package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"strings"
)

// A File is CSV or a workbook. Its content tells which.
type File struct {
	io.ReadCloser
	// Part is what followed the file's name after a #: one of a workbook's sheets.
	Part string

	mayNameColumn bool // in the part, after any sheet
}

// Splits yields each way to read a reference as NAME or NAME#part, the longest name first. Both may hold a #.
func Splits(reference string) iter.Seq2[string, string] {
	return func(yield func(name, part string) bool) {
		for end := len(reference); end > 0; end = strings.LastIndex(reference[:end], "#") {
			if !yield(reference[:end], strings.TrimPrefix(reference[end:], "#")) {
				return
			}
		}
	}
}

// Locate reads FILE or FILE#part, with the longest name that exists. If none does, the whole reference is the path.
func Locate(reference string) (path, part string) {
	for path, part := range Splits(reference) {
		if _, err := os.Stat(path); err == nil {
			return path, part
		}
	}
	return reference, ""
}

// Open opens FILE or FILE#part.
func Open(reference string) (File, error) {
	path, part := Locate(reference)
	file, err := os.Open(path)
	return File{ReadCloser: file, Part: part}, err
}

// Buffered reads the file to its end, and returns it to be read again from memory.
func (f File) Buffered() (again File, content []byte, err error) {
	content, err = io.ReadAll(&limited{from: f})
	f.ReadCloser = io.NopCloser(bytes.NewReader(content))
	return f, content, err
}

// How the kinds of binary files start.
const (
	// SQLiteMagic is how a SQLite file starts.
	SQLiteMagic = "SQLite format 3\x00"
	zipMagic    = "PK\x03\x04"
	// compoundMagic starts Microsoft's older container, which holds encrypted workbooks too.
	compoundMagic = "\xd0\xcf\x11\xe0"
)

// openGrid reads a sheet up to its header. A file that is too large is refused at once if its size is known,
// and else on passing the limit.
func (f File) openGrid(s search) (*grid, error) {
	if file, ok := f.ReadCloser.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > largestFile {
			return nil, errTooLarge
		}
	}
	content := bufio.NewReader(&limited{from: f})
	start, err := content.Peek(len(SQLiteMagic))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch {
	case bytes.HasPrefix(start, []byte(SQLiteMagic)):
		return nil, errors.New("it is a SQLite file, which cannot be read from a pipe: give tune import its path")
	case bytes.HasPrefix(start, []byte(compoundMagic)):
		return nil, errors.New("it is an old .xls file, or has a password: save it as .xlsx, without a password")
	case bytes.HasPrefix(start, []byte(zipMagic)):
		return f.openWorksheet(content, s)
	case f.Part != "" && !f.mayNameColumn:
		return nil, errors.New("it is not a workbook, so it has no sheets to choose from after a #")
	}
	g, err := openCSV(decode(content), s)
	if err != nil {
		return nil, err
	}
	g.chosenColumn = f.Part
	return g, nil
}
