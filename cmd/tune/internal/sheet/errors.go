package sheet

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A cellError is about one column of a row.
type cellError struct{ error }

func (e cellError) Unwrap() error { return e.error }

func inColumn(name string, err error) error {
	if strings.ContainsRune(err.Error(), utf8.RuneError) {
		err = fmt.Errorf(`%w; the file is not UTF-8: save it as "CSV UTF-8"`, err)
	}
	return cellError{fmt.Errorf("column %s: %w", name, err)}
}

func inRow(row row, err error) error {
	if errors.As(err, new(cellError)) {
		return fmt.Errorf("row %d, %w", row.number, err)
	}
	return fmt.Errorf("row %d: %w", row.number, err)
}

// A headerError is one that every row would have.
type headerError struct{ error }

func (e headerError) Unwrap() error { return e.error }

// listedRows is how many rows a message names. More would scroll the first ones off a screen.
const listedRows = 10

// rowFaults gathers what is wrong with a sheet's rows, so that a person can mend them in one go.
type rowFaults struct {
	listed   []error
	unlisted int
}

func (f *rowFaults) add(row row, err error) {
	if len(f.listed) == listedRows {
		f.unlisted++
		return
	}
	f.listed = append(f.listed, inRow(row, err))
}

// err has a line for each row, and is nil if there is none.
func (f *rowFaults) err() error {
	err := errors.Join(f.listed...)
	if f.unlisted > 0 {
		return fmt.Errorf("%w\nand faults in %s", err, text.Count(f.unlisted, "more row"))
	}
	return err
}

// How many characters of the sheet a message quotes.
const (
	quotedCell   = 60
	quotedLine   = 100
	quotedTitles = 300
	quotedSheets = 1000
)

func listTitles(titles []string) string { return text.Clip(strings.Join(titles, ", "), quotedTitles) }

// blame names the workbook's sheet in an error.
func (g *grid) blame(err error) error { return inSheet(g.name, err) }

func inSheet(name string, err error) error {
	if name == "" || err == nil {
		return err
	}
	return fmt.Errorf("sheet %q: %w", name, err)
}
