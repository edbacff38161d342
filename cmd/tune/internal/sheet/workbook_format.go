package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// This file spells a workbook's numbers by their formats: as percentages, as dates, or as they are.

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
