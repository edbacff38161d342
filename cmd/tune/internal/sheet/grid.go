package sheet

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A grid is a sheet cut into cells. Of its rows it keeps only the columns that are read.
type grid struct {
	*records
	header    []string
	titleRows [][]string     // as they were written, and may be again where files were joined
	columns   map[string]int // places among a row's cells, by name
	rows      []row
}

type row struct {
	number int // as a spreadsheet shows it
	cells  []string
}

// binaryWithin is how many bytes are searched for a zero, which workbooks and UTF-16 soon have.
const binaryWithin = 200

// SQLiteMagic is how a SQLite file starts.
const SQLiteMagic = "SQLite format 3\x00"

// openGrid reads a sheet up to its header.
func openGrid(from io.Reader, known func(title string) bool, wanted []string) (*grid, error) {
	decoded, err := decode(from)
	if err != nil {
		return nil, err
	}
	content := bufio.NewReaderSize(decoded, longestRow)
	peeked, err := content.Peek(longestRow)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	head := string(peeked)
	if strings.HasPrefix(head, SQLiteMagic) {
		return nil, errors.New("it is a SQLite file, which cannot be read from a pipe: give tune import its path")
	}
	if strings.Contains(head[:min(len(head), binaryWithin)], "\x00") {
		return nil, errors.New(`it is not CSV in UTF-8, or in UTF-16 with a byte-order mark: save it as "CSV UTF-8"`)
	}
	found := findHeader(head, known)
	if found.delimiter == 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
		const noHeader = "no row names the columns %s (the first is %q)"
		return nil, fmt.Errorf(noHeader, listTitles(wanted), text.Clip(first, quotedLine))
	}
	_, _ = content.Discard(found.start) // these bytes are buffered
	g := &grid{records: newRecords(content, found.delimiter, strings.Count(head[:found.start], "\n"))}
	return g, g.readHeader(found.lower)
}

func (g *grid) readHeader(lowerTitles []string) error {
	upper, err := g.next()
	if err != nil {
		return err
	}
	g.header = slices.Clone(upper.cells)
	g.titleRows = [][]string{g.header}
	if lowerTitles == nil {
		return nil
	}
	lower, err := g.next()
	for err == nil && !slices.ContainsFunc(lower.cells, isFilled) {
		lower, err = g.next()
	}
	if err != nil {
		return err
	}
	if !lower.equals(lowerTitles) {
		return inRow(lower, errors.New("it stands between the two rows of titles: move it below them, or remove it"))
	}
	g.titleRows = append(g.titleRows, slices.Clone(lower.cells))
	g.header = stack(g.header, lower.cells)
	return nil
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

// readRows keeps the cells at some places of each row that has any. A row stands for width values.
func (g *grid) readRows(places map[string]int, width int) error {
	g.columns = map[string]int{}
	var kept []int
	for i, name := range slices.Sorted(maps.Keys(places)) {
		g.columns[name] = i
		kept = append(kept, places[name])
	}
	size := 0
	for {
		whole, err := g.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if !whole.fillsAny(kept) || slices.ContainsFunc(g.titleRows, whole.equals) {
			continue
		}
		if len(whole.cells) > len(g.header) && slices.ContainsFunc(whole.cells[len(g.header):], isFilled) {
			const tooLong = "row %d: it has %d cells, and the header %d: a cell with %q in it needs quotes"
			return fmt.Errorf(tooLong, whole.number, len(whole.cells), len(g.header), g.delimiter)
		}
		picked := whole.pick(kept)
		g.rows = append(g.rows, picked)
		for _, cell := range picked.cells {
			size += len(cell)
		}
		if err := checkLimits(len(g.rows), width, size); err != nil {
			return err
		}
	}
}

func (r row) equals(cells []string) bool { return slices.Equal(r.cells, cells) }

func (r row) fillsAny(places []int) bool {
	return slices.ContainsFunc(places, func(i int) bool { return i < len(r.cells) && isFilled(r.cells[i]) })
}

// pick returns a row of the cells at some places.
func (r row) pick(places []int) row {
	cells := make([]string, len(places))
	for i, place := range places {
		if place < len(r.cells) {
			cells[i] = strings.Clone(r.cells[place]) // or it would keep the whole line in memory
		}
	}
	return row{number: r.number, cells: cells}
}

// cell is empty if the sheet has no such column.
func (g *grid) cell(row row, name string) string {
	if i, ok := g.columns[name]; ok {
		return trimCell(row.cells[i])
	}
	return ""
}

func (g *grid) noColumn(name string) error {
	return fmt.Errorf("there is no column for %s: the header has %s", name, listTitles(g.header))
}

func trimCell(cell string) string { return unescape(strings.TrimSpace(cell)) }

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }
