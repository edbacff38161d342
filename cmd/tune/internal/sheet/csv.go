package sheet

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// This file finds the delimiter and the header of a CSV file. csv_records.go reads its rows.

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
