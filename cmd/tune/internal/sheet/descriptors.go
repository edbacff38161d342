package sheet

// This file reads the numbers that describe a choice's values.

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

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
	places := []int{0}
	for place := 1; place < len(t.header); place++ {
		if title := trimCell(t.header[place]); title != "" {
			places = append(places, place)
			t.titles = append(t.titles, title)
		}
	}
	if t.titles == nil {
		return fmt.Errorf("its first row must have the titles of the labels and of at least one descriptor, and has %q",
			listTitles(t.header))
	}
	if err := t.keepRows(places, t.checkLimits); err != nil {
		return err
	}
	if t.rows == nil {
		return errors.New("it has no rows under its titles")
	}
	if err := t.readLabels(); err != nil {
		return err
	}
	return t.readNumbers()
}

func (t *descriptorTable) checkLimits(int) error {
	switch {
	case len(t.rows) > mostLabels:
		return fmt.Errorf("it is over the limit of %d labels", mostLabels)
	case len(t.rows)*len(t.titles) > mostDescriptors:
		return fmt.Errorf("it is over the limit of %d numbers", mostDescriptors)
	}
	return nil
}

func (t *descriptorTable) readLabels() error {
	rowOf := map[string]int{}
	for _, row := range t.rows {
		label := trimCell(row.cells[0])
		switch {
		case label == "":
			return inRow(row, errors.New("it has no label in its first column"))
		case strings.ContainsRune(label, utf8.RuneError):
			return inRow(row, errors.New(`its label is not UTF-8: save the file as "CSV UTF-8"`))
		case rowOf[label] != 0:
			return inRow(row, fmt.Errorf("the label %q is in row %d too", text.Clip(label, quotedCell), rowOf[label]))
		}
		rowOf[label] = row.number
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
