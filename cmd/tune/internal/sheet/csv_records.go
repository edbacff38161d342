package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// records cuts text into rows as it streams.
type records struct {
	from      io.Reader
	delimiter rune
	csv       *csv.Reader
	// raw is the text that csv has fetched, from the start of the row that it is at.
	raw bytes.Buffer
	// number is that of the last row, and blank counts the empty lines since, which raw leaves out.
	number, blank int
}

// newRecords starts after some lines that were skipped.
func newRecords(from io.Reader, delimiter rune, skipped int) *records {
	r := &records{from: from, delimiter: delimiter, number: skipped}
	r.csv = newCSV(r, delimiter)
	return r
}

// newCSV has lazy quotes, which allow 5" in a cell.
func newCSV(from io.Reader, delimiter rune) *csv.Reader {
	r := csv.NewReader(from)
	r.Comma = delimiter
	r.TrimLeadingSpace = delimiter != '\t' // or it would swallow empty cells
	r.FieldsPerRecord = -1                 // any number
	r.LazyQuotes = true
	r.ReuseRecord = true
	return r
}

var errLongRow = fmt.Errorf("it is over the limit of %d MB for a row: is a quote left open?", longestRow>>20)

// Read feeds csv, which asks for more only when it has not yet seen the end of its row.
func (r *records) Read(p []byte) (int, error) {
	r.skipBlank()
	if r.raw.Len() > longestRow {
		return 0, errLongRow
	}
	n, err := r.from.Read(p)
	r.raw.Write(p[:n])
	return n, err
}

func (r *records) skipBlank() {
	count := r.raw.Len() - len(bytes.TrimLeft(r.raw.Bytes(), "\n"))
	r.raw.Next(count)
	r.blank += count
}

func (r *records) next() (row, error) {
	start := r.csv.InputOffset()
	cells, err := r.csv.Read()
	r.skipBlank()
	r.number += r.blank + 1
	if errors.Is(err, errLongRow) {
		return row{}, fmt.Errorf("row %d: %w", r.number, err)
	}
	if err != nil {
		return row{}, err
	}
	raw := r.raw.Next(int(r.csv.InputOffset()-start) - r.blank)
	r.blank = 0
	// Lazy quotes would let one that is left open swallow the cells and rows after it.
	if bytes.IndexByte(raw, '"') >= 0 && slices.ContainsFunc(cells, r.swallows) {
		strict := newCSV(bytes.NewReader(raw), r.delimiter)
		strict.LazyQuotes = false
		if _, err := strict.Read(); err != nil {
			return row{}, fmt.Errorf("row %d: %w", r.number, errors.Unwrap(err))
		}
	}
	return row{number: r.number, cells: cells}, nil
}

// swallows reports whether a cell looks like several that a stray quote has joined.
func (r *records) swallows(cell string) bool {
	delimiter := string(r.delimiter)
	spansRows := strings.Contains(cell, "\n") && strings.Contains(cell, delimiter)
	spansCells := strings.Contains(cell, `" `+delimiter) || strings.Contains(cell, `"`+delimiter)
	return spansRows || spansCells
}
