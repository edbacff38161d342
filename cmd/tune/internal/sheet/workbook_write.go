package sheet

// This file writes a table as an .xlsx workbook.

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/tune/tune/internal/numeral"
	"github.com/tune/tune/internal/xmath"
)

// writtenSheet is the name of the only sheet.
const writtenSheet = "trials"

// A column's width, in characters.
const (
	narrowestColumn = 8
	widestColumn    = 60
	columnPadding   = 3 // which leaves room for bold letters
)

// textFormat is the built-in format under which a spreadsheet keeps what is typed, such as 007, as text.
const textFormat = 49

// Workbook writes a table whose cells are nil, a string, a bool, an int or a float64. No text becomes a formula.
func Workbook(header []string, rows [][]any) ([]byte, error) {
	file := excelize.NewFile()
	defer file.Close()
	if err := file.SetSheetName(file.GetSheetName(0), writtenSheet); err != nil {
		return nil, err
	}
	if err := layOut(file, header, rows); err != nil {
		return nil, err
	}
	titles := make([]any, len(header))
	for i, title := range header {
		titles[i] = title
	}
	for i, row := range append([][]any{titles}, rows...) {
		for j, cell := range row {
			if err := setCell(file, j+1, i+1, cell); err != nil {
				return nil, err
			}
		}
	}
	packed, err := file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return packed.Bytes(), nil
}

// Typed gives a cell for a number or a bool that is already spelled. It stays text where a spreadsheet would change
// it: for a label such as 007 or 3.10, and for a whole number with more digits than are kept.
func Typed(spelling string) any {
	if spelling == "true" || spelling == "false" {
		return spelling == "true"
	}
	number, err := strconv.ParseFloat(spelling, 64)
	isPlain := spelling == Exact(number) || spelling == numeral.Estimated(number)
	digits := strings.Trim(spelling, "-0")
	if err != nil || !isPlain || allDigits(digits) && len(digits) > keptDigits {
		return spelling
	}
	return number
}

// layOut fits the columns to their cells, and keeps the header in sight.
func layOut(file *excelize.File, header []string, rows [][]any) error {
	titleStyle, err := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return err
	}
	textStyle, err := file.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return err
	}
	for i, title := range header {
		name, err := excelize.ColumnNumberToName(i + 1)
		if err != nil {
			return err
		}
		width, hasText := measure(title, rows, i)
		err = file.SetColWidth(writtenSheet, name, name, float64(width))
		if hasText {
			err = errors.Join(err, file.SetColStyle(writtenSheet, name, textStyle))
		}
		if err != nil {
			return err
		}
	}
	frozen := excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}
	return errors.Join(file.SetRowStyle(writtenSheet, 1, 1, titleStyle), file.SetPanes(writtenSheet, &frozen))
}

func measure(title string, rows [][]any, column int) (width int, hasText bool) {
	width = max(narrowestColumn, utf8.RuneCountInString(title))
	for _, row := range rows {
		_, isText := row[column].(string)
		hasText = hasText || isText
		width = max(width, utf8.RuneCountInString(fmt.Sprint(row[column])))
	}
	return min(width+columnPadding, widestColumn), hasText
}

func setCell(file *excelize.File, column, row int, cell any) error {
	name, err := excelize.CoordinatesToCellName(column, row)
	if err != nil {
		return err
	}
	switch value := cell.(type) {
	case nil:
		return nil
	case float64:
		if xmath.IsFinite(value) { // excelize would cut a float's digits
			return file.SetCellDefault(writtenSheet, name, Exact(value))
		}
	case string:
		if strings.HasPrefix(value, "'") { // Read might take it for escaped
			cell = Escape(value)
		}
	}
	return file.SetCellValue(writtenSheet, name, cell)
}
