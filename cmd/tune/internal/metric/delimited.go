package metric

import (
	"bytes"
	"errors"
)

// delimitedTable is the format of CSV, with commas, tabs or semicolons: a header with rows below it, or rows of a
// name and its value. Other lines may come between the rows.
type delimitedTable struct {
	grid
	delimiter  byte
	isSpaced   bool   // the header has spaces after its delimiters, as a sentence would
	isPlainRow bool   // the last line was a whole row, and was read as it stood
	openRow    []byte // a row whose quoted cell goes on in the next line
}

var delimiters = []byte{',', '\t', ';'}

var errRagged = errors.New("the row has another number of cells than its header")

func (f *delimitedTable) read(l *line, found *findings) bool {
	if l.sameLayout && f.isPlainRow {
		f.readRow(l.text, found)
		f.lastLine = l.number
		return true
	}
	f.isPlainRow = false
	if l.isPiece {
		return false
	}
	if l.mayHead && len(f.openRow) == 0 && f.readNames(l, found) {
		return true
	}
	return f.width > 0 && f.readBelowHeader(l, found)
}

// readNames reads a line that has the metric's name for a cell.
func (f *delimitedTable) readNames(l *line, found *findings) bool {
	for _, delimiter := range delimiters {
		if bytes.IndexByte(l.text, delimiter) < 0 || !f.split(l.text, delimiter) {
			continue
		}
		if key := f.find(l.text, f.metric, 0); f.isPair(l.text, key) {
			m := f.readPair(withDecimalPoints(l.text, delimiter), key)
			found.add(&m)
			return true
		}
		if len(f.cells) > 1 && f.readHeader(l) {
			f.delimiter = delimiter
			f.isSpaced = isSpaced(l.text, delimiter)
			return true
		}
	}
	return false
}

// isPair reports whether a line ends with the metric's name in a given cell, its value, and perhaps a unit.
// Labels may come first, as in "[READ], Operations, 500", unless the line is a row under a header.
func (f *delimitedTable) isPair(text []byte, key int) bool {
	if key < 0 || key > 0 && f.width == len(f.cells) {
		return false
	}
	rest := f.cells[key+1:]
	hasShape := len(rest) == 1 || len(rest) == 2 && !startsValue(rest[1].of(text))
	if !hasShape || key == 0 {
		return hasShape && startsValue(rest[0].of(text))
	}
	return isPlainNumber(rest[0].of(text)) && !hasPlainNumber(text, f.cells[:key])
}

func isSpaced(text []byte, delimiter byte) bool {
	return at(text, bytes.IndexByte(text, delimiter)+1) == ' '
}

func (f *delimitedTable) readBelowHeader(l *line, found *findings) bool {
	follows := l.number == f.lastLine+1
	if f.isSpaced && !follows {
		return false
	}
	text := l.text
	if len(f.openRow) > 0 {
		text = append(append(f.openRow, ' '), text...)
		f.openRow = text[:0]
	}
	staysOpen := len(text) > len(l.text) && bytes.IndexByte(l.text, '"') < 0
	if staysOpen || !f.split(text, f.delimiter) {
		return follows && f.keepOpen(l, text, found)
	}
	switch {
	case len(f.cells) != f.width:
		if !follows || !f.isAllNumbers(text) {
			return false
		}
		found.add(&mention{err: errRagged, isRow: true})
	case !f.hasValues(text):
		if isSpaced(text, f.delimiter) == f.isSpaced && !isRule(text) { // the header of another table
			f.width = 0
		}
		return false
	case len(l.places) > 0 && !isPlainNumber(f.cells[f.columns[0]].of(text)): // as in "3,loss=0.2"
		return false
	default:
		f.readRow(withDecimalPoints(text, f.delimiter), found)
		f.isPlainRow = f.delimiter != ';' && len(text) == len(l.text)
	}
	f.lastLine = l.number
	return true
}

// keepOpen keeps a row for its next line. The metric has no number unless the row ends.
func (f *delimitedTable) keepOpen(l *line, text []byte, found *findings) bool {
	if len(text) > longestLine {
		return false
	}
	if len(text) == len(l.text) {
		text = append(f.openRow[:0], text...)
	}
	f.openRow = text
	f.lastLine = l.number
	found.blank = true
	return true
}

func (f *delimitedTable) isAllNumbers(text []byte) bool {
	for _, cell := range f.cells {
		if cell.start < cell.end && !isPlainNumber(cell.of(text)) {
			return false
		}
	}
	return len(f.cells) > 1 && !isRule(text)
}

// withDecimalPoints respells a row with semicolons, which are used where the comma is the decimal mark.
func withDecimalPoints(text []byte, delimiter byte) []byte {
	if delimiter != ';' || bytes.IndexByte(text, ',') < 0 {
		return text
	}
	return bytes.ReplaceAll(text, []byte(","), []byte("."))
}

// split finds a line's cells, without their quotes. It reports whether the last quote is closed.
func (f *delimitedTable) split(text []byte, delimiter byte) bool {
	f.cells = f.cells[:0]
	for start := skipCommentMark(text); start <= len(text); {
		for at(text, start) == ' ' {
			start++
		}
		end := start
		isQuoted := at(text, start) == '"'
		if isQuoted {
			end = closingQuote(text, start+1)
			if end < 0 {
				return false
			}
		}
		quoteEnd := end
		end = indexFrom(text, end, delimiter)
		cell := trimmed(text, start, end)
		if isQuoted && cell.end == quoteEnd+1 {
			cell = trimmed(text, start+1, quoteEnd)
		}
		f.cells = append(f.cells, cell)
		start = end + 1
	}
	return true
}

// skipCommentMark passes over the "# " that NumPy and gnuplot put before a header.
func skipCommentMark(text []byte) int {
	if at(text, 0) == '#' && at(text, 1) == ' ' && isLetter(at(text, 2)) {
		return len("# ")
	}
	return 0
}

// closingQuote returns the place of the first quote from i on that is not doubled, or -1.
func closingQuote(text []byte, i int) int {
	for ; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if at(text, i+1) != '"' {
			return i
		}
		i++
	}
	return -1
}
