package program

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/tune/tune/cmd/tune/internal/filewatch"
	"github.com/tune/tune/cmd/tune/internal/metric"
)

// longestHeader, in bytes, is room for some thousands of columns.
const longestHeader = 1 << 16

// oldHeader returns the header that appended rows stand under, or nil. It is the last line of a file's old part that
// names one of the metrics and has no number, so it brings no earlier run's value with it.
func oldHeader(old *io.SectionReader, specs []metric.Spec) []byte {
	var header []byte
	lines := bufio.NewReaderSize(io.NewSectionReader(old, 0, filewatch.LargestOutput), longestHeader)
	for {
		line, err := lines.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if namesAny(line, specs) && !hasNumber(line) {
			header = append(header[:0], bytes.TrimSuffix(line, []byte("\n"))...)
			header = append(header, '\n')
		}
		if err != nil {
			return header
		}
	}
}

func namesAny(line []byte, specs []metric.Spec) bool {
	return slices.ContainsFunc(specs, func(spec metric.Spec) bool { return bytes.Contains(line, []byte(spec.Name)) })
}

// hasNumber reports whether a line has a field that starts as a number does, unlike top5 or mAP50-95.
func hasNumber(line []byte) bool {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\r\n,;|│:=\"'", r) }
	for field := range bytes.FieldsFuncSeq(line, isSeparator) {
		field = bytes.TrimLeft(field, "+-.")
		startsWithDigit := len(field) > 0 && '0' <= field[0] && field[0] <= '9'
		if startsWithDigit || bytes.EqualFold(field, []byte("nan")) || bytes.EqualFold(field, []byte("inf")) {
			return true
		}
	}
	return false
}
