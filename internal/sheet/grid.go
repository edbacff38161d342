package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tune/tune/internal/text"
)

const (
	largestFile = 256 << 20
	// headerWithin is how many lines of titles and notes may come first.
	headerWithin = 100
)

// A grid is a sheet cut into cells.
type grid struct {
	delimiter rune
	header    []string
	rows      []row
}

type row struct {
	number int // as a spreadsheet shows it
	cells  []string
}

func readGrid(from io.Reader, known func(title string) bool, wanted []string) (g grid, err error) {
	decoded, err := io.ReadAll(transform.NewReader(io.LimitReader(from, largestFile+1), unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return g, err
	}
	content := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded))
	switch {
	case len(decoded) > largestFile:
		return g, fmt.Errorf("it is over the limit of %d MB", largestFile>>20)
	case strings.Contains(content[:min(len(content), 200)], "\x00"):
		return g, errors.New("it is not CSV in UTF-8, or in UTF-16 with a byte-order mark: save it as \"CSV UTF-8\"")
	}
	start, skipped := g.findHeader(content, known)
	if g.delimiter == 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(content), "\n")
		return g, fmt.Errorf("no row names the columns %s (the first is %q)", text.Clip(strings.Join(wanted, ", "), 300), text.Clip(first, 100))
	}
	// Lazy quotes allow 5" in a cell, but would let an unclosed quote swallow the rows after it.
	if g.rows, err = cut(content[start:], g.delimiter, skipped, false); errors.Is(err, csv.ErrBareQuote) || errors.Is(err, csv.ErrQuote) {
		strictErr := err
		g.rows, err = cut(content[start:], g.delimiter, skipped, true)
		if slices.ContainsFunc(g.rows, g.swallows) {
			err = strictErr
		}
	}
	if err != nil {
		return g, err
	}
	g.header, g.rows = g.rows[0].cells, g.rows[1:]
	return g, nil
}

// swallows reports whether a row looks like several that a stray quote has joined.
func (g grid) swallows(r row) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool {
		return strings.Contains(cell, "\n") && strings.ContainsRune(cell, g.delimiter) ||
			strings.Contains(cell, `" `+string(g.delimiter)) || strings.Contains(cell, `"`+string(g.delimiter))
	})
}

// findHeader chooses the line and the delimiter that give the most known titles.
func (g *grid) findHeader(content string, known func(string) bool) (start, skipped int) {
	most, offset, number := 0, 0, 0
	for line := range strings.Lines(content) {
		for _, delimiter := range ",;\t|" {
			rows, _ := cut(line, delimiter, 0, true)
			if len(rows) == 0 {
				continue
			}
			if count := len(slices.DeleteFunc(rows[0].cells, func(title string) bool { return !known(title) })); count > most {
				most, g.delimiter, start, skipped = count, delimiter, offset, number
			}
		}
		if offset, number = offset+len(line), number+1; number == headerWithin {
			break
		}
	}
	return start, skipped
}

func cut(content string, delimiter rune, skipped int, lazy bool) (rows []row, err error) {
	r := csv.NewReader(strings.NewReader(content))
	r.Comma, r.FieldsPerRecord, r.LazyQuotes, r.TrimLeadingSpace = delimiter, -1, lazy, delimiter != '\t'
	for {
		cells, err := r.Read()
		if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, fmt.Errorf("row %d: %w", skipped+e.StartLine, e.Err)
		} else if err != nil {
			return rows, nil //nolint:nilerr // text in memory can only end
		}
		line, _ := r.FieldPos(0)
		rows = append(rows, row{skipped + line, cells})
		for _, cell := range cells {
			skipped -= strings.Count(cell, "\n") // a spreadsheet shows these within one row
		}
	}
}
