// Package report presents trials and analyses to people: as tables and sentences.
package report

import (
	"encoding/csv"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/tune/tune/cmd/tune/internal/sheet"
	"github.com/tune/tune/cmd/tune/internal/text"
	"github.com/tune/tune/internal/numeral"
	"github.com/tune/tune/internal/xslices"
)

// A Table has cells that are nil, a string, a bool, an int, a float64 or a Numeral.
type Table struct {
	Header []string
	Rows   [][]any
}

// A Numeral is a number that is already spelled, and must not be rounded.
type Numeral string

// A Result is a table, which people may prefer as sentences.
type Result struct {
	Table
	// Text, if not empty, stands for the table on a terminal.
	Text string
}

// String gives the text, or else the aligned table.
func (r Result) String() string {
	if r.Text != "" {
		return r.Text
	}
	return r.Table.String()
}

// CSV writes the table for a spreadsheet, with no number rounded.
func (t Table) CSV() string {
	var out strings.Builder
	_ = csv.NewWriter(&out).WriteAll(t.cells(sheet.Exact, sheet.Escape)) // a Builder cannot fail
	return out.String()
}

// Workbook writes the table as .xlsx, with no number rounded.
func (t Table) Workbook() ([]byte, error) {
	typed := func(cell any) any {
		if n, ok := cell.(Numeral); ok {
			return sheet.Typed(string(n))
		}
		return cell
	}
	return sheet.Workbook(t.Header, xslices.Map(t.Rows, func(row []any) []any { return xslices.Map(row, typed) }))
}

const (
	columnGap  = 2
	widestCell = 200 // in characters: a longer one would push the further columns out of sight
)

// String aligns the table for people.
func (t Table) String() string {
	clip := func(cell string) string { return text.Clip(cell, widestCell) }
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, columnGap, ' ', 0)
	for _, row := range t.cells(Number, clip) {
		if row != nil { // a table may have no header
			fmt.Fprintln(w, strings.Join(row, "\t"))
		}
	}
	_ = w.Flush() // a Builder cannot fail

	var trimmed strings.Builder
	for line := range strings.Lines(aligned.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String()
}

// Cells gives the header and then the rows, as people read them, with no text cut.
func (t Table) Cells() [][]string { return t.cells(Number, text.Plain) }

// cells gives the header and then the rows, as text.
func (t Table) cells(number func(float64) string, escape func(string) string) [][]string {
	var header []string
	for _, title := range t.Header {
		header = append(header, escape(title))
	}
	all := make([][]string, 0, 1+len(t.Rows))
	all = append(all, header)
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			switch v := cell.(type) {
			case nil:
			case string:
				cells[i] = escape(v)
			case float64:
				cells[i] = number(v)
			default:
				cells[i] = fmt.Sprint(v)
			}
		}
		all = append(all, cells)
	}
	return all
}

// Number rounds to six digits for people, though never within the whole part.
func Number(v float64) string { return numeral.Measured(v) }
