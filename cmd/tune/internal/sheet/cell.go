package sheet

// This file spells a workbook's cells: by the values that they store, and not by the digits that they show.

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tune/tune/bayesopt"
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

// A numberFormat is what a cell's format makes of its number, apart from rounding it.
type numberFormat int

const (
	plainFormat numberFormat = iota
	percentFormat
	dateFormat // or a time
)

func (b *workbook) readFormats(file *excelize.File) {
	if file.Styles.CellXfs == nil {
		return
	}
	custom := map[int]numberFormat{}
	if file.Styles.NumFmts != nil {
		for _, format := range file.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = formatOfCode(format.FormatCode)
		}
	}
	for _, style := range file.Styles.CellXfs.Xf {
		id := *cmp.Or(style.NumFmtID, new(int))
		format, isCustom := custom[id]
		if !isCustom {
			format = builtInFormat(id)
		}
		b.formats = append(b.formats, format)
	}
}

// builtInFormat follows ECMA-376, part 1, 18.8.30, with the formats of East Asia and Thailand.
func builtInFormat(id int) numberFormat {
	within := func(first, last int) bool { return first <= id && id <= last }
	switch {
	case within(9, 10), within(67, 68):
		return percentFormat
	case within(14, 22), within(27, 36), within(45, 47), within(50, 58), within(71, 81):
		return dateFormat
	}
	return plainFormat
}

// decoration matches what does not make a format one of percentages or dates: quoted and escaped text, padding,
// and colours, conditions and currencies in brackets.
var decoration = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^]]*]`)

// elapsedTime matches a format that starts with a count of hours, minutes or seconds.
var elapsedTime = regexp.MustCompile(`^\[(h+|m+|s+)]`)

func formatOfCode(code string) numberFormat {
	code = strings.ToLower(code)
	isElapsedTime := elapsedTime.MatchString(code)
	code = decoration.ReplaceAllString(code, "")
	switch {
	case strings.Contains(code, "%"):
		return percentFormat
	case isElapsedTime, strings.ContainsAny(code, "ymdhs"):
		return dateFormat
	}
	return plainFormat
}

func (b *workbook) spellNumber(number float64, style uint) string {
	format := plainFormat
	if style < uint(len(b.formats)) {
		format = b.formats[style]
	}
	switch format {
	case percentFormat:
		return Exact(hundredfold(number)) + "%"
	case dateFormat:
		return b.spellDate(number)
	case plainFormat:
	}
	return Exact(number)
}

// Exact spells a number with the fewest digits that read back as the same.
func Exact(v float64) string { return bayesopt.Spec{}.Format(v) }

// hundredfold moves the decimal point, as a product would make 7.000000000000001 of 0.07.
func hundredfold(number float64) float64 {
	product, err := strconv.ParseFloat(strconv.FormatFloat(number, 'f', -1, 64)+"e2", 64)
	if err != nil { // it is not finite
		return number * 100
	}
	return product
}

// spellDate never gives a number: the count of days behind a date is not what its reader means.
func (b *workbook) spellDate(days float64) string {
	date, err := excelize.ExcelDateToTime(days, b.from1904)
	switch {
	case err != nil:
		return "####" // as a spreadsheet shows it
	case days < 1:
		return date.Format(time.TimeOnly)
	}
	return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
}
