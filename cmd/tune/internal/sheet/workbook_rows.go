package sheet

// This file streams the rows of a workbook's sheet. The rows that excelize streams would not tell a number from text,
// and its other way to cells first fills every gap between them, which a single cell far out makes endless.

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// A worksheet gives the rows that are not empty, hidden ones too, with their cells as CSV would spell them.
type worksheet struct {
	book    *workbook
	decoder *xml.Decoder
	number  int // of the last row
	cells   []string
	filled  []int // places among the cells, which are cleared one by one, as a wide row may be all but empty
	width   int   // of the header; 0 until that is known
	stored  map[string]bool
}

func (b *workbook) worksheet(name string) (*worksheet, error) {
	decoder, err := b.decoder(b.parts[name])
	if err != nil {
		return nil, damaged(err)
	}
	return &worksheet{book: b, decoder: decoder, stored: map[string]bool{}}, nil
}

// setWidth drops the cells to the right of the header from now on.
func (w *worksheet) setWidth(width int) {
	w.width = width
	w.cells = make([]string, width)
	w.filled = nil
}

func (w *worksheet) next() (row, error) {
	for _, place := range w.filled {
		w.cells[place] = ""
	}
	w.filled = w.filled[:0]
	w.cells = w.cells[:w.width]
	for len(w.filled) == 0 {
		start, err := nextElement(w.decoder, "row")
		if errors.Is(err, io.EOF) {
			return row{}, io.EOF
		}
		if err != nil {
			return row{}, damaged(err)
		}
		if err := w.readRow(start); err != nil {
			return row{}, inRow(row{number: w.number}, damaged(err))
		}
	}
	return row{number: w.number, cells: w.cells}, nil
}

// readRow takes a row or a cell that does not tell its place as the one after the last.
func (w *worksheet) readRow(start xml.StartElement) error {
	w.number++
	if i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "r" }); i >= 0 {
		number, err := strconv.Atoi(start.Attr[i].Value)
		if err != nil {
			return err
		}
		w.number = number
	}
	column := 0
	for {
		token, err := w.decoder.Token()
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			column, err = w.readCell(element, column)
			if err != nil {
				return err
			}
		}
	}
}

// readCell takes the column of the cell before, and returns its own. The first is 1.
func (w *worksheet) readCell(start xml.StartElement, before int) (int, error) {
	if start.Name.Local != "c" {
		return before, w.decoder.Skip()
	}
	var cell storedCell
	if err := w.decoder.DecodeElement(&cell, &start); err != nil {
		return 0, err
	}
	column, err := cell.column(before)
	if err != nil || w.width > 0 && column > w.width {
		return column, err
	}
	spelling, err := w.book.spell(cell)
	if err != nil || spelling == "" {
		return column, err
	}
	if cmp.Or(cell.Type, numberType) == numberType {
		if r := readNumber(spelling); r.comma != "" && r.comma != r.point {
			w.stored[spelling] = true
		}
	}
	if column > len(w.cells) {
		w.cells = slices.Grow(w.cells, column-len(w.cells))[:column]
	}
	w.cells[column-1] = spelling
	w.filled = append(w.filled, column-1)
	return column, nil
}

// uncalculated stands for a formula that has no result. No text in a workbook is like it.
const uncalculated = "\x00="

// checkCalculated refuses a formula without a result at some places, which would else pass for an empty cell.
func (r row) checkCalculated(places []int) error {
	for _, place := range places {
		if place < len(r.cells) && r.cells[place] == uncalculated {
			name, _ := excelize.CoordinatesToCellName(place+1, r.number) // it was read from such a name
			return fmt.Errorf("cell %s: its formula has not been calculated: "+
				"open the file in a spreadsheet, recalculate it, and save it", name)
		}
	}
	return nil
}
