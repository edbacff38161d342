package sheet

// This file spells a workbook's cells: by the values that they store, and not by the digits that they show.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/tune/tune/cmd/tune/internal/text"
)

// A storedCell is the element c of ECMA-376.
type storedCell struct {
	Name    string    `xml:"r,attr"`
	Style   uint      `xml:"s,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
	Inline  richText  `xml:"is"`
}

// The types of cells. The rest, errors such as #DIV/0! and ISO dates, are stored as they are spelled.
const (
	numberType      = "n"
	boolType        = "b"
	sharedTextType  = "s"
	inlineTextType  = "inlineStr"
	formulaTextType = "str"
)

// A richText is plain, or in runs of different fonts.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// escapedRune is how a workbook writes the characters that XML lacks.
var escapedRune = regexp.MustCompile(`_x[[:xdigit:]]{4}_`)

func (t richText) String() string {
	return escapedRune.ReplaceAllStringFunc(t.Plain+strings.Join(t.Runs, ""), func(escaped string) string {
		code, _ := strconv.ParseUint(strings.Trim(escaped, "_x"), 16, 16) // the pattern has matched
		return string(rune(code))
	})
}

func (c storedCell) column(before int) (column int, err error) {
	column = before + 1
	if c.Name != "" {
		column, _, err = excelize.CellNameToCoordinates(c.Name)
	}
	if err == nil && (column <= before || column > excelize.MaxColumns) {
		err = fmt.Errorf("a cell in column %d is out of place", column)
	}
	return column, err
}

func (c storedCell) value() string {
	if c.Value == nil {
		return ""
	}
	return *c.Value
}

// lacksResult reports whether a cell is a formula as programs write them: with no result, or with a 0 in its place.
func (b *workbook) lacksResult(c storedCell) bool {
	isEmptyText := c.Type == formulaTextType && c.Value != nil
	isMissing := c.value() == "" && !isEmptyText
	return c.Formula != nil && (isMissing || b.isUncalculated && c.value() == "0")
}

func (b *workbook) spell(c storedCell) (string, error) {
	value := c.value()
	switch {
	case c.Type == inlineTextType && c.Value == nil:
		return c.Inline.String(), nil
	case b.lacksResult(c):
		return uncalculated, nil
	case value == "":
		return "", nil
	}
	switch cmp.Or(c.Type, numberType) {
	case numberType:
		number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
		return b.spellNumber(number, c.Style), err
	case boolType:
		truth, err := strconv.ParseBool(value)
		return strings.ToUpper(strconv.FormatBool(truth)), err
	case sharedTextType:
		i, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || i < 0 || i >= len(b.texts) {
			return "", fmt.Errorf("it has no text %q", text.Clip(value, quotedCell))
		}
		return b.texts[i], nil
	}
	return richText{Plain: value}.String(), nil
}
