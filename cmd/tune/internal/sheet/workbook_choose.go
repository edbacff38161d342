package sheet

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xslices"
)

// This file chooses a workbook's sheet.

// openWorksheet reads a workbook up to the header of the sheet that was chosen, or else of the one that fits best.
func (f File) openWorksheet(from io.Reader, s search) (*grid, error) {
	book, err := openWorkbook(from)
	if err != nil {
		return nil, err
	}
	names, column, err := f.choose(book.names)
	if err != nil {
		return nil, err
	}
	name, found, err := book.findSheet(names, s)
	if err != nil {
		return nil, err
	}
	rows, err := book.worksheet(name)
	if err != nil {
		return nil, err
	}
	for range found.index {
		_, _ = rows.next() // they were read a moment ago
	}
	g := &grid{rowReader: rows, name: name, notation: notation{stored: rows.stored}, chosenColumn: column}
	if len(names) > 1 {
		g.notes = []string{fmt.Sprintf("Of its %d sheets, %q was read.", len(names), name)}
	}
	if err := g.readHeader(found.lower); err != nil {
		return nil, g.blame(err)
	}
	rows.setWidth(len(g.header))
	return g, nil
}

// choose gives the sheets that the file's part leaves, and any column that it names.
func (f File) choose(names []string) (left []string, column string, err error) {
	for chosen, column := range Splits(f.Part) {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, chosen) })
		if i >= 0 && (chosen == f.Part || f.mayNameColumn) {
			return names[i : i+1], column, nil
		}
	}
	if f.Part != "" && !f.mayNameColumn {
		return nil, "", fmt.Errorf("it has no sheet %q, only %s", f.Part, listSheets(names))
	}
	return names, f.Part, nil
}

func listSheets(names []string) string {
	return text.Clip(strings.Join(xslices.Map(names, strconv.Quote), ", "), quotedSheets)
}

// findSheet returns the sheet that fits better than all others, and its header.
func (b *workbook) findSheet(names []string, s search) (string, header, error) {
	var best []string
	var bestHeader header
	bestFit := 0
	for _, name := range names {
		rows, err := b.firstRows(name)
		if err != nil {
			return "", header{}, inSheet(name, err)
		}
		found := s.find(rows)
		if found.count == 0 {
			continue
		}
		switch fit := s.fit(stack(rows[found.index], found.lower)); {
		case fit > bestFit:
			best, bestHeader, bestFit = []string{name}, found, fit
		case fit == bestFit && fit > 0:
			best = append(best, name)
		}
	}
	switch len(best) {
	case 0:
		return "", header{}, fmt.Errorf("no row names the columns %s, in %s", s.wanted, listSheets(names))
	case 1:
		return best[0], bestHeader, nil
	}
	const several = "the sheets %s have such columns: choose one by adding %q or the like to the file's name"
	return "", header{}, fmt.Errorf(several, listSheets(best), "#"+best[0])
}

func (b *workbook) firstRows(name string) ([][]string, error) {
	sheet, err := b.worksheet(name)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for len(rows) < firstRows {
		row, err := sheet.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		rows = append(rows, slices.Clone(row.cells))
	}
	return rows, nil
}
