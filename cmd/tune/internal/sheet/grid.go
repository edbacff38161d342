package sheet

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tune/tune/bayesopt"
)

// A grid is a sheet cut into cells. Of its rows it keeps only the columns that are read.
type grid struct {
	rowReader
	name         string // in a workbook
	delimiter    rune   // in CSV
	notation     notation
	notes        []string
	chosenColumn string // after a #, for a source
	header       []string
	titleRows    [][]string     // as they were written, and may be again where files were joined
	columns      map[string]int // places among a row's cells, by name
	rows         []row
}

// A rowReader streams a file's rows.
type rowReader interface {
	// next returns a row, whose slice of cells is good until the next call, or io.EOF.
	next() (row, error)
}

type row struct {
	number int // as a spreadsheet shows it
	cells  []string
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

// readRows keeps the cells at some places of each row that has any. A row stands for width values.
func (g *grid) readRows(places map[string]int, width int) error {
	g.columns = map[string]int{}
	var kept []int
	for i, name := range slices.Sorted(maps.Keys(places)) {
		g.columns[name] = i
		kept = append(kept, places[name])
	}
	return g.keepRows(kept, func(size int) error { return checkLimits(len(g.rows), width, size) })
}

// keepRows calls check after each row that it keeps, with the bytes so far.
func (g *grid) keepRows(kept []int, check func(size int) error) error {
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
		if err := whole.checkCalculated(kept); err != nil {
			return err
		}
		picked := whole.pick(kept)
		g.rows = append(g.rows, picked)
		for _, cell := range picked.cells {
			size += len(cell)
		}
		if err := check(size); err != nil {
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
	const missing = "there is no column for %s: the header has %s; " +
		"if one of those stands for it, give it the title %[1]s, with any unit in brackets"
	return headerError{fmt.Errorf(missing, name, listTitles(g.header))}
}

// emptyCell is the error of a result whose row lacks a parameter's value.
func (g *grid) emptyCell(spec bayesopt.Spec) error {
	cause := "the cell is empty"
	if g.name != "" {
		cause += ", or merged with another"
	}
	value := "the value that was used"
	if zero, err := spec.Parse("0"); err == nil && spec.Kind != bayesopt.BoolKind && spec.Contains(zero) {
		value += ", even if that is 0"
	}
	return fmt.Errorf("%s: write %s, or remove the row if it is no experiment", cause, value)
}

func trimCell(cell string) string { return unescape(strings.TrimSpace(cell)) }

func isFilled(cell string) bool { return strings.TrimSpace(cell) != "" }
