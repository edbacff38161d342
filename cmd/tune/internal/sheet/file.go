package sheet

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A File is CSV or a workbook. Its content tells which.
type File struct {
	io.ReadCloser
	// Part is what followed the file's name after a #: one of a workbook's sheets.
	Part string

	mayNameColumn bool // in the part, after any sheet
}

// Locate reads FILE or FILE#part. Both may hold a #: the file's name is the longest that exists.
// If none does, the whole reference is the path.
func Locate(reference string) (path, part string) {
	for end := len(reference); end > 0; end = strings.LastIndex(reference[:end], "#") {
		if _, err := os.Stat(reference[:end]); err == nil {
			return reference[:end], strings.TrimPrefix(reference[end:], "#")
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

// binaryWithin is how many bytes are searched for a zero, which binary files and UTF-16 soon have.
const binaryWithin = 200

func openCSV(decoded io.Reader, s search) (*grid, error) {
	content := bufio.NewReaderSize(decoded, longestRow)
	peeked, err := content.Peek(longestRow)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head := string(peeked)
	if strings.Contains(head[:min(len(head), binaryWithin)], "\x00") {
		return nil, errors.New(`it is not CSV in UTF-8, or in UTF-16 with a byte-order mark: save it as "CSV UTF-8"`)
	}
	lines := strings.SplitAfterN(head, "\n", firstRows+1) // and the rest
	found, delimiter := findDelimiter(lines[:min(len(lines), firstRows)], s)
	if found.count == 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
		const noHeader = "no row names the columns %s (the first is %q)"
		return nil, fmt.Errorf(noHeader, s.wanted, text.Clip(first, quotedLine))
	}
	for _, line := range lines[:found.index] {
		_, _ = content.Discard(len(line)) // these bytes are buffered
	}
	g := &grid{
		rowReader: newRecords(content, delimiter, found.index),
		delimiter: delimiter,
		notation:  notation{semicolons: delimiter == ';'},
	}
	return g, g.readHeader(found.lower)
}

// findDelimiter chooses the one that gives the best header.
func findDelimiter(lines []string, s search) (best header, chosen rune) {
	for _, delimiter := range ",;\t|" {
		rows := make([][]string, len(lines))
		for i, line := range lines {
			rows[i], _ = newCSV(strings.NewReader(line), delimiter).Read() // a line that cannot be read has no cells
		}
		if found := s.find(rows); found.beats(best) {
			best, chosen = found, delimiter
		}
	}
	return best, chosen
}
