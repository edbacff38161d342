package sheet

// This file reads the numbers that describe a choice's values.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/xmath"
)

// The limits of a file of descriptors.
const (
	mostLabels      = 10_000
	mostDescriptors = 5_000_000 // in all its rows
)

// ReadDescriptors reads a table with titles in its first row, labels in its first column, and numbers in the rest.
func ReadDescriptors(file File) (labels []string, rows [][]float64, err error) {
	g, err := file.openGrid(search{
		find:   findFirstRow,
		fit:    func(titles []string) int { return min(len(titles), 2) }, // labels alone, or descriptors too
		wanted: "of labels and descriptors",
	})
	if err != nil {
		return nil, nil, err
	}
	table := descriptorTable{grid: g}
	if err := table.read(); err != nil {
		return nil, nil, g.blame(err)
	}
	return table.labels, table.numbers, nil
}

func findFirstRow(rows [][]string) header {
	for i, cells := range rows {
		if slices.ContainsFunc(cells, isFilled) {
			return header{index: i, count: len(cells)}
		}
	}
	return header{}
}

type descriptorTable struct {
	*grid
	labels, titles []string
	numbers        [][]float64
}

func (t *descriptorTable) read() error {
	firstTitle := slices.IndexFunc(t.header, isFilled)
	var places []int // the labels may stand in any column up to the first that has a title
	for place, title := range t.header {
		if place < firstTitle || isFilled(title) {
			places = append(places, place)
		}
	}
	withinLimits := func(int) error { return checkDescriptorLimits(len(t.rows), len(places)-1) }
	if err := t.keepRows(places, withinLimits); err != nil {
		return err
	}
	if t.rows == nil {
		return errors.New("it has no rows under its titles")
	}
	t.dropUntitled(places, firstTitle)
	if t.titles == nil {
		return fmt.Errorf("its first row must have the titles of the labels and of at least one descriptor, and has %q",
			listTitles(t.header))
	}
	if err := t.readLabels(); err != nil {
		return err
	}
	return t.readNumbers()
}

// dropUntitled leaves each row its label and then its descriptors. The labels are in the first column that has
// a title or anything else in it, so a table need not start at the sheet's edge.
func (t *descriptorTable) dropUntitled(places []int, firstTitle int) {
	isUsed := func(column int) bool {
		return slices.ContainsFunc(t.rows, func(r row) bool { return isFilled(r.cells[column]) })
	}
	labels := 0
	for labels < firstTitle && !isUsed(labels) {
		labels++
	}
	descriptors := max(labels+1, firstTitle)
	for _, place := range places[descriptors:] {
		t.titles = append(t.titles, trimCell(t.header[place]))
	}
	for i, r := range t.rows {
		r.cells[descriptors-1] = r.cells[labels]
		t.rows[i].cells = r.cells[descriptors-1:]
	}
}

func checkDescriptorLimits(rows, columns int) error {
	switch {
	case rows > mostLabels:
		return fmt.Errorf("it is over the limit of %d labels", mostLabels)
	case rows*columns > mostDescriptors:
		return fmt.Errorf("it is over the limit of %d numbers", mostDescriptors)
	}
	return nil
}

func (t *descriptorTable) readLabels() error {
	rowOf := map[string]int{}
	for _, row := range t.rows {
		label := trimCell(row.cells[0])
		composed := norm.NFC.String(label) // as an accent can be written in two ways
		switch {
		case label == "":
			return inRow(row, errors.New("it has no label in its first column"))
		case strings.ContainsRune(label, utf8.RuneError):
			return inRow(row, errors.New(`its label is not UTF-8: save the file as "CSV UTF-8"`))
		case rowOf[composed] != 0:
			const twice = "the label %q is in row %d too"
			return inRow(row, fmt.Errorf(twice, text.Clip(label, quotedCell), rowOf[composed]))
		}
		rowOf[composed] = row.number
		t.labels = append(t.labels, label)
	}
	return nil
}

func (t *descriptorTable) readNumbers() error {
	for _, row := range t.rows {
		for _, cell := range row.cells[1:] {
			t.notation.learn(trimCell(cell))
		}
	}
	for i, row := range t.rows {
		numbers := make([]float64, len(t.titles))
		for j, cell := range row.cells[1:] {
			number, err := t.number(trimCell(cell))
			if err != nil {
				err = fmt.Errorf("for %q, %w", text.Clip(t.labels[i], quotedCell), err)
				return inRow(row, inColumn(t.titles[j], err))
			}
			numbers[j] = number
		}
		t.numbers = append(t.numbers, numbers)
	}
	return nil
}

func (t *descriptorTable) number(cell string) (float64, error) {
	if cell == "" {
		return 0, errors.New("the cell is empty: fill it in, or remove the column")
	}
	plain, err := t.notation.plain(cell)
	if err != nil {
		return 0, err
	}
	number, err := ParseMetric(plain)
	if !xmath.IsFinite(number) {
		return 0, fmt.Errorf("%s is not a finite number", cell)
	}
	return number, err
}
